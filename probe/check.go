package probe

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
)

const (
	// importTimeout is generous: a small machine needs 20 s for lcp's imports.
	importTimeout   = 30 * time.Second
	downloadTimeout = 10 * time.Minute
)

var versionLine = safetext.Pattern(`(?m)lcp, version ([\w.+!-]+)\s*$`)

// ProbeLauncher has a launcher answer --version as lcp, and returns it with all
// that was learnt. It downloads nothing.
func (s *Survey) ProbeLauncher(ctx context.Context, l Launcher) (Launcher, *Failure) {
	if l.Form == Online {
		return l, notFetched()
	}
	l, failure := s.inspect(ctx, l)
	if failure != nil {
		return l, failure
	}
	return s.askVersion(ctx, l)
}

func notFetched() *Failure {
	return &Failure{Kind: NotFetched, Summary: "not tried: it would download lcp"}
}

// check makes sure that a launcher is worth starting. Where files already show
// that it is lcp, the start is the probe, and lcp's imports are paid for once.
func (s *Survey) check(ctx context.Context, l Launcher) (Launcher, *Failure) {
	l, failure := s.inspect(ctx, l)
	if failure != nil || l.Version != "" || l.Form == Cached {
		return l, failure
	}
	return s.askVersion(ctx, l)
}

// inspect learns what it can without importing lcp.
func (s *Survey) inspect(ctx context.Context, l Launcher) (Launcher, *Failure) {
	l.answered = false
	if l.Flaw != nil {
		return l, l.Flaw
	}
	if l.Form == Module {
		python, failure := s.ProbeInterpreter(ctx, Interpreter{Env: l.Env, Origin: l.Origin, Key: l.Key})
		if failure == nil && python.LCPDir == "" {
			failure = notInstalled(l.Env.Python)
		}
		if failure == nil {
			l.Env, l.Version = s.envOf(l.Env, python), python.lcpVersion()
			l.wrapsPython = python.Executable != l.Argv[0]
		}
		return l, failure
	}
	if request := s.gateLauncher(ctx, l); request != nil {
		return l, unapprovedFailure(request)
	}
	if l.Form == Shim {
		l = s.behindShim(ctx, l)
	}
	if l.Form == Script && l.importsLCP {
		l.Version, _ = library.InstalledVersion(l.Env.SitePackages(), "lcp")
	}
	return l, nil
}

// behindShim finds the real script, if the Python that the version manager
// selects here has one. Otherwise the shim stays, to give its own hint.
func (s *Survey) behindShim(ctx context.Context, shim Launcher) Launcher {
	sibling, found := s.Host.ProgramIn(filepath.Dir(shim.Argv[0]), "python3")
	if !found {
		return shim
	}
	python, failure := s.ProbeInterpreter(ctx, Interpreter{Env: locate.Env{Python: sibling}, Origin: FromPath})
	if failure != nil {
		return shim
	}
	path, found := s.Host.ProgramIn(filepath.Dir(python.Executable), "lcp")
	if !found {
		return shim
	}
	script := ProgramLauncher(s.Host, path, shim.Origin, shim.Source+", through the shim "+shim.Argv[0])
	script.Key = shim.Key
	if script.Flaw != nil || s.gateLauncher(ctx, script) != nil {
		return shim
	}
	return script
}

// envOf looks through a shim to the environment that answered.
func (s *Survey) envOf(env locate.Env, python *Python) locate.Env {
	if env.Shim && python.Executable != "" {
		source := env.Source
		env = locate.Inspect(s.Host, python.Executable)
		env.Source = source
	}
	env.Version = python.Version
	return env
}

func (s *Survey) askVersion(ctx context.Context, l Launcher) (Launcher, *Failure) {
	if l.answered {
		return l, nil
	}
	version, _, failure := withoutHarmfulVariables(s.Host, func(h host.Host) (string, *Failure) {
		slot := filecache.At[string](h, "versions", l.cacheKey(LookingEnv(h, s.Dir)))
		if version, found := slot.Load(); found {
			return version, nil
		}
		asked := time.Now()
		run, hung := s.runVersion(ctx, h, l)
		if hung != nil {
			return "", hung
		}
		match := versionLine().FindStringSubmatch(run.Stdout)
		if !run.OK() || match == nil {
			return "", l.explain(Explain(run))
		}
		if python, known := s.pythonBehind(ctx, l); known {
			slot.Store(match[1], asked, slices.Concat(l.files(), python.SearchPath, []string{python.LCPDir})...)
		}
		return match[1], nil
	})
	if failure == nil {
		l.Version, l.answered = version, true
	}
	return l, failure
}

// runVersion gives up on a script as soon as its Python is found to hang.
func (s *Survey) runVersion(ctx context.Context, h host.Host, l Launcher) (run proc.Result, hung *Failure) {
	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	var probing sync.WaitGroup
	if l.Form == Script {
		probing.Go(func() {
			if _, failure := s.askPython(ctx, l.Env.Python); failure != nil && failure.Kind == Silent {
				hung = failure
				cancel()
			}
		})
	}
	run = s.runLauncher(runCtx, h, l, l.versionIsIn, "--version")
	probing.Wait()
	return run, hung
}

// versionIsIn spares the wait for Python's exit, a tenth of lcp's start. Only
// lcp itself is cut short: a wrapper or a downloader may have tidying to do.
func (l Launcher) versionIsIn(stdout string) bool {
	isLCP := l.Version != "" && (l.Form == Script || l.Form == Module)
	return isLCP && strings.HasSuffix(stdout, "\n") && versionLine().MatchString(stdout)
}

func (s *Survey) runLauncher(ctx context.Context, h host.Host, l Launcher, until func(stdout string) bool, args ...string) proc.Result {
	timeout := importTimeout
	if l.Form == Online {
		timeout = downloadTimeout
	}
	h, dir := newIsolation(s).apply(l.env(LookingEnv(h, s.Dir)), l.needsProjectDir())
	command := proc.Command{Argv: slices.Concat(l.Argv, args), Env: h.Environ(), Dir: dir}
	return proc.Run(ctx, command, proc.Options{Timeout: timeout, MaxOutput: 64 << 10, Until: until})
}

// pythonBehind is the interpreter whose files a launcher's answers rest on. That is
// not known of a shim, a wrapper or a download, so their answers are never reused.
func (s *Survey) pythonBehind(ctx context.Context, l Launcher) (python *Python, known bool) {
	if l.Form != Script && l.Form != Module || l.Env.Shim || l.Form == Module && l.Argv[0] != l.Env.Python {
		return nil, false
	}
	python, failure := s.askPython(ctx, l.Env.Python)
	return python, failure == nil && python.Executable == l.Env.Python
}
