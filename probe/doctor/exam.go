package doctor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// phase is when a check runs, which says what it may read of the exam.
type phase int

const (
	ofFile   phase = iota // the config alone; it runs nothing
	ofLaunch              // the outcome too; serve runs these, so they are quick
	inDepth               // doctor only: it may list packages, run Python and call the server
	aside                 // the survey and the options, while the server starts
)

var checks = map[phase][]func(context.Context, *exam) []Finding{}

// register adds a check. Each file registers its own, so a new check is a new file.
func register(when phase, check func(context.Context, *exam) []Finding) {
	checks[when] = append(checks[when], check)
}

// exam is what the checks of one diagnosis share.
type exam struct {
	*probe.Survey
	options Options

	outcome     probe.Outcome
	launcher    *probe.Launcher // the one that started, or else that would
	passedOver  []probe.Attempt
	scan        *probe.Interpreter // nil if the project has none to give
	scanFailure *probe.Failure
	python      *probe.Python // the scan interpreter's own word, if it gave one
	inventory   *inventory    // the scan environment's, once asked for

	server *server // nil if none started
	proof  *Proof
}

func (e *exam) run(ctx context.Context, phases ...phase) (found []Finding) {
	for _, when := range phases {
		for _, check := range checks[when] {
			if ctx.Err() == nil {
				found = append(found, check(ctx, e)...)
			}
		}
	}
	return found
}

// learn takes in how a launch went.
func (e *exam) learn(ctx context.Context, outcome probe.Outcome) {
	e.outcome, e.passedOver = outcome, outcome.PassedOver
	e.scan, e.scanFailure = e.Scan, outcome.ScanFailure
	switch plan := outcome.Plan; {
	case plan != nil:
		e.launcher, e.scan, e.python = &plan.Launcher, &plan.Scan, plan.ScanPython
	case outcome.ConfigProblem != nil:
		e.scan = nil // the broken file may name another
	case e.scanFailure != nil:
	case e.scan != nil:
		e.python, e.scanFailure = e.ProbeInterpreter(ctx, *e.scan)
	default: // a launcher also fails when the interpreter that goes with it does
		for _, attempt := range e.passedOver {
			if scan := e.ScanFor(attempt.Launcher); scan.Origin == probe.FromPath && scan.Python == attempt.Failure.Path {
				e.scan, e.scanFailure = &scan, attempt.Failure
			}
		}
	}
}

// launch makes the engine's choice, with the proof's server as the probe.
func (e *exam) launch(ctx context.Context) {
	if !e.done(StageConfig, e.ConfigProblem() == nil, "") {
		e.learn(ctx, probe.Outcome{ConfigProblem: e.ConfigProblem()})
		e.pick(ctx)
		return
	}
	e.begin(StageScan, "")
	options := e.launchOptions()
	options.Report = func(event probe.Event) {
		if event.State == probe.Probing {
			e.done(StageScan, true, "")
			e.begin(StageHandshake, e.show(event.Launcher.Label()...))
		}
	}
	server, outcome := probe.Launch(ctx, e.Survey, options, e.start)
	e.learn(ctx, outcome)
	if !e.done(StageScan, e.scanFailure == nil, "") && outcome.ScanFailure != nil {
		e.pick(ctx)
	} else if e.done(StageHandshake, outcome.Plan != nil, "") {
		e.server = server
		if e.launcher.Version == "" { // uv's cache keeps its files to itself
			*e.launcher, _ = e.ProbeLauncher(ctx, *e.launcher)
		}
	}
}

// pick finds the launcher that would start once the config or the scan interpreter is mended.
func (e *exam) pick(ctx context.Context) {
	e.launcher, e.passedOver = e.Pick(ctx, e.launchOptions())
}

func (e *exam) launchOptions() probe.LaunchOptions {
	return probe.LaunchOptions{Patience: e.options.Patience, Timeout: e.options.Timeout}
}

// triedLaunchers is false if the launch was stopped first, and none was picked in its place.
func (e *exam) triedLaunchers() bool {
	stopped := e.outcome.ConfigProblem != nil || e.outcome.ScanFailure != nil
	return !stopped || e.launcher != nil || e.passedOver != nil
}

// installed is what the scan environment holds; nil if its interpreter did not answer.
func (e *exam) installed() *inventory {
	if e.inventory == nil && e.python != nil {
		e.inventory = newInventory(e.python, e.projectDirs())
	}
	return e.inventory
}

func (e *exam) packages() []locate.Package {
	if e.python == nil {
		return nil
	}
	return e.installed().packages
}

// projectDirs are where the project's own modules may lie.
func (e *exam) projectDirs() []string {
	if !e.Host.CanBeProject(e.Dir) {
		return nil
	}
	dirs := []string{e.Dir}
	if root := e.Project.Root; root != "" {
		dirs = append(dirs, root, filepath.Join(root, "src"))
	}
	return dirs
}

// scope is where the settings come from; empty with no config.
func (e *exam) scope() config.Scope {
	if e.Config.Active == nil {
		return ""
	}
	return e.Config.Active.Scope
}

// resolved gives a file's setting in the form that a flag takes.
func (e *exam) resolved(file *config.File, key config.Key) []string {
	values := file.Settings.Values(key)
	if key.IsPath() && len(values) > 0 {
		return []string{file.Resolve(values[0])}
	}
	return values
}

func (e *exam) exposes(name string) bool { return allows(e.Settings.Expose, name) }

func allows(expose []string, name string) bool {
	return len(expose) == 0 || slices.Contains(expose, name)
}

func keep[T any](values []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !wanted(value) })
}

func (e *exam) isProjects(env locate.Env) bool {
	same := func(other locate.Env) bool { return locate.SameEnv(env, other) }
	return slices.ContainsFunc(e.Project.Envs, same) || e.Project.Own != nil && same(*e.Project.Own)
}

func (e *exam) timeout() time.Duration { return cmp.Or(e.options.Timeout, proofTimeout) }
