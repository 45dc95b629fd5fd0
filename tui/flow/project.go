package flow

import (
	"context"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/repair"
)

// projectState is one reading of the files, and the results of its probes. Each candidate
// is probed once, and every step reads the result from here.
type projectState struct {
	ctx         context.Context
	cancel      context.CancelFunc
	tasks       *runner
	survey      *probe.Survey
	subProjects []*probe.Survey

	launchers    map[string]probed // by launcherID
	interpreters map[string]probed // by path
	stages       map[doctor.Stage]doctor.Progress
	diagnosis    *diagnosis // nil until doctor has finished
}

func openProject(tasks *runner, options Options, tried []project.StepID) *projectState {
	p := &projectState{
		tasks: tasks, survey: project.Open(options.Host, options.Dir),
		launchers: map[string]probed{}, interpreters: map[string]probed{}, stages: map[doctor.Stage]doctor.Progress{},
	}
	for _, sub := range p.survey.Project.SubProjects {
		p.subProjects = append(p.subProjects, p.survey.Sub(sub.Dir))
	}
	p.ctx, p.cancel = context.WithCancel(tasks.ctx)
	tasks.start(p.ctx, diagnose(p.survey, options.Library, slices.Clone(tried)))
	return p
}

func (p *projectState) update(msg Msg) {
	switch msg := msg.(type) {
	case doctor.Progress:
		p.stages[msg.Stage] = msg
	case *diagnosis:
		p.diagnosis = msg
		p.probe(p.survey, nil, p.listedInterpreters())
	case probed:
		if msg.Role == probe.RoleLauncher {
			p.launchers[msg.id] = msg
		} else {
			p.interpreters[msg.id] = msg
		}
	}
}

// probe starts on those of the candidates that have no result yet.
func (p *projectState) probe(survey *probe.Survey, launchers []probe.Launcher, interpreters []probe.Interpreter) {
	needsProbe := func(results map[string]probed, id string) bool {
		// A program that waited for approval was not run, and a change may make it the person's own choice.
		if result, known := results[id]; known && (result.pending() == nil || survey == p.survey) {
			return false
		}
		results[id] = probed{}
		return true
	}
	launchers = filter(launchers, func(l probe.Launcher) bool { return needsProbe(p.launchers, launcherID(l)) })
	interpreters = filter(interpreters, func(i probe.Interpreter) bool { return needsProbe(p.interpreters, i.Python) })
	p.tasks.start(p.ctx, probeCandidates(survey, launchers, interpreters))
}

// surveyAfter has the launchers and interpreters that a change would leave. It discovers again only if they may differ.
func (p *projectState) surveyAfter(change *repair.Change) *probe.Survey {
	namesProgram := slices.ContainsFunc(change.Draft.Edits(), func(e config.Edit) bool { return e.Key.IsPath() })
	if len(change.Draft.Changes()) == 0 || !namesProgram && p.survey.ConfigProblem() == nil {
		return p.survey
	}
	return change.Survey()
}

// scan is the scan interpreter: doctor's once it has started the server, and until then what the files say.
func (p *projectState) scan() *probe.Interpreter {
	if d := p.diagnosis; d != nil && d.report.Outcome.Plan != nil && d.report.Outcome.Plan.Scan.Python != "" {
		return &d.report.Outcome.Plan.Scan
	}
	return p.survey.Scan
}

// listedInterpreters puts doctor's choice first. That may be the launcher's own, which the survey does not list.
func (p *projectState) listedInterpreters() []probe.Interpreter {
	scan := p.scan()
	if scan == p.survey.Scan {
		return p.survey.Interpreters
	}
	isOther := func(i probe.Interpreter) bool { return i.Python != scan.Python && !locate.SameEnv(i.Env, scan.Env) }
	return append([]probe.Interpreter{*scan}, filter(p.survey.Interpreters, isOther)...)
}

// isLaunched reports whether doctor chose a launcher, or what its probe found behind a shim.
func (p *projectState) isLaunched(l probe.Launcher) bool {
	if p.diagnosis == nil || p.diagnosis.report.Launcher == nil {
		return false
	}
	argv := p.diagnosis.report.Launcher.Argv
	return slices.Equal(argv, l.Argv) || slices.Equal(argv, p.launchers[launcherID(l)].Launcher.Argv)
}

// tiedEnvironments counts the environments that rank equally, unless the config names one.
func (p *projectState) tiedEnvironments() int {
	found := p.survey.Project
	if len(found.Rivals) == 0 || p.survey.Scan != nil && p.survey.Scan.Origin == probe.FromConfig {
		return 0
	}
	return len(found.Rivals) + 1
}

// defaultScope is the file to write unless the person picks the other.
func defaultScope(survey *probe.Survey, global bool) config.Scope {
	if global || !survey.Host.CanBeProject(survey.Dir) || !survey.Config.Active.InProject() && !survey.Project.IsPython {
		return config.ScopeGlobal
	}
	return config.ScopeProject
}

func launcherID(l probe.Launcher) string { return strings.Join(l.Argv, "\x00") }

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// unique keeps the first item with each ID.
func unique[T any](items []T, id func(T) string) []T {
	seen := map[string]bool{}
	return filter(items, func(item T) bool {
		isNew := !seen[id(item)]
		seen[id(item)] = true
		return isNew
	})
}
