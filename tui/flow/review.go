package flow

import (
	"context"
	"errors"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/doctor/repair"
	"lcp-configure/tui/render"
)

// review shows the diff, and offers to save once the programs that it names have passed their probes.
func (w *Wizard) review(change *repair.Change) func() Screen {
	changes, edits := change.Draft.Changes(), change.Draft.Edits()
	screen := Screen{Step: StepSave, Title: "Save these changes to " + w.path(change.Draft.Path()) + "?", Consent: true}
	back := Row{Label: "Go back", Key: KeyNo, Choose: w.back}
	if problem := change.Draft.File().Fatal(); problem != nil {
		return w.stillBroken(problem)
	}
	if len(changes) == 0 {
		return still(Screen{Step: StepSave, Title: "Nothing to save", Sections: []Section{
			explain("These answers are what lcp does already, so no file changes."),
			choices(Row{Label: "Prove it with a real connection", Default: true, Choose: w.prove}, back),
		}})
	}
	// The diff cannot show why, nor a new name or encoding; plain settings speak for themselves.
	notes := slices.DeleteFunc(edits, func(e config.Edit) bool { return e.Kind == config.EditSet || e.Kind == config.EditUnset })
	diff := func(p render.Page) string { return strings.TrimPrefix(p.Edits(notes)+"\n", "\n") + p.Diff(changes) }
	screen.Busy, screen.Sections = "Checking the change", []Section{{Text: diff}}
	w.jobs.start(w.visit, func(ctx context.Context) func() {
		refusals, warnings := change.Vet(ctx), change.Warnings(ctx)
		return func() {
			screen.Busy = ""
			if len(warnings) > 0 {
				screen.Sections = append(screen.Sections, findings(warnings...))
			}
			rows := []Row{{Label: "Save and prove", Key: KeyYes, Note: "lcp-configure undo takes it back", Choose: func() { w.save(change) }}, back}
			for _, refusal := range refusals {
				screen.Sections = append(screen.Sections, trouble(refusal))
				rows = []Row{back}
			}
			screen.Sections = append(screen.Sections, choices(first(rows)...))
		}
	})
	return func() Screen { return screen }
}

// stillBroken is the end of a change that leaves a fatal problem, which is never saved.
func (w *Wizard) stillBroken(problem *config.Problem) func() Screen {
	var rows []Row
	if q, found := questionFor(doctor.Finding{Key: problem.Key}); found {
		rows = append(rows, Row{Label: q.invitation(), Choose: func() {
			w.plan.short = true
			w.ask(q)
		}})
	}
	if problem.Name != "" { // never "expose", which has been asked about
		rows = append(rows, Row{Label: "Remove " + problem.Name, Choose: func() {
			w.plan.dropped = append(w.plan.dropped, config.Key(problem.Name))
			w.enter()
		}})
	}
	return still(Screen{Step: StepSave, Title: "One more thing must be settled first", Sections: []Section{
		trouble(problem),
		choices(first(append(rows, Row{Label: "Start over", Choose: w.forget}))...),
	}})
}

// save writes the change. There is no way back while it does.
func (w *Wizard) save(change *repair.Change) {
	trail, edits := w.trail, change.Draft.Edits()
	w.restart(fixed(Screen{Step: StepSave, Busy: "Saving"}))
	w.jobs.start(w.visit, func(ctx context.Context) func() {
		err := change.Save(ctx)
		if err == nil { // the summary tells of it even if the wizard is being cancelled
			w.jobs.post(context.WithoutCancel(ctx), func() { w.result.saved = append(w.result.saved, saved{change.Draft.Path(), edits}) })
			return w.prove
		}
		return func() {
			w.trail = trail
			w.replace(w.notSaved(err))
		}
	})
}

func (w *Wizard) notSaved(err error) page {
	title, again := "The change could not be saved", "Try again"
	if errors.Is(err, safefile.ErrChanged) {
		title, again = "Something else changed the file meanwhile", "Put my answers to the new contents"
	}
	return func() func() Screen {
		w.lookAgain()
		return still(Screen{Step: StepSave, Title: title, Sections: []Section{
			trouble(err),
			choices(
				Row{Label: again, Note: "shows the diff", Default: true, Choose: func() { w.replace(w.pageFor(review)) }},
				Row{Label: "Start over", Choose: w.forget}),
		}})
	}
}
