package probe

import (
	"context"
	"slices"
	"strconv"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
	"lcp-configure/probe/trust"
)

// ServerOptions are the arguments of "lcp serve-all".
type ServerOptions struct {
	CacheDir    string // empty means no manifest cache at all
	Registry    string
	Expose      []string
	Preload     []string
	ScanPython  string
	ScanTimeout float64
}

func (o ServerOptions) args() []string {
	args := []string{"serve-all"}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				args = append(args, flag, value)
			}
		}
	}
	add("--registry", o.Registry)
	add(flagExpose, o.Expose...)
	add(flagPreload, o.Preload...)
	add(flagScanPython, o.ScanPython)
	if o.ScanTimeout > 0 {
		add(flagScanTimeout, strconv.FormatFloat(o.ScanTimeout, 'f', -1, 64))
	}
	add("--cache-dir", o.CacheDir)
	if o.CacheDir == "" {
		args = append(args, "--no-cache")
	}
	return args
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
	// Withheld are the preloads that wait for approval.
	Withheld []trust.Hold

	host      host.Host
	dir       string
	isolation isolation
	// manifests is the cache folder that fits the packages, whether or not it is used.
	manifests string
}

// Command starts the server, out of reach of the project's files.
func (p Plan) Command() proc.Command { return p.command(serverEnv(p.host, p.dir)) }

// ProofCommand starts the same server so that it writes nothing and hides
// nothing: with no bytecode, no manifest cache and no registry.
func (p Plan) ProofCommand() proc.Command {
	p.Options.CacheDir, p.Options.Registry = "", ""
	return p.command(LookingEnv(p.host, p.dir))
}

func (p Plan) command(h host.Host) proc.Command {
	scanIsWrapper := p.ScanPython != nil && p.ScanPython.Executable != p.Scan.Python
	h, dir := p.isolation.apply(p.Launcher.env(h), p.Launcher.needsProjectDir() || scanIsWrapper)
	return proc.Command{Argv: slices.Concat(p.Launcher.Argv, p.Options.args()), Env: h.Environ(), Dir: dir}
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
func (p Plan) withoutScanFlags() (Plan, *Failure) {
	if !p.runsInScanEnv() {
		return p, &Failure{
			Kind: TooOld, Flag: flagScanPython, Path: p.Launcher.Argv[0],
			Summary: tooOldFor(flagScanPython) + ", so it would describe its own environment and not " + p.Scan.Python,
		}
	}
	p.Old, p.Options.ScanPython, p.Options.ScanTimeout = true, "", 0
	return p, nil
}

// PlanFor plans the start of one launcher, whose scan interpreter must run.
func (s *Survey) PlanFor(ctx context.Context, l Launcher) (Plan, *Failure) {
	plan := Plan{
		Launcher: l, Scan: s.ScanFor(l), host: s.Host, dir: s.Dir,
		Options: ServerOptions{Expose: s.Settings.Expose, ScanTimeout: s.Settings.ScanTimeout},
	}
	if len(s.Settings.Registries) > 0 {
		plan.Options.Registry = s.Settings.Registries[0]
	}
	if plan.Scan.Python != "" {
		python, failure := s.ProbeInterpreter(ctx, plan.Scan)
		if failure != nil && plan.Scan.Origin != FromServer {
			return plan, failure
		}
		if failure == nil {
			plan = plan.without(python.Unset)
			plan.ScanPython, plan.Scan.Env = python, s.envOf(plan.Scan.Env, python)
			plan.manifests = manifestDir(s.Host, python)
			plan.Options.CacheDir = plan.manifests
		}
	}
	// Over the scan interpreter, uv puts lcp's own dependencies ahead of the project's.
	if plan.Scan.Origin == FromConfig || l.Origin == FromDownload || !plan.runsInScanEnv() {
		plan.Options.ScanPython = plan.Scan.Python
	}
	plan.Options.Preload, plan.Withheld = s.preloads(ctx, plan.ScanPython)
	plan.isolation = newIsolation(s, plan.Options.Preload...)
	if plan.Options.ScanPython != "" || plan.Options.ScanTimeout > 0 {
		if lacks, _ := s.lacksScanFlags(l).Load(); lacks {
			return plan.withoutScanFlags()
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
