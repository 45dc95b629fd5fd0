package flow

import (
	"context"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/trust"
)

// look is one reading of the files, and all that has been learnt since.
type look struct {
	ctx    context.Context
	cancel context.CancelFunc
	survey *probe.Survey

	listed       []probe.Interpreter   // on the first screen
	launchers    map[string]*candidate // by command line
	interpreters map[string]*candidate // by path
	stages       map[doctor.Stage]doctor.Progress

	// These arrive together.
	report       *doctor.Report
	passedOver   map[string]candidate // the launchers that doctor could not start
	holds        []trust.Hold
	installs     []doctor.Install
	followUps    []FollowUp
	trustCommand string
	safeRepairs  string
	toRebuild    config.Scope
}

// candidate is what a probe has shown so far.
type candidate struct {
	probe.Event
	packages []locate.Package
	finding  *doctor.Finding // the cause of its failure
}

func (w *Wizard) lookAgain() {
	if w.look != nil {
		w.look.cancel()
	}
	l := &look{survey: w.options.Look(w.options.Dir), stages: map[doctor.Stage]doctor.Progress{}}
	l.listed = l.survey.Interpreters
	l.launchers, l.interpreters = map[string]*candidate{}, map[string]*candidate{}
	l.ctx, l.cancel = context.WithCancel(w.jobs.ctx)
	w.look = l
	w.diagnose(l)
}

func (w *Wizard) diagnose(l *look) {
	options := w.options
	progress := func(p doctor.Progress) { w.jobs.post(l.ctx, func() { l.stages[p.Stage] = p }) }
	w.jobs.start(l.ctx, func(ctx context.Context) func() {
		report := doctor.Run(ctx, l.survey, doctor.Options{Library: options.Library, Checks: options.Checks, Progress: progress})
		holds, installs := l.survey.Holds(ctx), doctor.Installs(l.survey, report.Outcome)
		passedOver := map[string]candidate{}
		for _, attempt := range report.Outcome.PassedOver {
			passedOver[launcherID(attempt.Launcher)] = failedLauncher(ctx, l.survey, attempt)
		}
		var followUps []FollowUp
		if options.FollowUps != nil {
			followUps = options.FollowUps(ctx, options.Dir)
		}
		listed, trustCommand := scannedFirst(l.survey.Interpreters, report.Outcome.Plan), doctor.Command(l.survey, "trust")
		toRebuild, safeRepairs := scopeToRebuild(l.survey), safeRepairs(l.survey)
		return func() {
			l.report, l.passedOver, l.holds, l.installs, l.followUps = &report, passedOver, holds, installs, followUps
			l.listed, l.trustCommand, l.toRebuild, l.safeRepairs = listed, trustCommand, toRebuild, safeRepairs
			w.probe(l.survey, nil, listed)
			w.openOnLibrary(report)
		}
	})
}

// scannedFirst puts the scan interpreter at the head. With no environment in the
// project that is the launcher's own, which is in no list.
func scannedFirst(interpreters []probe.Interpreter, plan *probe.Plan) []probe.Interpreter {
	if plan == nil || plan.Scan.Python == "" {
		return interpreters
	}
	same := func(i probe.Interpreter) bool {
		return i.Python == plan.Scan.Python || locate.SameEnv(i.Env, plan.Scan.Env)
	}
	return append([]probe.Interpreter{plan.Scan}, slices.DeleteFunc(slices.Clone(interpreters), same)...)
}

func failedLauncher(ctx context.Context, survey *probe.Survey, attempt probe.Attempt) candidate {
	c := candidate{Event: probe.Event{State: probe.Failed, Launcher: attempt.Launcher, Failure: attempt.Failure}}
	if !isOrdinary(attempt) {
		c.finding = new(doctor.ExplainLauncher(ctx, survey, attempt))
	}
	return c
}

// isOrdinary holds for the failures that any sound set-up has.
func isOrdinary(attempt probe.Attempt) bool {
	l, kind := attempt.Launcher, attempt.Failure.Kind
	return kind == probe.NotFetched || kind == probe.NotCached || kind == probe.NotInstalled && l.Form == probe.Module && l.Origin != probe.FromConfig
}

func launcherID(l probe.Launcher) string { return strings.Join(l.Argv, "\x00") }

// probe tries those of the candidates that this look has not tried yet.
func (w *Wizard) probe(survey *probe.Survey, launchers []probe.Launcher, interpreters []probe.Interpreter) {
	l, fresh := w.look, *survey
	fresh.Launchers = enrol(l.launchers, launchers, launcherID)
	fresh.Interpreters = enrol(l.interpreters, interpreters, func(i probe.Interpreter) string { return i.Python })
	report := func(event probe.Event) {
		news := candidate{Event: event}
		if event.Python != nil {
			news.packages = event.Python.Packages()
		}
		if event.Role == probe.RoleLauncher {
			if event.Failure != nil {
				news = failedLauncher(l.ctx, survey, probe.Attempt{Launcher: event.Launcher, Failure: event.Failure})
			}
			w.jobs.post(l.ctx, func() { *l.launchers[launcherID(fresh.Launchers[event.Index])] = news })
			return
		}
		interpreter := fresh.Interpreters[event.Index]
		if event.Failure != nil {
			news.finding = new(doctor.ExplainInterpreter(l.ctx, survey, interpreter, event.Failure))
		}
		w.jobs.post(l.ctx, func() { *l.interpreters[interpreter.Python] = news })
	}
	w.jobs.spawn(func() { fresh.ProbeAll(l.ctx, report) })
}

// enrol adds the items that are not known yet, and returns them.
func enrol[T any](known map[string]*candidate, items []T, id func(T) string) (added []T) {
	for _, item := range items {
		if known[id(item)] == nil {
			known[id(item)] = &candidate{}
			added = append(added, item)
		}
	}
	return added
}

// reprobe forgets what the probes showed, and asks the same question again.
func (w *Wizard) reprobe() {
	w.lookAgain()
	w.enter()
}

// problems are the findings that call for action, errors first.
func problems(report doctor.Report) []doctor.Finding {
	var found []doctor.Finding
	for _, severity := range []doctor.Severity{doctor.Error, doctor.Warning} {
		for _, finding := range report.Findings {
			if finding.Severity == severity {
				found = append(found, finding)
			}
		}
	}
	return found
}
