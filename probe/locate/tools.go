package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// toolManager is a manager that gives each program an environment of its own, named after it.
type toolManager struct {
	dirs      func(host.Host) []string // the folders that may hold those environments
	install   func(tool string, upgrade bool, pkg string) []string
	reinstall func(tool string) shell.Script
}

func reinstallTool(_ host.Host, e Env) repair {
	return repair{script: e.ToolReinstall(), deletes: true}
}

// Tools lists lcp's uv tool and pipx environments, on PATH or not.
func Tools(h host.Host) []Env {
	var envs []Env
	for _, m := range managers() {
		if m.tool == nil {
			continue
		}
		for _, dir := range m.tool.dirs(h) {
			e, found := inspectRoot(h, filepath.Join(dir, "lcp"))
			if found && !slices.ContainsFunc(envs, e.same) {
				e.Manager, e.Source = m.name, "installed with "+string(m.name)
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

// userDirs lists where a tool may keep its folder. On macOS that is under ~/Library or, depending
// on the tool's release and the user's variables, where it is on Linux.
func userDirs(h host.Host, base func(host.Host) string, name string) []string {
	dirs := []string{filepath.Join(base(h), name)}
	if h.OS == host.MacOS {
		dirs = append(dirs, filepath.Join(base(host.New(host.Linux, h.Environ())), name))
	}
	return dirs
}

// firstExisting joins name to each folder, and returns the first path that is there, or else the first.
func firstExisting(dirs []string, name string) string {
	found := slices.IndexFunc(dirs, func(dir string) bool { return host.Exists(filepath.Join(dir, name)) })
	return filepath.Join(dirs[max(0, found)], name)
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
