package client

import (
	"io/fs"
	"os"
	"path/filepath"

	"lcp-configure/config/host"
)

var claudeDesktop = Client{
	Name:     "claude-desktop",
	Title:    "Claude Desktop",
	Next:     "Quit Claude Desktop and open it again.",
	settings: desktopHome,
	places: func(h host.Host, _ string) []Place {
		path := filepath.Join(desktopHome(h), "claude_desktop_config.json")
		servers := jsonFile{parent: mcpServers, noBOM: true, noComment: true, noTrailingComma: true}
		return []Place{{Scope: User, Path: path, format: servers}}
	},
	noProjects: true,
	environment: func(terminal host.Host, _ Entry) host.Host {
		if terminal.OS == host.Windows { // PATH is the user's there, not a shell's
			return allowList(loginShell(terminal, nil))
		}
		path := "/usr/bin:/bin:/usr/sbin:/sbin" // launchd's, which has neither of Homebrew's folders
		if terminal.OS != host.MacOS {
			path = "/usr/local/bin:" + path
		}
		return allowList(terminal).With("PATH", path)
	},
}

// desktopHome prefers the folder of an MSIX install, which does not see %APPDATA%\Claude.
func desktopHome(h host.Host) string {
	if h.OS == host.Windows {
		packages := filepath.Join(h.UserDataDir(), "Packages")
		if found, _ := fs.Glob(os.DirFS(packages), "Claude_*/LocalCache/Roaming/Claude"); len(found) > 0 {
			return filepath.Join(packages, found[0])
		}
	}
	return filepath.Join(h.UserConfigDir(), "Claude")
}
