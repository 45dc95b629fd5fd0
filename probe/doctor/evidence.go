package doctor

import (
	"cmp"
	"context"
	"strings"
	"time"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/install"
	"lcp-configure/probe/library"
	"lcp-configure/probe/proof"
	"lcp-configure/probe/resolver"
)

// Evidence is what one diagnosis has observed. Every finding is a function of it.
type Evidence struct {
	*probe.Survey
	options  Options
	progress progressFunc

	outcome     probe.Outcome
	launcher    *probe.Launcher // the one that started, or else that would
	passedOver  []probe.Attempt
	scan        *probe.Interpreter // nil if the project has none to give
	scanFailure *probe.Failure
	python      *probe.Python  // the scan interpreter's probe, if it passed
	inventory   *library.Index // the scan environment's, once asked for

	server *resolver.Session // nil if none started
	proof  *proof.Result
}

func newEvidence(survey *probe.Survey, options Options) *Evidence {
	return &Evidence{Survey: survey, options: options, progress: options.Progress}
}

// record stores the outcome of a launch.
func (e *Evidence) record(ctx context.Context, outcome probe.Outcome) {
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

// triedLaunchers is false if the launch was stopped first, and none was picked in its place.
func (e *Evidence) triedLaunchers() bool {
	stopped := e.outcome.ConfigProblem != nil || e.outcome.ScanFailure != nil
	return !stopped || e.launcher != nil || e.passedOver != nil
}

// installed is what the scan environment holds; nil if its interpreter did not answer.
func (e *Evidence) installed() *library.Index {
	if e.inventory == nil && e.python != nil {
		sources := e.SourceDirs()
		if plan := e.outcome.Plan; plan != nil {
			sources = plan.Sources()
		}
		e.inventory = library.Read(library.Python{Version: e.python.Version, SearchPath: e.python.SearchPath, Sources: sources})
	}
	return e.inventory
}

// find says what a name means, from files alone. The scan interpreter must have answered.
func (e *Evidence) find(name string) library.Library {
	return e.installed().Find(name, e.Settings.Exposes)
}

// scope is where the settings come from; empty with no config.
func (e *Evidence) scope() config.Scope {
	if e.Config.Active == nil {
		return ""
	}
	return e.Config.Active.Scope
}

func (e *Evidence) timeout() time.Duration { return cmp.Or(e.options.Timeout, proof.Timeout) }

func (e *Evidence) installer() install.Planner {
	return install.Planner{Survey: e.Survey, Scanned: e.scan, PassedOver: e.passedOver}
}

// show words a path or a command line for a message, from the project or the home folder.
func (e *Evidence) show(argv ...string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = e.Host.Shorten(e.Dir, word)
	}
	return strings.Join(words, " ")
}

// registry is the one that lcp would use; empty if there is none.
func (e *Evidence) registry() string {
	if len(e.Settings.Registries) == 0 || e.ConfigProblem() != nil {
		return ""
	}
	return e.Settings.Registries[0]
}
