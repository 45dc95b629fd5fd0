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
func (s *Survey) Gate() trust.Gate {
	related := []string{s.Project.Root}
	if s.configIsProjects() {
		related = append(related, filepath.Dir(s.Config.Active.Path))
	}
	for _, sub := range s.Project.SubProjects {
		related = append(related, sub.Root)
	}
	return trust.NewGate(s.Host, s.Dir, related...)
}

// PendingApprovals lists every launcher, interpreter and preload that waits for approval. It runs none of them.
func (s *Survey) PendingApprovals(ctx context.Context) []trust.Pending {
	var pending []trust.Pending
	add := func(request *trust.Pending) {
		if request != nil && !slices.ContainsFunc(pending, func(other trust.Pending) bool { return other.Path == request.Path }) {
			pending = append(pending, *request)
		}
	}
	for _, l := range s.Launchers {
		if l.Flaw == nil && l.Form != Module {
			add(s.gateLauncher(ctx, l))
		}
	}
	for _, interpreter := range s.Interpreters {
		if programFlaw(s.Host, interpreter.Python) == nil {
			add(s.gateInterpreter(ctx, interpreter))
		}
	}
	for _, request := range s.pendingPreloads(ctx) {
		add(&request)
	}
	return pending
}

// PendingScan is the scan interpreter, if that waits for approval.
func (s *Survey) PendingScan(ctx context.Context) *trust.Pending {
	if s.Scan == nil {
		return nil
	}
	return s.gateInterpreter(ctx, *s.Scan)
}

// gateInterpreter returns nil if the interpreter may run.
func (s *Survey) gateInterpreter(ctx context.Context, interpreter Interpreter) *trust.Pending {
	return s.Gate().Program(ctx, s.subject(interpreter.Python, interpreter.Env, interpreter.Origin))
}

// gateLauncher returns nil if the launcher may run.
func (s *Survey) gateLauncher(ctx context.Context, l Launcher) *trust.Pending {
	if l.Origin != FromDownload {
		return s.Gate().Program(ctx, s.subject(l.Argv[0], l.Env, l.Origin))
	}
	request := s.Gate().Program(ctx, trust.Subject{Path: l.Argv[0]})
	if request != nil || l.Env.Python == "" {
		return request
	}
	return s.gateInterpreter(ctx, s.ScanFor(l)) // it runs over the scan interpreter
}

func (s *Survey) subject(program string, env locate.Env, origin Origin) trust.Subject {
	subject := trust.Subject{Path: program, Env: env, Typed: slices.Contains(s.Typed, program)}
	switch {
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
			if !inGit || !repository.Contains(env.Python) || env.Layout == locate.BaseInstall {
				return []string{env.Pointer}
			}
		}
	}
	return nil
}

// isUsersOwn reports whether discovery finds the program without a project file naming it.
func (s *Survey) isUsersOwn(program string) bool {
	if !trust.IsPythonOrLCP(program) {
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

// CheckProgram applies the gate to a launcher or interpreter that no setting names yet.
func (s *Survey) CheckProgram(ctx context.Context, path string) (*trust.Pending, *Failure) {
	if flaw := programFlaw(s.Host, path); flaw != nil {
		return nil, flaw
	}
	if strings.HasPrefix(filepath.Base(path), "python") {
		return s.gateInterpreter(ctx, Interpreter{Env: locate.Inspect(s.Host, path)}), nil
	}
	return s.gateLauncher(ctx, ProgramLauncher(s.Host, path, FromPath, "")), nil
}
