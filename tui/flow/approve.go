package flow

import (
	"context"

	"lcp-configure/probe/trust"
	"lcp-configure/tui/render"
)

// approve is the trust gate. Enter alone approves nothing.
func (w *Wizard) approve() func() Screen {
	survey := w.look.survey
	screen := Screen{Step: StepOverview, Title: "Let these run with your rights?", Consent: true, Busy: "Asking git"}
	approve := func(holds []trust.Hold) {
		for _, hold := range holds {
			if err := survey.Gate().Approve(hold); err != nil {
				w.refusal = err.Error()
				return
			}
			w.result.done = append(w.result.done, "Approved "+w.path(hold.Path)+", until it changes")
		}
		w.lookAgain()
		w.back()
	}
	w.jobs.start(w.visit, func(ctx context.Context) func() {
		holds := survey.Holds(ctx)
		return func() {
			screen.Busy, screen.Sections = "", []Section{
				{Text: func(p render.Page) string { return p.Holds(holds) }},
				explain("None of them has been run. Approve only what you have read or would run yourself."),
				choices(
					Row{Label: "Not now", Key: KeyNo, Default: true, Choose: w.back},
					Row{Label: "Approve", Key: KeyYes, Note: "until they change", Choose: func() { approve(holds) }}),
			}
		}
	})
	return func() Screen { return screen }
}
