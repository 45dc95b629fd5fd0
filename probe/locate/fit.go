package locate

import (
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

// needs says where a project declares its dependencies. They are read only when something must be judged.
type needs struct {
	root    string   // its folder, if that has a manifest
	members []string // the members of its uv workspace that count
	// ofMember says that the folder asked about is a member, whose dependencies count in place of the root's.
	ofMember bool
	// expected says that a manager's files call for an environment, whatever is declared.
	expected bool
	scripts  []string // with no manifest and no environment: the scripts that have inline metadata
}

func (pf projectFolder) needs() needs {
	n := needs{expected: namesEnvironment(pf.claims), ofMember: pf.askedAtMember}
	for _, member := range pf.members {
		n.members = append(n.members, member.dir)
	}
	switch {
	case pf.hasManifest() || pf.has("pixi.toml") || len(pf.condaFiles()) > 0:
		n.root = pf.dir
	case !n.expected:
		n.scripts = pf.inlineScripts()
	}
	return n
}

// declarations reads what the project declares. A workspace's root that has no
// dependencies of its own stands for its members.
func (s *search) declarations(n needs) (projects []declared.Project) {
	if n.root != "" && !n.ofMember {
		projects = append(projects, s.declared(n.root))
	}
	if len(projects) == 0 || len(projects[0].Dependencies) == 0 {
		for _, dir := range n.members {
			projects = append(projects, s.declared(dir))
		}
	}
	for _, path := range n.scripts {
		script, _ := declared.InlineScript(path)
		projects = append(projects, script)
	}
	return projects
}

func (s *search) declared(dir string) declared.Project {
	project, known := s.declaredIn[dir]
	if !known {
		project = declared.Read(s.Host, dir)
		s.declaredIn[dir] = project
	}
	return project
}

// compare holds the project's runtime dependencies against an environment.
func (s *search) compare(n needs, e Env) declared.Comparison {
	return s.compareAll(s.declarations(n), e)
}

func (s *search) compareAll(projects []declared.Project, e Env) (all declared.Comparison) {
	seen := map[string]bool{}
	isRepeat := func(m declared.Mismatch) bool {
		repeat := seen[m.NormalName]
		seen[m.NormalName] = true
		return repeat
	}
	for _, project := range projects {
		comparison := project.Compare(declared.Target{OS: s.OS, Python: e.Version}, func(name string) (string, bool) {
			version, found := s.installedIn(e)[name]
			return version, found
		})
		all.Missing = append(all.Missing, slices.DeleteFunc(comparison.Missing, isRepeat)...)
		all.Drifted = append(all.Drifted, slices.DeleteFunc(comparison.Drifted, isRepeat)...)
		all.Judged += comparison.Judged
	}
	return all
}

// installedIn lists an environment's packages, once however many sub-projects ask.
func (s *search) installedIn(e Env) map[string]string {
	key := installedKey{python: e.Python, noUserSite: e.NoUserSite}
	versions, known := s.installed[key]
	if !known && e.Root != "" {
		extra := slices.DeleteFunc(filepath.SplitList(s.Getenv("PYTHONPATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
		versions = library.InstalledVersions(append(extra, e.SitePackages()...))
		s.installed[key] = versions
	}
	return versions
}

// requiresEnvironment reports whether not just any Python will do.
func (s *search) requiresEnvironment(n needs) bool {
	return n.expected || s.compare(n, Env{}).Judged > 0
}

// fits reports whether an environment can stand in for the project's own.
func (s *search) fits(n needs, candidate fallback) bool {
	projects := s.declarations(n)
	comparison := s.compareAll(projects, candidate.Env)
	if comparison.Judged == 0 && (candidate.general || candidate.unrelated) {
		return s.holdsTools(projects, candidate)
	}
	if len(n.scripts) > 1 { // scripts are separate programs, so one is enough
		return slices.ContainsFunc(projects, func(script declared.Project) bool {
			return s.compareAll([]declared.Project{script}, candidate.Env).Fits()
		})
	}
	return comparison.Fits() || candidate.unrelated && s.fitsAlternative(projects, candidate.Env)
}

// fitsAlternative reports whether the user filled an environment from the project's requirements file, and not from its lock.
func (s *search) fitsAlternative(projects []declared.Project, e Env) bool {
	comparison := s.compareAll([]declared.Project{{Dependencies: projects[0].Alternative}}, e)
	return comparison.Judged > 0 && comparison.Fits()
}

// holdsTools judges by the development dependencies, where a manager calls for an environment and no runtime
// dependency tells one Python from another. A general Python needs them all; any other, some.
func (s *search) holdsTools(projects []declared.Project, candidate fallback) bool {
	for i := range projects {
		projects[i].Dependencies = projects[i].Development
	}
	tools := s.compareAll(projects, candidate.Env)
	return tools.Judged > len(tools.Missing) && len(tools.Drifted) == 0 && (candidate.unrelated || len(tools.Missing) == 0)
}

// Accepts reports whether a general Python may be scanned for a project that has no environment of its own.
func (p Project) Accepts(h host.Host, e Env) bool {
	s := newSearch(h)
	return !s.requiresEnvironment(p.needs) || s.fits(p.needs, fallback{Env: e, general: true})
}

// Drift is how an environment differs from what its project declares.
type Drift struct {
	declared.Comparison
	// Sync installs what is declared and removes nothing else. It is nil for a system's Python, which no fix changes.
	Sync shell.Script
}

// Drift holds the project's runtime dependencies against an environment, as the files
// are now. It is nil if the environment fits, or if the files do not show its packages.
func (p Project) Drift(h host.Host, e Env) *Drift {
	if e.Fault != nil || len(e.SitePackages()) == 0 || len(p.needs.scripts) > 0 {
		return nil
	}
	s := newSearch(h)
	drift := &Drift{Comparison: s.compare(p.needs, e)}
	if drift.Fits() {
		return nil
	}
	if e.Layout != BaseInstall && (e.Layout != CondaPrefix || !s.isCondaBase(e.Root)) {
		drift.Sync = s.openWithParents(p.Root).sync(e, e.installer(h))
	}
	return drift
}
