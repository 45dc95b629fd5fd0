package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// Tools lists lcp's uv tool and pipx environments, on PATH or not.
func Tools(h host.Host) []Env {
	var envs []Env
	for _, tool := range []struct {
		manager Manager
		dirs    []string
	}{{UVTool, uvToolDirs(h)}, {Pipx, pipxVenvDirs(h)}} {
		for _, dir := range tool.dirs {
			e, found := inspectRoot(h, filepath.Join(dir, "lcp"))
			if found && !slices.ContainsFunc(envs, e.same) {
				e.Manager, e.Source = tool.manager, "installed with "+string(tool.manager)
				envs = append(envs, e)
			}
		}
	}
	return envs
}

func (e Env) same(other Env) bool { return SameEnv(e, other) }

// xdgDir is for the tools that follow Linux's conventions on macOS too.
func xdgDir(h host.Host, variable, fallback string) string {
	return h.DirFrom(variable, filepath.Join(h.Home(), fallback))
}

func uvToolDirs(h host.Host) []string {
	dirs := []string{filepath.Join(xdgDir(h, "XDG_DATA_HOME", ".local/share"), "uv/tools")}
	if h.OS == host.Windows {
		dirs = []string{filepath.Join(h.UserConfigDir(), "uv/tools"), filepath.Join(h.UserConfigDir(), "uv/data/tools")}
	}
	return slices.Insert(dirs, 0, h.DirFrom("UV_TOOL_DIR", dirs[0]))
}

// pipxVenvDirs covers every release: pipx has moved its home more than once.
func pipxVenvDirs(h host.Host) []string {
	homes := []string{filepath.Join(h.UserDataDir(), "pipx"), filepath.Join(h.Home(), ".local/pipx")}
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

// isThrowaway recognises what `uvx`, `uv run --with` and `pipx run` make. uv's
// cache can be anywhere, so its buckets are known by name. A project's
// centralised environment is a real folder in environments-vN, and is not one.
func isThrowaway(h host.Host, root string) bool {
	parent := filepath.Dir(lastLink(root))
	bucket := filepath.Base(parent)
	if strings.HasPrefix(bucket, "archive-v") || strings.HasPrefix(bucket, "builds-v") {
		return true
	}
	inPipx := bucket == "pipx" || filepath.Base(filepath.Dir(parent)) == "pipx"
	return inPipx && (host.Within(h.UserCacheDir(), root) || host.Exists(filepath.Join(parent, "CACHEDIR.TAG")))
}

func pipxInstall(tool string, upgrade bool, pkg string) []string {
	switch {
	case pkg != tool:
		return []string{"pipx", "inject", "--force", tool, pkg}
	case upgrade:
		return []string{"pipx", "upgrade", tool}
	}
	return []string{"pipx", "install", "--force", tool}
}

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
