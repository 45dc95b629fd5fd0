package flow

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor/repair"
	"lcp-configure/tui/render"
)

// typedProgram takes the path of a launcher or a scan interpreter, and accepts
// it once it has passed its probe.
type typedProgram struct {
	*Wizard
	question  question
	screen    Screen
	about     string
	keys      []config.Key // those that the answer may set
	answerFor func(path string) edit

	failure *probe.Failure
	stop    context.CancelFunc // ends the probe of the path before
}

func (w *Wizard) typeLauncher() {
	(&typedProgram{
		Wizard: w, question: askLauncher, screen: Screen{Step: StepLauncher, Title: "Where is lcp?"},
		about: "Give an lcp program, or a Python that has lcp.", keys: []config.Key{config.KeyCommand, config.KeyPython},
		answerFor: func(path string) edit { return useLauncher(config.KeyCommand, path) },
	}).show()
}

func (w *Wizard) typeInterpreter() {
	(&typedProgram{
		Wizard: w, question: askScan, screen: Screen{Step: StepScan, Title: "Where is the Python?"},
		about: "Give an interpreter, or its environment's folder.", keys: []config.Key{config.KeyScanPython},
		answerFor: func(path string) edit {
			return func(change *repair.Change) error { return change.Set(config.KeyScanPython, path) }
		},
	}).show()
}

func (t *typedProgram) show() {
	t.stop, t.screen.Field = func() {}, &Field{Placeholder: "path", Complete: t.completer(false), Submit: t.submit}
	t.open(func() func() Screen { return t.draw })
}

func (t *typedProgram) draw() Screen {
	screen := t.screen
	screen.Sections = []Section{explain(t.about + " It is probed first.")}
	if failure := t.failure; failure != nil && failure.Run != nil {
		screen.Sections = append(screen.Sections, Section{Below: true, Text: func(p render.Page) string { return ran(p, failure) }})
	}
	return screen
}

func (t *typedProgram) submit(text string) {
	t.stop()
	t.failure, t.screen.Busy, t.screen.Field.Value, t.refusal = nil, "", text, ""
	path := unquoted(text)
	if path == "" {
		t.refusal = "Type a path, or go back."
		return
	}
	answer := t.answerFor(path)
	change, err := t.draft(t.question)
	if err == nil {
		err = answer(change)
	}
	if err != nil {
		t.refusal = err.Error()
		return
	}
	ctx, stop := context.WithCancel(t.visit)
	t.stop, t.screen.Busy = stop, "Probing"
	t.jobs.start(ctx, func(ctx context.Context) func() {
		refusals := slices.DeleteFunc(change.Vet(ctx), func(r repair.Refusal) bool { return !slices.Contains(t.keys, r.Key) })
		return func() { t.probed(answer, refusals) }
	})
}

func (t *typedProgram) probed(answer edit, refusals []repair.Refusal) {
	switch t.screen.Busy = ""; {
	case len(refusals) == 0:
		t.skip() // Back leads to the list, which now has it
		t.answer(t.question, answer)
	case refusals[0].Failure.Hold != nil:
		t.open(t.approve(t.screen.Step, *refusals[0].Failure.Hold))
	default:
		t.failure, t.refusal = refusals[0].Failure, t.path(refusals[0].Path)+" cannot be used: "+refusals[0].Failure.Summary
	}
}
