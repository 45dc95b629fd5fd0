package probe

import (
	"path/filepath"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// choose fills in all that follows from the project and the config.
func (s *Survey) choose() {
	s.Settings = config.Settings{}
	if file := s.Config.Active; file != nil {
		s.Settings = file.Settings
	}
	s.Scan, s.ScanFault = s.chooseScan()
	s.Interpreters = s.listInterpreters()
	s.Launchers = s.listLaunchers()
}

// chooseScan returns neither if the launcher decides.
func (s *Survey) chooseScan() (*Interpreter, *locate.Fault) {
	if named := s.projectSetting(); named != nil {
		named.own = true
		return named, nil
	}
	if own := s.Project.Own; own != nil {
		return &Interpreter{Env: *own, Origin: FromProject, own: true}, nil
	}
	if named := s.generalSetting(); named != nil {
		return named, nil
	}
	if fallback := s.Project.Fallback; fallback != nil {
		return &Interpreter{Env: *fallback, Origin: s.originOf(*fallback)}, nil
	}
	return nil, s.Project.Fault
}

// projectSetting is the interpreter that the config names for this project, or nil.
func (s *Survey) projectSetting() *Interpreter {
	key := s.Config.Active.ScanKey(true)
	if key == "" {
		return nil
	}
	named := s.configuredInterpreter(key, s.Settings.Values(key)[0])
	if s.configIsAboveSubProject() && (s.hasOwnEnvironment() || s.isSiblings(named.Env)) {
		return nil
	}
	return named
}

// generalSetting is a "python" that cannot mean this project in particular. It
// ranks as the first of the general Pythons, so it is nil if the project has anything better, or it does not fit.
func (s *Survey) generalSetting() *Interpreter {
	file := s.Config.Active
	if s.ownOnly || s.hasOwnEnvironment() || file.ScanKey(true) != "" || file.ScanKey(false) == "" {
		return nil
	}
	if fallback := s.Project.Fallback; fallback != nil && s.originOf(*fallback) != FromPath {
		return nil
	}
	if named := s.configuredInterpreter(config.KeyPython, s.Settings.Python); s.Project.Accepts(s.Host, named.Env) {
		return named
	}
	return nil
}

// hasOwnEnvironment is also true of a broken one, unless that is another machine's.
func (s *Survey) hasOwnEnvironment() bool {
	fault := s.Project.Fault
	return s.Project.Own != nil || fault != nil && fault.Kind != locate.NotCreated && fault.Kind != locate.OtherMachine
}

// configIsAboveSubProject reports whether the folder is in a sub-project below the config's folder.
func (s *Survey) configIsAboveSubProject() bool {
	if !s.configIsProjects() {
		return false
	}
	dir := filepath.Dir(s.Config.Active.Path)
	return dir != s.Project.Root && host.Within(dir, s.Project.Root) && host.Within(s.Project.Root, s.Dir)
}

// isSiblings reports whether an environment lies in another sub-project below the config's folder.
func (s *Survey) isSiblings(env locate.Env) bool {
	holder := filepath.Dir(env.Root)
	return host.Within(filepath.Dir(s.Config.Active.Path), holder) && !host.Within(holder, s.Project.Root) &&
		!host.Within(s.Project.Root, holder) && env.HasProject(s.Host)
}

func (s *Survey) originOf(fallback locate.Env) Origin {
	same := func(other locate.Env) bool { return locate.SameEnv(fallback, other) }
	switch {
	case slices.ContainsFunc(s.Project.Active, same):
		return FromActive
	case slices.ContainsFunc(s.Project.Envs, same):
		return FromProject
	}
	return FromPath
}

// ScanIsOwn reports whether the scan interpreter is the project's own environment or
// the one that its config names, and not one that stands in for those.
func (s *Survey) ScanIsOwn() bool { return s.Scan != nil && s.Scan.own }

// OwnOnly is the survey in which nothing stands in for the project's own environment:
// either ScanIsOwn, or ScanFault is set.
func (s *Survey) OwnOnly() *Survey {
	if s.ScanIsOwn() {
		return s
	}
	strict := *s
	strict.Project, strict.ownOnly = s.Project.OwnOnly(), true
	strict.choose()
	return &strict
}

// KeepOwn is for a connection, which must not fall back to another environment once it has had
// the project's own. It notes that in had.
func (s *Survey) KeepOwn(had *bool) *Survey {
	*had = *had || s.ScanIsOwn() && s.Scan.Origin == FromProject
	if *had {
		return s.OwnOnly()
	}
	return s
}

// Sub is the survey of the sub-project that holds path, alone, as a session started in its
// folder would see it. If no sub-project holds the path, it is this survey.
func (s *Survey) Sub(path string) *Survey {
	project, found := s.Project.SubProjectAt(path)
	if !found {
		return s
	}
	sub := *s
	sub.Dir, sub.Project, sub.ownOnly, sub.pythons = project.Dir, project, false, &pythonProbes{}
	// This folder's config may be unsaved, or outside a repository, and its allow-list must still hold.
	if lookup := config.Find(s.Host, project.Dir); lookup.Active.InProject() && isBelow(s.Dir, filepath.Dir(lookup.Active.Path)) {
		sub.Config = lookup
	}
	sub.choose()
	return &sub
}

func isBelow(dir, path string) bool { return path != dir && host.Within(dir, path) }

// Drift is how the scan interpreter differs from what the project declares, as the files are now; nil if it fits.
func (s *Survey) Drift() *locate.Drift {
	if s.Scan == nil {
		return nil
	}
	return s.Project.Drift(s.Host, s.Scan.Env)
}
