package doctor

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// Install is one way to get a working lcp. Its programs are named as a person
// would type them: a bare name is on PATH.
type Install struct {
	Label    string
	Commands [][]string
	// InProject says that it changes the project's own environment.
	InProject bool
}

// Script is the install's commands.
func (i Install) Script() (script shell.Script) {
	for _, argv := range i.Commands {
		script = append(script, shell.Command{Argv: argv})
	}
	return script
}

// Line is the install as one line for the system's shell.
func (i Install) Line(system host.OS) string { return i.Script().Line(system) }

// Installs lists the ways to get a working lcp here, the fitting one first.
// Those that change the project's environment come last.
func Installs(survey *probe.Survey, outcome probe.Outcome) []Install {
	return (&exam{Survey: survey, passedOver: outcome.PassedOver}).installs()
}

func (e *exam) installs() []Install {
	var all []Install
	for _, attempt := range e.passedOver {
		if install, found := e.repairInPlace(attempt); found {
			all = append(all, install)
		}
	}
	all = append(all, e.freshInstalls()...)
	own := e.Project.Own
	if own != nil && takesLCP(*own) && !e.projectPins(*own, "lcp") && !slices.ContainsFunc(all, func(i Install) bool { return i.InProject }) {
		_, upgrade := locate.Installed(own.SitePackages(), "lcp")
		argv := e.pinnedInstall(*own, upgrade, "lcp")
		all = append(all, Install{Label: "Install lcp into the project's environment", Commands: [][]string{argv}, InProject: true})
	}
	var outside, inside []Install
	for _, install := range all {
		list := &outside
		if install.InProject {
			list = &inside
		}
		if !slices.ContainsFunc(*list, func(other Install) bool { return other.Line(e.Host.OS) == install.Line(e.Host.OS) }) {
			*list = append(*list, install)
		}
	}
	return append(outside, inside...)
}

// takesLCP is false of a base install, which its package manager may guard, and of a Python that lcp refuses.
func takesLCP(env locate.Env) bool {
	return env.Layout != locate.BaseInstall && !env.Throwaway && env.Fault == nil && !tooOldForLCP(env)
}

func tooOldForLCP(env locate.Env) bool {
	return env.Version != "" && !probe.PythonAtLeast(env.Version, 3, 10)
}

// repairInPlace upgrades an lcp that is too old, or reinstalls a damaged one, where it lies.
func (e *exam) repairInPlace(attempt probe.Attempt) (install Install, found bool) {
	l, env, scriptOnly := attempt.Launcher, attempt.Launcher.Env, false
	switch attempt.Failure.Kind {
	case probe.StaleScript, probe.CopiedScript:
		env, scriptOnly = e.homeOf(l.Argv[0]), true
	case probe.TooOld, probe.Crashed:
	case probe.NotInstalled:
		if l.Form != probe.Script {
			return install, false
		}
	default:
		return install, false
	}
	if l.Origin == probe.FromDownload || !takesLCP(env) || e.belongsElsewhere(env) {
		return install, false
	}
	install = Install{Label: "Reinstall lcp in " + e.show(env.Root), InProject: e.isProjects(env)}
	switch {
	case attempt.Failure.Kind != probe.TooOld:
		install.Commands = e.reinstall(env, attempt.Failure, scriptOnly)
	case !e.projectPins(env, "lcp"):
		install.Label, install.Commands = "Upgrade lcp in "+e.show(env.Root), [][]string{e.pinnedInstall(env, true, "lcp")}
	}
	return install, len(install.Commands) > 0
}

// belongsElsewhere is true of another project's environment, and of another tool's. No fix may change those.
func (e *exam) belongsElsewhere(env locate.Env) bool {
	switch {
	case e.isProjects(env) || e.scan != nil && locate.SameEnv(env, e.scan.Env):
		return false
	case env.Isolated():
		return !strings.HasPrefix(filepath.Base(env.Root), "lcp")
	}
	return e.isActivated(env) || env.HasProject(e.Host)
}

func (e *exam) isActivated(env locate.Env) bool {
	return slices.ContainsFunc(e.Project.Active, func(active locate.Env) bool { return locate.SameEnv(env, active) })
}

// reinstall writes lcp and the packages that its failure names again, at the
// same versions, and then adds whatever lcp requires and lacks.
func (e *exam) reinstall(env locate.Env, failure *probe.Failure, scriptOnly bool) (commands [][]string) {
	if script := env.ToolReinstall(); script != nil {
		return [][]string{script[0].Argv}
	}
	requirement := "lcp"
	var damaged []locate.Package
	for _, pkg := range locate.Packages(env.SitePackages()) {
		isLCP := normalName(pkg.Name) == "lcp"
		if isLCP {
			requirement = exactRequirement(pkg)
		}
		if !pkg.Editable && (isLCP || !scriptOnly && namedInFailure(pkg, failure)) {
			damaged = append(damaged, pkg)
		}
	}
	if len(damaged) > 0 {
		commands = append(commands, e.reinstallExactly(env, damaged...))
	}
	if scriptOnly && len(commands) > 0 {
		return commands
	}
	return append(commands, e.pinnedInstall(env, false, requirement))
}

// namedInFailure reports whether a traceback passes through the package, or fails to import it.
func namedInFailure(pkg locate.Package, failure *probe.Failure) bool {
	return failure.Run != nil && slices.ContainsFunc(pkg.Imports, func(name string) bool {
		path, quoted := filepath.Join(pkg.Dir, name), "'"+name
		mentions := []string{path + string(filepath.Separator), path + ".", quoted + "'", quoted + "."}
		return slices.ContainsFunc(mentions, func(mention string) bool { return strings.Contains(failure.Run.Stderr, mention) })
	})
}

// homeOf is the environment in which a script lies, whatever its first line says.
func (e *exam) homeOf(script string) locate.Env {
	if target, err := filepath.EvalSymlinks(script); err == nil {
		if python, found := e.Host.ProgramIn(filepath.Dir(target), "python"); found {
			return locate.Inspect(e.Host, python)
		}
	}
	return locate.Env{}
}

// freshInstalls give lcp an environment of its own.
func (e *exam) freshInstalls() (installs []Install) {
	add := func(label string, commands ...[]string) {
		installs = append(installs, Install{Label: label, Commands: commands})
	}
	private := probe.PrivateEnv(e.Host)
	const privateLabel = "Install lcp into a virtualenv of lcp-configure's own"
	_, hasUV := e.Host.LookPath("uv")
	uvFlags, uvCanLink := e.linkFlags(e.Host.DirFrom("UV_TOOL_BIN_DIR", e.Host.DirFrom("XDG_BIN_HOME", e.userBin())))
	if hasUV && uvCanLink {
		add("Install lcp with uv", slices.Concat([]string{"uv", "tool", "install"}, uvFlags, []string{"lcp"}))
	}
	if _, found := e.Host.LookPath("pipx"); found { // without its link, the install is still found
		flags, _ := e.linkFlags(e.Host.DirFrom("PIPX_BIN_DIR", e.userBin()))
		add("Install lcp with pipx", slices.Concat([]string{"pipx", "install"}, flags, []string{"lcp"}))
	}
	if python, found := e.pythonForVenv(); found {
		add(privateLabel, []string{python, "-I", "-m", "venv", "--clear", private.Root}, []string{private.Python, "-I", "-m", "pip", "install", "lcp"})
	} else if hasUV && !uvCanLink {
		add(privateLabel, []string{"uv", "venv", "--no-project", "--clear", "--python", ">=3.10", private.Root},
			[]string{"uv", "pip", "install", "--python", private.Python, "lcp"})
	}
	return installs
}

// linkFlags returns the flags with which uv or pipx can put lcp into bin. Only a dead link or lcp's
// own script is replaced; any other file of that name, a wrapper included, is the user's.
func (e *exam) linkFlags(bin string) (flags []string, canLink bool) {
	path := filepath.Join(bin, e.either("lcp", "lcp.exe"))
	if !host.Exists(path) {
		return nil, true
	}
	script, err := locate.ReadScript(e.Host, path)
	if script.ImportsLCP || errors.Is(err, fs.ErrNotExist) {
		return []string{"--force"}, true
	}
	return nil, false
}

func (e *exam) userBin() string { return filepath.Join(e.Host.Home(), ".local", "bin") }

// pythonForVenv finds a Python on PATH that lcp accepts and that can make a
// virtualenv with pip. One whose files do not say, such as a shim, is the last resort.
func (e *exam) pythonForVenv() (python string, found bool) {
	envs := locate.PathPythons(e.Host)
	for _, dir := range e.Host.PathDirs() {
		versioned, _ := filepath.Glob(filepath.Join(dir, "python3.[1-9][0-9]"))
		for _, path := range slices.Backward(versioned) {
			envs = append(envs, locate.Inspect(e.Host, path))
		}
	}
	for _, env := range envs {
		switch {
		case env.Fault != nil || tooOldForLCP(env) || host.Within(e.Dir, env.Python) && e.Host.CanBeProject(e.Dir):
		case env.Version == "":
			python = cmp.Or(python, env.Python)
		case hasEnsurePip(env.Python):
			return env.Python, true
		}
	}
	return python, python != ""
}

// hasEnsurePip is false where the system packs venv's installer apart, as Debian does.
func hasEnsurePip(python string) bool {
	target, _ := filepath.EvalSymlinks(python)
	dir := filepath.Dir(target)
	posix, _ := filepath.Glob(filepath.Join(dir, "..", "lib*", "python3*", "ensurepip", "__init__.py"))
	return len(posix) > 0 || host.Exists(filepath.Join(dir, "Lib", "ensurepip"))
}
