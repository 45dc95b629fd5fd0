package probe

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
)

// Form is the way a launcher runs lcp.
type Form string

// The forms of launchers.
const (
	Script  Form = "script"  // a console script, whose first line names its Python
	Module  Form = "module"  // python -m lcp
	Shim    Form = "shim"    // a version manager's stand-in for a script
	Wrapper Form = "wrapper" // any other program: the files do not say what it runs
	Cached  Form = "cached"  // uv, kept to what it has already downloaded
	Online  Form = "online"  // uv or pipx, free to download
)

// Launcher is a candidate for running the server.
type Launcher struct {
	Argv   []string // all that comes before "serve-all"
	Form   Form
	Origin Origin
	Key    config.Key // the setting that names it, if FromConfig
	Source string     // where it came from, in words
	// Env is the environment that it really runs in; the zero value if unknown.
	Env locate.Env
	// Version is lcp's, from its files or its own word; empty until one is known.
	Version string
	// Flaw is what the files already show to be wrong with it.
	Flaw *Failure

	importsLCP  bool
	wrapsPython bool // its program is not the Python that answered
	answered    bool // it has given its version since it was last inspected
}

// Label is the launcher as a person would type it.
func (l Launcher) Label() []string {
	if l.Form == Module {
		return []string{l.Argv[0], "-m", "lcp"}
	}
	return l.Argv
}

// safeModuleRun is "-m lcp" with the working directory off sys.path, for Pythons
// that lack -P. -I would do that too, but hides pip's --user installs. Only sys
// may be imported first: before 3.11, runpy itself is looked for on sys.path.
const safeModuleRun = `import sys; sys.path[:] = filter(None, sys.path); import runpy; runpy.run_module("lcp", run_name="__main__", alter_sys=True)`

// ModuleLauncher describes "python -m lcp" in an environment.
func ModuleLauncher(env locate.Env, origin Origin) Launcher {
	argv := []string{env.Python, "-c", safeModuleRun}
	if PythonAtLeast(env.Version, 3, 11) {
		argv = []string{env.Python, "-P", "-m", "lcp"}
	}
	return Launcher{Argv: argv, Form: Module, Origin: origin, Source: env.Source, Env: env}
}

// ProgramLauncher describes an lcp program. Its location says nothing of the
// environment that it runs in; its first line does.
func ProgramLauncher(h host.Host, path string, origin Origin, source string) Launcher {
	l := Launcher{Argv: []string{path}, Form: Wrapper, Origin: origin, Source: source}
	l.Flaw = programFlaw(h, path)
	if l.Flaw != nil {
		return l
	}
	script, err := locate.ReadScript(h, path)
	switch {
	case err != nil: // it may be runnable without being readable
	case script.CRLF:
		l.Flaw = &Failure{Kind: CRLFScript, Path: path, Summary: "its first line ends in a Windows line ending"}
	case script.Shim:
		l.Form = Shim
	case script.Interpreter != "":
		l.Form, l.Env, l.importsLCP = Script, locate.Inspect(h, script.Interpreter), script.ImportsLCP
		l.Flaw = l.scriptFlaw(h)
	}
	return l
}

func (l Launcher) scriptFlaw(h host.Host) *Failure {
	python := l.Env.Python
	if _, err := os.Lstat(python); err != nil {
		return &Failure{Kind: StaleScript, Path: python, Summary: "its first line names " + python + ", which is gone"}
	}
	if l.Env.Fault != nil {
		return envFailure(l.Env.Fault)
	}
	target, err := filepath.EvalSymlinks(l.Argv[0])
	if err != nil || !l.importsLCP || filepath.Dir(target) == filepath.Dir(python) {
		return nil
	}
	if sibling, found := h.ProgramIn(filepath.Dir(target), "python"); found {
		home := locate.Inspect(h, sibling)
		if _, hasLCP := library.InstalledVersion(home.SitePackages(), "lcp"); hasLCP && !locate.SameEnv(home, l.Env) {
			return &Failure{Kind: CopiedScript, Path: python, Summary: "it is a copy, and would run the original's " + python}
		}
	}
	return nil
}

// programFlaw says why a path cannot be run at all.
func programFlaw(h host.Host, path string) *Failure {
	if !filepath.IsAbs(path) {
		return &Failure{Kind: Missing, Path: path, Summary: "not found on PATH"}
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if target, err := os.Readlink(path); err == nil {
			return &Failure{Kind: Missing, Path: path, Summary: "a link to " + target + ", which is gone"}
		}
		return &Failure{Kind: Missing, Path: path, Summary: "no such file"}
	case err != nil:
		return &Failure{Kind: Missing, Path: path, Summary: errors.Unwrap(err).Error()}
	case !info.Mode().IsRegular():
		return &Failure{Kind: NotAProgram, Path: path, Summary: "a folder or device, not a program"}
	case h.OS != host.Windows && info.Mode()&0o111 == 0:
		return &Failure{Kind: NotExecutable, Path: path, Summary: "not executable"}
	}
	return nil
}

// files are the ones whose change could change what the launcher does.
func (l Launcher) files() []string {
	if l.Env.Python == "" {
		return l.programFiles()
	}
	return append(l.programFiles(), l.Env.SitePackages()...)
}

func (l Launcher) programFiles() []string {
	if l.Env.Python == "" {
		return []string{l.Argv[0]}
	}
	return []string{l.Argv[0], l.Env.Python, filepath.Join(l.Env.Root, "pyvenv.cfg")}
}

// cacheKey is what its answers depend on, beside files. PATH chooses the Python
// of a script that starts with "#!/usr/bin/env".
func (l Launcher) cacheKey(h host.Host) []string {
	return slices.Concat(l.Argv, []string{l.Env.Python}, pythonVariables(h))
}
