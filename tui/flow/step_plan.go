package flow

import (
	"fmt"
	"slices"

	"lcp-configure/plugin/project"
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

var goBack = Row{Label: "Go back", Key: KeyNo, Choose: back{}}

// planStep shows steps with their commands, and asks once.
type planStep struct{ steps []project.Step }

func (p planStep) screen(*session) Screen {
	title, label := fmt.Sprintf("Run these %d steps?", len(p.steps)), "Run them"
	if len(p.steps) == 1 {
		title, label = "Run this step?", "Run it"
	}
	options := defaultFirst(Row{Label: label, Key: KeyYes, Choose: confirmRisks(p.steps, 0)})
	if len(p.variants()) > 0 {
		options = append(options, Row{Label: p.variantsLabel(), Choose: open{variantsStep{p}}})
	}
	return Screen{
		Phase: PhaseOverview, Title: title, Consent: true, RolesYield: true, Options: append(options, goBack),
		Sections: []Section{{Text: func(page render.Page) string { return page.Steps(p.steps) }}},
	}
}

func (p planStep) variantsLabel() string {
	hasVariants := func(kind project.StepKind) bool {
		return slices.ContainsFunc(p.steps, func(step project.Step) bool { return step.Kind == kind && len(step.Alternatives) > 0 })
	}
	switch installer, client := hasVariants(project.StepInstall), hasVariants(project.StepClient); {
	case installer && client:
		return "Choose another installer or client"
	case installer:
		return "Choose another installer"
	case client:
		return "Choose another client, or a plain connection"
	}
	return "Leave the client out"
}

// variants has a row for each way to replace or drop one step.
func (p planStep) variants() (rows []Row) {
	show := func(steps []project.Step) Msg { return sequence{back{}, back{}, open{planStep{steps: steps}}} }
	for i, step := range p.steps {
		current := step
		current.Alternatives = nil
		for n, other := range step.Alternatives {
			other.Alternatives = slices.Replace(slices.Clone(step.Alternatives), n, n+1, current)
			rows = append(rows, Row{Label: other.Label, Choose: show(slices.Replace(slices.Clone(p.steps), i, i+1, other))})
		}
		if step.Kind == project.StepClient && len(p.steps) > 1 {
			rows = append(rows, Row{Label: "Connect no client now", Choose: show(slices.Delete(slices.Clone(p.steps), i, i+1))})
		}
	}
	return rows
}

// variantsStep changes one step of a plan, and shows the plan again.
type variantsStep struct{ plan planStep }

func (v variantsStep) screen(*session) Screen {
	return Screen{Phase: PhaseOverview, Title: "What should be done instead?", Options: defaultFirst(append(v.plan.variants(), goBack)...)}
}

// confirmRisks asks about each step that has a risk, from the given one on, before any step runs.
func confirmRisks(steps []project.Step, from int) Msg {
	for i := from; i < len(steps); i++ {
		if steps[i].Risk != "" {
			return open{riskStep{steps: steps, index: i}}
		}
	}
	return restart{&runStep{steps: steps}}
}

// riskStep asks about one step that deletes or displaces something. Enter alone is no.
type riskStep struct {
	steps []project.Step
	index int
}

func (r riskStep) screen(*session) Screen {
	step := r.steps[r.index]
	return Screen{
		Phase: PhaseOverview, Title: step.Label + "?", Consent: true, RolesYield: true,
		Sections: []Section{
			paragraph(render.Mark(doctor.Warning)+" ", step.Risk),
			{Text: func(page render.Page) string { return page.Script("  ", step.Script) }},
		},
		Options: defaultFirst(
			Row{Label: "No, change nothing", Key: KeyNo, Choose: restart{overviewStep{}}},
			Row{Label: "Yes", Key: KeyYes, Choose: confirmRisks(r.steps, r.index+1)}),
	}
}

// installsStep lists the ways to install lcp.
type installsStep struct{ installs []project.Step }

func (i installsStep) screen(s *session) Screen {
	var options []Row
	for _, step := range i.installs {
		options = append(options, stepRow(s, step))
	}
	return Screen{Phase: PhaseLauncher, Title: "How should lcp be installed?", Options: defaultFirst(append(options, goBack)...)}
}
