package doctor

import (
	"cmp"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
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

// Line is the install as one line for the system's shell.
func (i Install) Line(system host.OS) string {
	lines := make([]string, len(i.Commands))
	for n, argv := range i.Commands {
		lines[n] = safetext.Command(system, argv...)
	}
	return safetext.Chain(system, lines...)
}

// Installs lists the ways to get a working lcp here, the fitting one first.
// Those that change the project's environment come last.
func Installs(survey *probe.Survey, outcome probe.Outcome) []Install {
	return (&exam{Survey: survey, passedOver: outcome.PassedOver}).installs()
}

func (e *exam) installs() []Install {
	var all []Install
	for _, attempt := range e.passedOver {
		if install, found := e.mendInPlace(attempt); found {
			all = append(all, install)
		}
	}
	all = append(all, e.freshInstalls()...)
	if own := e.Project.Own; own != nil && takesLCP(*own) && !slices.ContainsFunc(all, func(i Install) bool { return i.InProject }) {
		_, upgrade := locate.Installed(own.SitePackages(), "lcp")
		all = append(all, Install{Label: "Install lcp into the project's environment", Commands: [][]string{own.InstallCommand(e.Host, upgrade, "lcp")}, InProject: true})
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

// mendInPlace upgrades an lcp that is too old, or reinstalls a damaged one, where it lies.
func (e *exam) mendInPlace(attempt probe.Attempt) (install Install, found bool) {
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
	if l.Origin == probe.FromDownload || !takesLCP(env) {
		return install, false
	}
	install = Install{Label: "Reinstall lcp in " + e.show(env.Root), Commands: [][]string{e.reinstall(env, scriptOnly)}, InProject: e.isProjects(env)}
	if attempt.Failure.Kind == probe.TooOld {
		install.Label, install.Commands = "Upgrade lcp in "+e.show(env.Root), [][]string{env.InstallCommand(e.Host, true, "lcp")}
	}
	return install, true
}

// reinstall leaves every version as it is if only the script needs writing again.
func (e *exam) reinstall(env locate.Env, scriptOnly bool) []string {
	switch env.Manager {
	case locate.Pipx:
		return []string{"pipx", "reinstall", filepath.Base(env.Root)}
	case locate.UVTool:
		return env.InstallCommand(e.Host, false, "lcp")
	}
	if version, found := locate.Installed(env.SitePackages(), "lcp"); found && scriptOnly {
		return append(env.InstallCommand(e.Host, false, "lcp=="+version), "--force-reinstall", "--no-deps")
	}
	return append(env.InstallCommand(e.Host, false, "lcp"), "--force-reinstall")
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
	// Both tools refuse to replace a program that is in their way.
	var force []string
	if slices.ContainsFunc(e.passedOver, func(a probe.Attempt) bool { return filepath.Dir(a.Launcher.Argv[0]) == e.userBin() }) {
		force = []string{"--force"}
	}
	if _, found := e.Host.LookPath("uv"); found {
		add("Install lcp with uv", slices.Concat([]string{"uv", "tool", "install"}, force, []string{"lcp"}))
	}
	if _, found := e.Host.LookPath("pipx"); found {
		add("Install lcp with pipx", slices.Concat([]string{"pipx", "install"}, force, []string{"lcp"}))
	}
	if python, found := e.pythonForVenv(); found {
		private := probe.PrivateEnv(e.Host)
		add("Install lcp into a virtualenv of lcp-configure's own",
			[]string{python, "-m", "venv", "--clear", private.Root}, []string{private.Python, "-m", "pip", "install", "lcp"})
	}
	return installs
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
