package probe

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/trust"
)

// Gate is the project's trust gate.
func (s *Survey) Gate() trust.Gate { return trust.NewGate(s.Host, s.Dir) }

// Holds lists every launcher, interpreter and preload that waits for approval. It runs none of them.
func (s *Survey) Holds(ctx context.Context) []trust.Hold {
	var holds []trust.Hold
	add := func(hold *trust.Hold) {
		if hold != nil && !slices.ContainsFunc(holds, func(other trust.Hold) bool { return other.Path == hold.Path }) {
			holds = append(holds, *hold)
		}
	}
	for _, l := range s.Launchers {
		if l.Flaw == nil && l.Form != Module {
			add(s.holdLauncher(ctx, l))
		}
	}
	var scan *Python
	for _, interpreter := range s.Interpreters {
		if programFlaw(s.Host, interpreter.Python) == nil {
			add(s.holdInterpreter(ctx, interpreter))
		}
	}
	if s.Scan != nil && len(s.Settings.Preload) > 0 {
		scan, _ = s.ProbeInterpreter(ctx, *s.Scan) // its search path may lead into the repository
	}
	_, withheld := s.preloads(ctx, scan)
	for _, hold := range withheld {
		add(&hold)
	}
	return holds
}

func (s *Survey) holdInterpreter(ctx context.Context, interpreter Interpreter) *trust.Hold {
	return s.Gate().Program(ctx, s.subject(interpreter.Python, interpreter.Env, interpreter.Origin))
}

func (s *Survey) holdLauncher(ctx context.Context, l Launcher) *trust.Hold {
	if l.Origin == FromDownload { // its environment is the scan interpreter's, which is gated as that
		if hold := s.Gate().Program(ctx, trust.Subject{Path: l.Argv[0]}); hold != nil || s.Scan == nil || l.Env.Python == "" {
			return hold
		}
		return s.holdInterpreter(ctx, *s.Scan)
	}
	return s.Gate().Program(ctx, s.subject(l.Argv[0], l.Env, l.Origin))
}

func (s *Survey) subject(program string, env locate.Env, origin Origin) trust.Subject {
	subject := trust.Subject{Path: program}
	if env.Python != "" {
		subject.Parts = append([]string{env.Python, filepath.Join(env.Root, "pyvenv.cfg")}, env.SitePackages()...)
	}
	subject.InEnvironment = env.Layout != locate.BaseInstall && isProgramOf(env, program) ||
		slices.ContainsFunc(s.Project.Envs, func(own locate.Env) bool { return isProgramOf(own, program) })
	switch {
	case slices.Contains(s.Typed, program):
	case origin == FromConfig && s.configIsProjects() && !s.isUsersOwn(program):
		// The hook and the repairs copy into the config what a pointer leads to.
		subject.NamedBy = append(s.configNames(), s.outsidePointer(program)...)
	case origin == FromProject:
		subject.NamedBy = s.outsidePointer(program)
	}
	return subject
}

// configNames are those that git may know the project's config by. A repair renames
// the legacy file, and what came with the repository is no more trusted for that.
func (s *Survey) configNames() []string {
	path := s.Config.Active.Path
	return slices.Compact([]string{path, filepath.Join(filepath.Dir(path), config.LegacyFileName)})
}

// outsidePointer is the project file, if any, that leads to this program in an
// environment elsewhere. One inside the checkout is judged by its own files.
func (s *Survey) outsidePointer(program string) []string {
	repository, inGit := trust.FindRepository(s.Host, s.Dir)
	for _, env := range s.Project.Envs {
		if env.Pointer != "" && isProgramOf(env, program) && !s.isUsersOwn(program) {
			if !inGit || !repository.Holds(env.Python) || env.Layout == locate.BaseInstall {
				return []string{env.Pointer}
			}
		}
	}
	return nil
}

// isUsersOwn reports whether discovery finds the program without any project file's say.
func (s *Survey) isUsersOwn(program string) bool {
	if !isPythonOrLCP(program) {
		return false
	}
	for _, env := range slices.Concat(s.Project.Envs, s.Project.Active, s.tools, s.pathPythons, []locate.Env{PrivateEnv(s.Host)}) {
		if env.Pointer == "" && isProgramOf(env, program) {
			return true
		}
	}
	return slices.ContainsFunc(s.Host.PathDirs(), func(dir string) bool {
		// A link to a script runs the same thing; a link to a Python is another environment.
		return sameFolder(dir, filepath.Dir(program)) || host.SameFile(filepath.Join(dir, "lcp"), program)
	})
}

func isProgramOf(env locate.Env, program string) bool {
	dir := filepath.Dir(program)
	return env.Python != "" && (sameFolder(dir, filepath.Dir(env.Python)) || sameFolder(dir, filepath.Join(env.Root, "Scripts")))
}

// sameFolder allows for links above a folder of programs, but not for one in its
// place: Python takes its environment from beside the folder as it is spelt.
func sameFolder(a, b string) bool {
	return a == b || filepath.Base(a) == filepath.Base(b) && host.SameFile(filepath.Dir(a), filepath.Dir(b))
}

func isPythonOrLCP(program string) bool {
	name := strings.TrimRight(strings.TrimSuffix(filepath.Base(program), ".exe"), "0123456789.")
	return name == "lcp" || name == "python"
}

// preloads splits the configured preloads into those that may be imported and those that wait.
func (s *Survey) preloads(ctx context.Context, scan *Python) (allowed []string, withheld []trust.Hold) {
	if !s.configIsProjects() {
		return s.Settings.Preload, nil
	}
	dirs := []string{s.Dir} // the scan looks in the server's working directory first
	if scan != nil {
		dirs = append(dirs, scan.SearchPath...)
	}
	for _, entry := range filepath.SplitList(s.Host.Getenv("PYTHONPATH")) { // probes leave the project's entries out
		dirs = append(dirs, pathFrom(s.Dir, entry))
	}
	// An editable install may reach these through an import hook, off the search path.
	dirs = append(dirs, s.Project.Root, filepath.Join(s.Project.Root, "src"))
	for _, name := range s.Settings.Preload {
		if hold := s.holdModule(ctx, name, dirs); hold != nil {
			withheld = append(withheld, *hold)
		} else {
			allowed = append(allowed, name)
		}
	}
	return allowed, withheld
}

func (s *Survey) holdModule(ctx context.Context, name string, dirs []string) *trust.Hold {
	top, _, _ := strings.Cut(name, ".")
	for _, dir := range dirs {
		for _, suffix := range []string{"", ".py", ".pyc", ".so", ".pyd"} {
			if path := filepath.Join(dir, top+suffix); filepath.IsAbs(path) && host.Exists(path) {
				if hold := s.Gate().Module(ctx, path, s.configNames()...); hold != nil {
					return hold
				}
			}
		}
	}
	return nil
}

// HoldProgram applies the gate to a launcher or interpreter that no setting names yet.
func (s *Survey) HoldProgram(ctx context.Context, path string) (*trust.Hold, *Failure) {
	if flaw := programFlaw(s.Host, path); flaw != nil {
		return nil, flaw
	}
	if strings.HasPrefix(filepath.Base(path), "python") {
		return s.holdInterpreter(ctx, Interpreter{Env: locate.Inspect(s.Host, path)}), nil
	}
	return s.holdLauncher(ctx, ProgramLauncher(s.Host, path, FromPath, "")), nil
}
