package install

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// freshInstalls give lcp an environment of its own.
func (p Planner) freshInstalls() (plans []Plan) {
	add := func(label string, into locate.Env, commands ...[]string) {
		plan := Plan{Label: label, Newest: &into}
		for _, argv := range commands {
			plan.Script = append(plan.Script, shell.Run(argv...)...)
		}
		plans = append(plans, plan)
	}
	private := probe.PrivateEnv(p.Host)
	const privateLabel = "Install lcp in a virtualenv of its own"
	_, hasUV := p.Host.LookPath("uv")
	uvFlags, uvCanLink := p.linkFlags(p.Host.DirFrom("UV_TOOL_BIN_DIR", p.Host.DirFrom("XDG_BIN_HOME", p.userBin())))
	if hasUV && uvCanLink {
		argv := slices.Concat([]string{"uv", "tool", "install"}, uvFlags, []string{"lcp"})
		add("Install lcp with uv", locate.Env{Manager: locate.UVTool}, argv)
	}
	if _, found := p.Host.LookPath("pipx"); found { // without its link, the install is still found
		flags, _ := p.linkFlags(p.Host.DirFrom("PIPX_BIN_DIR", p.userBin()))
		add("Install lcp with pipx", locate.Env{Manager: locate.Pipx}, slices.Concat([]string{"pipx", "install"}, flags, []string{"lcp"}))
	}
	if python, found := p.pythonForVenv(); found {
		add(privateLabel, private, []string{python, "-I", "-m", "venv", "--clear", private.Root},
			[]string{private.Python, "-I", "-m", "pip", "install", "lcp"})
	} else if hasUV && !uvCanLink {
		add(privateLabel, private, []string{"uv", "venv", "--no-project", "--clear", "--python", ">=3.10", private.Root},
			[]string{"uv", "pip", "install", "--python", private.Python, "lcp"})
	}
	return plans
}

// linkFlags returns the flags with which uv or pipx can put lcp into bin. Only a dead link or lcp's
// own script is replaced; any other file of that name, a wrapper included, is the user's.
func (p Planner) linkFlags(bin string) (flags []string, canLink bool) {
	path := filepath.Join(bin, "lcp")
	if p.Host.OS == host.Windows {
		path += ".exe"
	}
	if !host.Exists(path) {
		return nil, true
	}
	script, err := locate.ReadScript(p.Host, path)
	if script.ImportsLCP || errors.Is(err, fs.ErrNotExist) {
		return []string{"--force"}, true
	}
	return nil, false
}

func (p Planner) userBin() string { return filepath.Join(p.Host.Home(), ".local", "bin") }

// pythonForVenv finds a Python on PATH that lcp accepts and that can make a
// virtualenv with pip. One whose files do not say, such as a shim, is the last resort.
func (p Planner) pythonForVenv() (python string, found bool) {
	envs := locate.PathPythons(p.Host)
	for _, dir := range p.Host.PathDirs() {
		versioned, _ := filepath.Glob(filepath.Join(dir, "python3.[1-9][0-9]"))
		for _, path := range slices.Backward(versioned) {
			envs = append(envs, locate.Inspect(p.Host, path))
		}
	}
	for _, env := range envs {
		switch {
		case env.Fault != nil || PythonTooOld(env) || host.Within(p.Dir, env.Python) && p.Host.CanBeProject(p.Dir):
		case env.Version == "":
			python = cmp.Or(python, env.Python)
		case hasEnsurePip(env.Python):
			return env.Python, true
		}
	}
	return python, python != ""
}

// hasEnsurePip is false where the system packages ensurepip separately, as Debian does.
func hasEnsurePip(python string) bool {
	target, _ := filepath.EvalSymlinks(python)
	dir := filepath.Dir(target)
	posix, _ := filepath.Glob(filepath.Join(dir, "..", "lib*", "python3*", "ensurepip", "__init__.py"))
	return len(posix) > 0 || host.Exists(filepath.Join(dir, "Lib", "ensurepip"))
}
