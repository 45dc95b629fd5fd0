package flow

import (
	"errors"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/project"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
	"lcp-configure/tui/render"
)

func newReviewStep(change *repair.Change) step {
	if problem := change.Draft.File().Fatal(); problem != nil {
		return fatalProblemStep{problem}
	}
	if len(change.Draft.Changes()) == 0 {
		return nothingToSaveStep{}
	}
	return &diffStep{change: change}
}

// diffStep shows the change, and offers to save it once the programs that it names have passed their probes.
type diffStep struct {
	change *repair.Change
	path   string
	diff   Section
	result *checked
}

func (d *diffStep) start(*session) Msg {
	changes := d.change.Draft.Changes()
	// A diff shows plain settings well, but not a reason, a new name or a new encoding.
	notes := filter(d.change.Draft.Edits(), func(e config.Edit) bool { return e.Kind != config.EditSet && e.Kind != config.EditUnset })
	d.path = d.change.Draft.Path()
	d.diff.Text = func(p render.Page) string { return strings.TrimPrefix(p.Edits(notes)+"\n", "\n") + p.Diff(changes) }
	return checkChange(d.change)
}

func (d *diffStep) update(_ *session, msg Msg) Msg {
	if result, isChecked := msg.(checked); isChecked {
		d.result = &result
	}
	return nil
}

func (d *diffStep) screen(s *session) Screen {
	screen := Screen{Phase: PhaseSave, Title: "Save these changes to " + s.path(d.path) + "?", Consent: true, Sections: []Section{d.diff}}
	if d.result == nil {
		screen.Busy = "Checking the change"
		return screen
	}
	if len(d.result.warnings) > 0 {
		screen.Sections = append(screen.Sections, findings(d.result.warnings...))
	}
	save := Row{Label: "Save and prove", Key: KeyYes, Note: "lcp-configure undo takes it back", Choose: open{&saveStep{change: d.change}}}
	screen.Options = defaultFirst(save, goBack)
	for _, refusal := range d.result.refusals {
		screen.Sections, screen.Options = append(screen.Sections, errorText(refusal)), defaultFirst(goBack)
	}
	return screen
}

// saveStep writes the change, and says why if that fails.
type saveStep struct {
	change *repair.Change
	err    error
}

func (v *saveStep) start(*session) Msg { return saveChange(v.change) }

func (v *saveStep) update(s *session, msg Msg) Msg {
	result, isFinished := msg.(finished)
	if isFinished && s.form.remedy != nil {
		s.tried = append(s.tried, project.Step{Fix: *s.form.remedy}.ID())
	}
	switch {
	case !isFinished:
		return nil
	case result.err == nil:
		return sequence{reload{}, showProof}
	}
	v.err = result.err
	return reload{}
}

func (v *saveStep) screen(*session) Screen {
	if v.err == nil {
		return Screen{Phase: PhaseSave, Busy: "Saving", noBack: true}
	}
	title, again := "The change could not be saved", "Try again"
	if errors.Is(v.err, safefile.ErrChanged) {
		title, again = "Something else changed the file meanwhile", "Put my answers to the new contents"
	}
	return Screen{
		Phase: PhaseSave, Title: title, Sections: []Section{errorText(v.err)},
		Options: defaultFirst(Row{Label: again, Note: "shows the diff", Choose: back{}}, startOverRow),
	}
}

// nothingToSaveStep leads to the diagnosis that was already made, since no file has changed.
type nothingToSaveStep struct{}

func (nothingToSaveStep) screen(*session) Screen {
	return Screen{
		Phase: PhaseSave, Title: "Nothing to save",
		Sections: []Section{hint("These answers are what lcp does already, so no file changes.")},
		Options:  defaultFirst(Row{Label: "Prove it with a real connection", Choose: showProof}, goBack),
	}
}

// fatalProblemStep stands in for the diff of a change that would still stop the server, which is never saved.
type fatalProblemStep struct{ problem *config.Problem }

func (f fatalProblemStep) screen(s *session) Screen {
	var options []Row
	if q := questionFor(doctor.Finding{Key: f.problem.Key}); q != noQuestion {
		single := s.form
		single.single = true
		options = append(options, Row{Label: questionLabels[q], Choose: sequence{single, q}})
	}
	if name := f.problem.Name; name != "" { // never "expose", which lostExposeStep has asked about
		without := s.form
		without.removed = append(slices.Clip(without.removed), config.Key(name))
		options = append(options, Row{Label: "Remove " + name, Choose: sequence{without, reopen{}}})
	}
	return Screen{
		Phase: PhaseSave, Title: "One more thing must be settled first",
		Sections: []Section{errorText(f.problem)}, Options: defaultFirst(append(options, startOverRow)...),
	}
}
