package probe

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
	"lcp-configure/probe/trust"
)

// ServerOptions are the arguments of "lcp serve-all".
type ServerOptions struct {
	config.Settings // with the scan interpreter's absolute path, and the preloads that may run
	// CacheDir is empty for no cache. lcp's own key knows neither the environment nor the files,
	// so only a folder that a supervisor fills for each lookup gives true answers.
	CacheDir string
}

func (o ServerOptions) args() []string {
	args := append([]string{"serve-all"}, o.ServerArgs()...)
	if o.CacheDir == "" {
		return append(args, "--no-cache")
	}
	return append(args, "--cache-dir", o.CacheDir)
}

// Plan is one way to start the server.
type Plan struct {
	Launcher Launcher
	Scan     Interpreter
	// ScanPython is the scan interpreter's own word; nil if it is the server's and unknown.
	ScanPython *Python
	Options    ServerOptions

	// Old says that the launcher has no scan flags, and runs in the scan environment without them.
	Old bool
	// Unset names the variables that Python only runs without.
	Unset []string
	// PendingPreloads are the preloads that wait for approval.
	PendingPreloads []trust.Pending

	Worktree Worktree
	// ReadOnly keeps Python from writing bytecode.
	ReadOnly bool

	survey    *Survey
	host      host.Host
	isolation isolation
}

// Survey is the one that the plan was made from.
func (p Plan) Survey() *Survey { return p.survey }

// Exposes reports whether the server may load a library of this import name.
func (p Plan) Exposes(name string) bool { return p.Options.Exposes(name) }

// Sources are the project's folders whose modules can be asked for by name.
func (p Plan) Sources() []string { return p.isolation.sources }

// HiddenFolders are the project's, which offer no module even where an editable install puts them on the search path.
func (p Plan) HiddenFolders() []string { return p.isolation.folders }

// Command starts the server, out of reach of the project's files.
func (p Plan) Command() proc.Command {
	h := p.Launcher.env(p.env())
	if p.Scan.NoUserSite && p.runsInScanEnv() { // elsewhere, lcp itself may be a --user install
		h = h.With("PYTHONNOUSERSITE", "1")
	}
	scanIsWrapper := p.ScanPython != nil && p.ScanPython.Executable != p.Scan.Python
	h, dir := p.isolation.apply(h, p.Launcher.needsProjectDir() || scanIsWrapper)
	return proc.Command{Argv: slices.Concat(p.Launcher.Argv, p.Options.args()), Env: h.Environ(), Dir: dir}
}

// ScanCommand runs a script in the scan interpreter as lcp would run its scan of a library.
func (p Plan) ScanCommand(script, library string) proc.Command {
	h, dir := p.isolation.apply(p.env(), false)
	return proc.Command{Argv: []string{p.ScanPython.Executable, "-B", "-c", script, library}, Env: h.Environ(), Dir: dir}
}

func (p Plan) env() host.Host {
	if p.ReadOnly {
		return LookingEnv(p.host, p.survey.Dir)
	}
	return serverEnv(p.host, p.survey.Dir)
}

// ProbeScanAgain asks the scan interpreter about itself, as it is now.
func (p Plan) ProbeScanAgain(ctx context.Context) (*Python, *Failure) {
	python, failure := runPython(ctx, p.host, p.survey.Dir, p.Scan.Python)
	return p.asUsed(python), failure
}

// asUsed gives the search path that the start-up hook leaves to a scan.
func (p Plan) asUsed(python *Python) *Python {
	if python == nil {
		return nil
	}
	used := *python
	used.SearchPath = nil
	for _, dir := range python.SearchPath {
		if !p.Scan.NoUserSite || dir != python.UserSite {
			used.SearchPath = append(used.SearchPath, p.Worktree.Move(dir))
		}
	}
	return &used
}

// without returns the plan with these variables unset.
func (p Plan) without(names []string) Plan {
	p.host, p.Unset = p.host.Without(names...), slices.Concat(p.Unset, names)
	return p
}

// runsInScanEnv reports whether the server would scan the right environment unasked.
func (p Plan) runsInScanEnv() bool {
	return p.Scan.Origin == FromServer || p.Launcher.Env.Python != "" && locate.SameEnv(p.Launcher.Env, p.Scan.Env)
}

// withoutScanFlags fits the plan to an old lcp, if that can be done without scanning the wrong environment.
func (p Plan) withoutScanFlags(ctx context.Context) (Plan, *Failure) {
	if !p.runsInScanEnv() {
		return p, &Failure{
			Kind: TooOld, Flag: flagScanPython, Path: p.Launcher.Argv[0],
			Summary: tooOldFor(flagScanPython) + ", so it would describe its own environment and not " + p.Scan.Python,
		}
	}
	if hidden := p.hiddenByOverlay(ctx); hidden != "" {
		return p, &Failure{
			Kind: TooOld, Flag: flagScanPython, Path: p.Launcher.Argv[0], Hides: hidden,
			Summary: tooOldFor(flagScanPython) + ", so it would describe " + hidden,
		}
	}
	p.Old, p.Options.ScanPython, p.Options.ScanTimeout = true, "", 0
	return p, nil
}

// PlanFor plans the start of one launcher, whose scan interpreter must run.
func (s *Survey) PlanFor(ctx context.Context, l Launcher) (Plan, *Failure) {
	plan := Plan{Launcher: l, Scan: s.ScanFor(l), Options: ServerOptions{Settings: s.Settings}, Worktree: s.worktree(), survey: s, host: s.Host}
	plan.Options.ScanPython = ""
	if plan.Scan.Python != "" {
		python, failure := s.ProbeInterpreter(ctx, plan.Scan)
		if failure != nil && plan.Scan.Origin != FromServer {
			return plan, failure
		}
		if failure == nil {
			plan = plan.without(python.Unset)
			plan.ScanPython, plan.Scan.Env = plan.asUsed(python), s.envOf(plan.Scan.Env, python)
		}
	}
	// Over the scan interpreter, uv puts lcp's own dependencies ahead of the project's.
	if plan.Scan.Origin == FromConfig || l.Origin == FromDownload || !plan.runsInScanEnv() {
		plan.Options.ScanPython = plan.Scan.Python
	}
	plan.Options.Preload, plan.PendingPreloads = s.preloads(ctx, plan.ScanPython)
	plan.isolation = newIsolation(s, plan.Options.Preload...)
	plan.isolation.noUserSite, plan.isolation.worktree = plan.Scan.NoUserSite, plan.Worktree
	if l.Form == Wrapper && plan.ScanPython != nil { // it may not pass --scan-python on
		plan.isolation.scanPrefix = plan.ScanPython.Prefix
	}
	if plan.Options.ScanPython != "" || plan.Options.ScanTimeout > 0 {
		if lacks, _ := s.lacksScanFlags(l).Load(); lacks {
			return plan.withoutScanFlags(ctx)
		}
	}
	return plan, nil
}

// Fingerprint changes with anything in the files that could change which server
// starts or what it says of itself. Making it runs nothing.
func (s *Survey) Fingerprint() string {
	var argvs [][]string
	var files, sites []string
	for _, l := range s.Launchers {
		argvs, files = append(argvs, l.Argv), append(files, l.programFiles()...)
		if l.Env.Python != "" {
			sites = append(sites, l.Env.SitePackages()...)
		}
	}
	slices.Sort(sites)
	if s.Scan != nil {
		files = append(files, s.Scan.Python)
	}
	// The site folders' own times would change with the __pycache__ that a first start leaves.
	installed := locate.InstalledStamp(slices.Compact(sites))
	return filecache.Hash(s.Dir, s.Settings, s.ConfigProblem(), s.ScanFault, argvs, filecache.Stamp(files...), installed, pythonVariables(s.Host))
}
