// Package probe is the engine behind the wizard, doctor and serve: it lists the
// launchers and scan interpreters of a project, tries them, and chooses.
//
// Discover reads files and runs nothing. Launch makes the choice, and takes
// from its caller only the way to start a server, so that no two commands can
// choose differently.
package probe

import (
	"path/filepath"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// Request says what to look at.
type Request struct {
	Host   host.Host
	Dir    string // the project directory, absolute
	Config config.Lookup
	// Typed are programs that the person has just named, by flag or in the
	// wizard. They are the person's own choice, whatever file they go into.
	Typed []string
}

// Survey is what the files say. It is safe for concurrent use, and stays as it
// was made: to look again, discover again.
type Survey struct {
	Request
	Settings config.Settings // the zero value with no config
	Project  locate.Project
	// Launchers are in order of priority, the ones that may download last.
	Launchers []Launcher
	// Interpreters are the candidates for the scan, best first.
	Interpreters []Interpreter
	// Scan is the scan interpreter. It is nil if ScanFault is set, or if the
	// launcher decides (see ScanFor).
	Scan *Interpreter
	// ScanFault says why the project's own environment cannot be scanned.
	ScanFault *locate.Fault

	ownOnly     bool // see OwnOnly
	tools       []locate.Env
	pathPythons []locate.Env
	pythons     *pythonProbes
}

// Discover lists every launcher and interpreter, from files alone.
func Discover(request Request) *Survey {
	s := &Survey{
		Request:     request,
		Project:     locate.Find(request.Host, request.Dir),
		tools:       locate.Tools(request.Host),
		pathPythons: locate.PathPythons(request.Host),
		pythons:     &pythonProbes{},
	}
	s.choose()
	return s
}

// ConfigProblem is the fault in the config that stops a start, if there is one.
func (s *Survey) ConfigProblem() *config.Problem {
	if s.Config.Active == nil {
		return nil
	}
	return s.Config.Active.Fatal()
}

// configIsProjects reports whether the config speaks for this project in particular.
func (s *Survey) configIsProjects() bool { return s.Config.Active.InProject() }

// configured resolves a program named by the config and words where it came from.
func (s *Survey) configured(key config.Key, value string) (path, source string) {
	file := s.Config.Active
	switch file.Scope {
	case config.ScopeOptions:
		source = "the plugin's option for " + string(key)
	case config.ScopeGlobal:
		source = string(key) + " in the global config"
	default:
		source = string(key) + " in " + filepath.Base(file.Path)
	}
	return file.Resolve(value), source
}
