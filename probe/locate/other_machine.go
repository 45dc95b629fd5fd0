package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// containerMarkers are written by Docker and Podman when they create a container.
var containerMarkers = []string{"/.dockerenv", "/run/.containerenv"}

// otherMachineFault explains an environment that cannot run here but may work
// where it was made, as in a shared folder or a bind mount. It is nil if nothing suggests that.
func (e Env) otherMachineFault(h host.Host, settings map[string]string) *Fault {
	sign := e.otherMachineSign(h, settings)
	if sign == "" {
		return nil
	}
	detail := e.Root + " cannot run here, and may be in use on another system: " + sign
	return &Fault{Kind: OtherMachine, Path: e.Root, Detail: detail}
}

func (e Env) otherMachineSign(h host.Host, settings map[string]string) string {
	has := func(path string) bool { return host.Exists(filepath.Join(e.Root, path)) }
	windows, posix := has("Scripts") || has("python.exe"), has("bin")
	switch {
	case h.OS != host.Windows && windows && !has("bin/python"):
		return "it was made on Windows"
	case h.OS == host.Windows && posix && !windows:
		return "it was made on Linux or macOS"
	case e.Fault.Kind != BaseDeleted && e.Fault.Kind != BaseUpgraded:
		return ""
	case isOtherMachinesPath(h, settings["home"]):
		return "its Python is in " + settings["home"]
	}
	made := virtualEnvProvenance(e.Root, settings).madeAt
	if made != "" && host.RealPath(made) != host.RealPath(e.Root) {
		return "it was made as " + made
	}
	switch info, err := os.Stat(filepath.Join(e.Root, "pyvenv.cfg")); {
	case err != nil:
	case h.OS != host.Windows && !ownedByUser(e.Root):
		return "another user owns it"
	case predatesContainer(info):
		return "it is older than this container"
	}
	return ""
}

// isOtherMachinesPath is true of a path in a home folder that is not here, and of macOS's paths elsewhere.
func isOtherMachinesPath(h host.Host, path string) bool {
	parts := strings.SplitAfterN(strings.ReplaceAll(path, `\`, "/"), "/", 4)
	if len(parts) == 4 && (parts[1] == "home/" || parts[1] == "Users/") {
		return !isDir(strings.Join(parts[:3], ""))
	}
	macOS := []string{"/opt/homebrew/", "/usr/local/Cellar/", "/usr/local/opt/", "/Library/", "/Applications/"}
	return h.OS != host.MacOS && slices.ContainsFunc(macOS, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

func predatesContainer(file os.FileInfo) bool {
	return slices.ContainsFunc(containerMarkers, func(path string) bool {
		marker, err := os.Stat(path)
		return err == nil && file.ModTime().Before(marker.ModTime())
	})
}
