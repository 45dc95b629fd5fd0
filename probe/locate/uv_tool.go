package locate

import (
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// UVTool gives each program an environment of its own.
const UVTool Manager = "uv tool"

func uvToolManager() manager {
	return manager{
		name: UVTool, envMarker: "uv-receipt.toml", repair: reinstallTool,
		tool: &toolManager{dirs: uvToolDirs, install: uvToolInstall, reinstall: uvToolReinstall},
	}
}

func uvToolReinstall(tool string) shell.Script { return shell.Run(uvToolInstall(tool, false, tool)...) }

func uvToolInstall(tool string, upgrade bool, pkg string) []string {
	argv := []string{"uv", "tool", "install", "--reinstall", tool}
	if upgrade { // unlike `uv tool upgrade`, this drops a version pinned at install
		argv[3] = "--upgrade"
	}
	if pkg != tool {
		argv = append(argv, "--with", pkg)
	}
	return argv
}

func uvToolDirs(h host.Host) []string {
	dirs := []string{filepath.Join(xdgDir(h, "XDG_DATA_HOME", ".local/share"), "uv/tools")}
	if h.OS == host.Windows {
		dirs = []string{filepath.Join(h.UserConfigDir(), "uv/tools"), filepath.Join(h.UserConfigDir(), "uv/data/tools")}
	}
	return slices.Insert(dirs, 0, h.DirFrom("UV_TOOL_DIR", dirs[0]))
}
