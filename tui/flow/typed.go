package flow

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor/repair"
	"lcp-configure/tui/render"
)

// typeProgram takes the path of a launcher or a scan interpreter, and accepts it once it has passed its probe.
func (w *Wizard) typeProgram(q question) page {
	return func() func() Screen {
		screen := Screen{Step: StepLauncher, Title: "Where is lcp?"}
		about, keys := "Give an lcp program, or a Python that has lcp installed.", []config.Key{config.KeyCommand, config.KeyPython}
		answerFor := func(path string) edit { return useLauncher(config.KeyCommand, path) }
		if q == askScan {
			screen = Screen{Step: StepScan, Title: "Where is the Python?"}
			about, keys = "Give an interpreter, or the folder of its environment.", []config.Key{config.KeyScanPython}
			answerFor = func(path string) edit {
				return func(change *repair.Change) error { return change.Set(config.KeyScanPython, path) }
			}
		}
		var failure *probe.Failure
		stop := func() {}
		screen.Field = &Field{Placeholder: "path", Complete: w.completer(false), Submit: func(text string) {
			stop()
			failure, screen.Busy, w.refusal = nil, "", ""
			answer := answerFor(unquoted(text))
			change, err := w.draft(q)
			if err == nil {
				err = answer(change)
			}
			switch {
			case unquoted(text) == "":
				w.refusal = "Type a path, or go back."
				return
			case err != nil:
				w.refusal = err.Error()
				return
			}
			var ctx context.Context
			ctx, stop = context.WithCancel(w.visit)
			screen.Busy = "Probing"
			w.jobs.start(ctx, func(ctx context.Context) func() {
				refusals := slices.DeleteFunc(change.Vet(ctx), func(r repair.Refusal) bool { return !slices.Contains(keys, r.Key) })
				return func() {
					if screen.Busy = ""; len(refusals) > 0 {
						failure, w.refusal = refusals[0].Failure, refusals[0].Error()
						return
					}
					w.trail = w.trail[:len(w.trail)-1] // Back leads to the list, which now has it
					w.answer(q, answer)
				}
			})
		}}
		return func() Screen {
			screen.Sections = []Section{explain(about + " It is probed before it is accepted.")}
			if failure != nil && failure.Run != nil {
				screen.Sections = append(screen.Sections, Section{Text: func(p render.Page) string { return ran(p, failure) }})
			}
			return screen
		}
	}
}
