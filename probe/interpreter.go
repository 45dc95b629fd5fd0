package probe

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// Origin is the rule that brought a candidate in.
type Origin string

// The origins of launchers and interpreters.
const (
	FromConfig   Origin = "config"
	FromProject  Origin = "project"
	FromActive   Origin = "activated"
	FromPath     Origin = "path"
	FromTool     Origin = "tool"     // pipx or uv tool, off PATH
	FromPrivate  Origin = "private"  // lcp-configure's own install
	FromDownload Origin = "download" // uv run, uvx, pipx run
	FromServer   Origin = "server"   // the launcher's own environment
)

// Interpreter is a candidate for the scan. Its Source says why, in words.
type Interpreter struct {
	locate.Env
	Origin Origin
	Key    config.Key // the setting that names it, if FromConfig

	own bool // see Survey.ScanIsOwn
}

// InterpreterAt describes an interpreter that the person names.
func (s *Survey) InterpreterAt(key config.Key, python, source string) Interpreter {
	env := s.Project.Inspect(s.Host, python)
	env.Source = source
	return Interpreter{Env: env, Origin: FromConfig, Key: key}
}

func (s *Survey) configuredInterpreter(key config.Key, value string) *Interpreter {
	if value == "" {
		return nil
	}
	python, source := s.configured(key, value)
	return new(s.InterpreterAt(key, python, source))
}

// NewDraft starts an edit of the config that knows the project's environment, and so
// keeps it scanned when "python" is written for the launcher; see config.Draft.SetLauncher.
func (s *Survey) NewDraft(scope config.Scope) (draft *config.Draft, err error) {
	draft = config.NewDraft(s.Host, s.Dir, s.Config, scope)
	switch chosen := s.Project.Chosen(); {
	case s.generalSetting() != nil:
	case s.Project.Fault != nil:
		err = draft.SetProjectEnv("")
	case chosen != nil:
		err = draft.SetProjectEnv(chosen.Python)
	}
	return draft, err
}

// ScanFor is the scan interpreter that goes with a launcher. Its Python is
// empty if that is the server's own and the files do not say which that is.
func (s *Survey) ScanFor(launcher Launcher) Interpreter {
	if s.Scan != nil {
		return *s.Scan
	}
	if s.isOnlyForLCP(launcher) {
		if env, found := s.pathPython(); found {
			env.Source = "the first general Python: the project has no environment, and lcp's own holds nothing but lcp"
			return Interpreter{Env: env, Origin: FromPath}
		}
	}
	env := launcher.Env
	env.Source = "the server's own: the project has no environment"
	return Interpreter{Env: env, Origin: FromServer}
}

// isOnlyForLCP reports whether a launcher's environment exists just to run it.
// A wrapper does not name its Python, so it is known by where it lies.
func (s *Survey) isOnlyForLCP(l Launcher) bool {
	if l.Origin == FromDownload || l.Origin == FromPrivate || l.Env.Isolated() {
		return true
	}
	return l.Form == Wrapper && slices.ContainsFunc(s.tools, func(tool locate.Env) bool {
		script, _ := tool.Script(s.Host, "lcp")
		return host.SameFile(script, l.Argv[0])
	})
}

func (s *Survey) pathPython() (env locate.Env, found bool) {
	for _, env := range s.pathPythons {
		if !env.Isolated() {
			return env, true
		}
	}
	return locate.Env{}, false
}

func (s *Survey) listInterpreters() []Interpreter {
	var list []Interpreter
	add := func(interpreter *Interpreter) {
		if interpreter != nil && !slices.ContainsFunc(list, func(other Interpreter) bool { return other.Python == interpreter.Python }) {
			list = append(list, *interpreter)
		}
	}
	add(s.Scan)
	for _, env := range s.Project.Envs {
		add(&Interpreter{Env: env, Origin: FromProject})
	}
	add(s.configuredInterpreter(config.KeyPython, s.Settings.Python))
	addUnlessListed := func(origin Origin, envs []locate.Env) {
		listed := list // often one of these under another name
		for _, env := range envs {
			if !env.Isolated() && !slices.ContainsFunc(listed, func(other Interpreter) bool { return locate.SameEnv(other.Env, env) }) {
				add(&Interpreter{Env: env, Origin: origin})
			}
		}
	}
	addUnlessListed(FromActive, s.Project.Active)
	addUnlessListed(FromPath, s.pathPythons)
	return list
}

// Scans reports whether the interpreter is the one to scan, whichever launcher runs.
func (s *Survey) Scans(interpreter Interpreter) bool {
	return s.Scan != nil && s.Scan.Python == interpreter.Python
}
