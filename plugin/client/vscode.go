package client

import (
	"path/filepath"

	"lcp-configure/config/host"
)

var vsCode = Client{
	Name:     "vscode",
	Title:    "VS Code",
	Next:     `Start lcp from "MCP: List Servers" in VS Code.`,
	program:  "code",
	settings: vsCodeProfile,
	places: func(h host.Host, dir string) []Place {
		servers := jsonFile{parent: "servers"}
		return []Place{
			{Scope: Project, Path: filepath.Join(dir, ".vscode", "mcp.json"), format: servers},
			{Scope: User, Path: filepath.Join(vsCodeProfile(h), "mcp.json"), format: servers},
		}
	},
	entryType: "stdio",
	globalNote: "VS Code refuses to start this entry where it cannot fill in " + workspaceFolder +
		", as in a window with no folder. A project's own entry always can.",
	placeholder: workspaceFolder,
	expansion:   inBraces,
	environment: loginShell,
}

// vsCodeProfile is VS Code Server's folder on a machine that is only used remotely, such as WSL.
func vsCodeProfile(h host.Host) string {
	local, remote := filepath.Join(h.UserConfigDir(), "Code", "User"), filepath.Join(h.Home(), ".vscode-server")
	if !host.Exists(local) && host.Exists(remote) {
		return filepath.Join(remote, "data", "User")
	}
	return local
}
