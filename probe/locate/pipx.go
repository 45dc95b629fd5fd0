package locate

import (
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// Pipx gives each program an environment of its own.
const Pipx Manager = "pipx"

func pipxManager() manager {
	return manager{
		name: Pipx, envMarker: "pipx_metadata.json", repair: reinstallTool,
		tool: &toolManager{dirs: pipxVenvDirs, install: pipxInstall, reinstall: pipxReinstall},
	}
}

func pipxReinstall(tool string) shell.Script { return shell.Run("pipx", "reinstall", tool) }

func pipxInstall(tool string, upgrade bool, pkg string) []string {
	switch {
	case pkg != tool:
		return []string{"pipx", "inject", "--force", tool, pkg}
	case upgrade:
		return []string{"pipx", "upgrade", tool}
	}
	return pipxReinstall(tool)[0].Argv
}

// pipxVenvDirs covers every release: pipx has moved its home more than once.
func pipxVenvDirs(h host.Host) []string {
	homes := append(userDirs(h, host.Host.UserDataDir, "pipx"), filepath.Join(h.Home(), ".local/pipx"))
	if h.OS == host.Windows {
		homes = []string{filepath.Join(h.Home(), "pipx"), homes[1], filepath.Join(homes[0], "pipx")}
	} else {
		homes = append(homes, h.DirFrom("PIPX_GLOBAL_HOME", "/opt/pipx"))
	}
	homes = slices.Insert(homes, 0, h.DirFrom("PIPX_HOME", homes[0]))
	for i, home := range homes {
		homes[i] = filepath.Join(home, "venvs")
	}
	return homes
}
