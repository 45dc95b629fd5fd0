package project

import (
	"cmp"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/install"
	"lcp-configure/probe/repair"
)

// Plan is what lies between a folder and a working agent. The wizard and --non-interactive both run its steps.
// It never approves a program, pins a general Python or installs lcp into the project's environment.
type Plan struct {
	Steps []Step
	// Problems are the report's errors and then its warnings.
	Problems []Problem
	// Clients are the ways to connect an agent. The first is among the steps, unless the person switched lcp off
	// or it would displace something. There is none while lcp would stay broken.
	Clients []Step
}

// Problem is a finding, and what can be done about it.
type Problem struct {
	doctor.Finding
	// Planned says that the plan's steps should end it.
	Planned bool
	// Choices are the fixes that the plan leaves to the person.
	Choices []Step
	// PinsGeneralPython says that its remedy is never to be recommended.
	PinsGeneralPython bool
	// MissingProgram is one that its fix needs, and that is not installed.
	MissingProgram string
}

// planner builds a Plan.
type planner struct {
	Plan
	survey *probe.Survey
	report doctor.Report
	tried  []StepID
}

// NewPlan works the plan out from a diagnosis and from files, and runs nothing. It leaves out the steps that were tried.
func NewPlan(survey *probe.Survey, report doctor.Report, tried []StepID) Plan {
	p := planner{survey: survey, report: report, tried: tried}
	for _, finding := range report.Findings {
		if finding.Severity != doctor.Info {
			p.Problems = append(p.Problems, Problem{Finding: finding})
		}
	}
	slices.SortStableFunc(p.Problems, func(a, b Problem) int { return cmp.Compare(a.Severity, b.Severity) }) // "error" < "warning"
	repaired := p.planConfig()
	p.planScripts()
	p.planHiddenFault(repaired)
	p.planInstall()
	p.planClient()
	slices.SortStableFunc(p.Steps, func(a, b Step) int { return cmp.Compare(a.Kind, b.Kind) })
	return p.Plan
}

// Recommended reports whether to lead with the plan: it has steps, and they address the first error.
func (p Plan) Recommended() bool {
	return len(p.Steps) > 0 && (len(p.Problems) == 0 || p.Problems[0].Planned || p.Problems[0].Severity != doctor.Error)
}

// StepsOf lists the steps of one kind.
func (p Plan) StepsOf(kind StepKind) []Step {
	return slices.DeleteFunc(slices.Clone(p.Steps), func(step Step) bool { return step.Kind != kind })
}

// add plans a step once, and reports whether the plan has it.
func (p *planner) add(step Step) bool {
	id := step.ID()
	if slices.Contains(p.tried, id) {
		return false
	}
	if !slices.ContainsFunc(p.Steps, func(other Step) bool { return other.ID() == id }) {
		p.Steps = append(p.Steps, step)
	}
	return true
}

// planConfig joins the remedies into one edit, and returns the project as that would leave it.
func (p *planner) planConfig() *probe.Survey {
	var all doctor.Remedy
	var joined []*Problem
	for i := range p.Problems {
		problem := &p.Problems[i]
		remedy, editsConfig := problem.Fix.(doctor.Remedy)
		problem.PinsGeneralPython = pinsGeneralPython(p.survey, remedy)
		if !editsConfig || mayBeDeliberate(problem.Finding) || problem.PinsGeneralPython {
			continue
		}
		if len(joined) == 0 {
			all.Global = remedy.Global
		}
		if both, ok := repair.Join(all, remedy); ok {
			all, joined = both, append(joined, problem)
		}
	}
	if len(joined) == 0 {
		return p.survey
	}
	step, ok := configStep(p.survey, all)
	if !ok || !p.add(step) {
		return p.survey
	}
	for _, problem := range joined {
		problem.Planned = true
	}
	return step.Change.Survey()
}

// mayBeDeliberate is true of a warning whose remedy drops a library, a registry or a key of the person's own.
func mayBeDeliberate(f doctor.Finding) bool {
	return f.Severity != doctor.Error && (f.Topic >= doctor.TopicLibraries || f.Code == doctor.Code(config.CodeUnknownKey))
}

// pinsGeneralPython is true of a remedy that names an environment to scan which neither the project nor the person chose.
func pinsGeneralPython(survey *probe.Survey, remedy doctor.Remedy) bool {
	return slices.ContainsFunc(remedy.Set, func(setting doctor.Setting) bool {
		if setting.Key != config.KeyScanPython || len(setting.Values) == 0 {
			return false
		}
		return slices.ContainsFunc(survey.Interpreters, func(i probe.Interpreter) bool {
			return i.Python == setting.Values[0] && i.Origin != probe.FromConfig && !survey.Project.Owns(i.Env)
		})
	})
}

// planScripts plans each error's script, and the warnings' syncs.
func (p *planner) planScripts() {
	for i := range p.Problems {
		problem := &p.Problems[i]
		fix, isScript := problem.Fix.(doctor.RunScript)
		if !isScript || fix.Manual {
			continue
		}
		problem.MissingProgram = install.MissingProgram(p.survey.Host, fix.Script)
		if problem.MissingProgram != "" {
			continue
		}
		step := scriptStep(p.survey, problem.Topic, fix)
		if problem.Severity == doctor.Error || step.Kind == StepEnvironment && step.Risk == "" {
			problem.Planned = p.add(step)
		}
		if !problem.Planned {
			problem.Choices = []Step{step}
		}
	}
}

// planHiddenFault covers a missing or broken environment that doctor has not reached, as behind a broken config.
func (p *planner) planHiddenFault(repaired *probe.Survey) {
	if repaired.ConfigProblem() != nil || repaired.ScanFault == nil {
		return
	}
	fix, isScript := doctor.RepairEnvironment(repaired.ScanFault, nil).(doctor.RunScript)
	if isScript && !fix.Manual && install.MissingProgram(p.survey.Host, fix.Script) == "" {
		p.add(scriptStep(p.survey, doctor.TopicScan, fix))
	}
}

// planInstall plans one install for all the errors that call for one, since one working launcher is enough.
func (p *planner) planInstall() {
	var ways []Step
	var waiting []*Problem
	for i := range p.Problems {
		problem := &p.Problems[i]
		fix, installs := problem.Fix.(doctor.Install)
		switch {
		case installs && problem.Severity == doctor.Error:
			ways, waiting = append(ways, installStep(p.survey, fix.Plan)), append(waiting, problem)
		case installs:
			problem.Choices = []Step{installStep(p.survey, fix.Plan)}
		}
	}
	if len(ways) == 0 {
		return
	}
	if p.report.Launcher == nil { // another install would not displace a launcher that starts
		ways = append(ways, InstallSteps(p.survey, p.report)...)
	}
	ways = distinct(ways)
	best := slices.IndexFunc(ways, func(way Step) bool { return !way.InstallsIntoProject() && !slices.Contains(p.tried, way.ID()) })
	if best < 0 {
		for _, problem := range waiting {
			problem.Choices = ways
		}
		return
	}
	step := withAlternatives(ways, best)
	if len(p.StepsOf(StepEnvironment)) > 0 {
		step = unlessProvided(step, p.survey)
	}
	p.add(step)
	for _, problem := range waiting {
		problem.Planned = true
	}
}

// planClient connects an agent, unless that would be to a server that stays broken.
func (p *planner) planClient() {
	ways, wanted := clientSteps(p.survey, p.Problems)
	staysBroken := slices.ContainsFunc(p.Problems, func(problem Problem) bool {
		return problem.Severity == doctor.Error && !problem.Planned && problem.Topic != doctor.TopicClient
	})
	if staysBroken || len(ways) == 0 {
		return
	}
	p.Clients = ways
	planned := wanted && p.add(withAlternatives(ways, 0))
	for i := range p.Problems {
		if problem := &p.Problems[i]; callsForPlugin(*problem) && ways[0].Label == pluginLabel(p.survey) {
			problem.Planned = planned
		}
	}
}

func withAlternatives(ways []Step, chosen int) Step {
	step := ways[chosen]
	step.Alternatives = slices.Delete(slices.Clone(ways), chosen, chosen+1)
	return step
}

func distinct(steps []Step) (kept []Step) {
	for _, step := range steps {
		if !slices.ContainsFunc(kept, func(other Step) bool { return other.ID() == step.ID() }) {
			kept = append(kept, step)
		}
	}
	return kept
}
