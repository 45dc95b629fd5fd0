package flow

import (
	"lcp-configure/probe/trust"
	"lcp-configure/tui/render"
)

// approve is the trust gate. Enter alone approves nothing.
func (w *Wizard) approve(step Step, holds ...trust.Hold) page {
	approve := func() {
		for _, hold := range holds {
			if err := w.look.survey.Gate().Approve(hold); err != nil {
				w.refusal = err.Error()
				return
			}
			w.result.done = append(w.result.done, "Approved "+w.path(hold.Path)+", until it changes")
		}
		w.lookAgain()
		w.back()
	}
	return fixed(Screen{Step: step, Title: "Let these run with your rights?", Consent: true, Sections: []Section{
		explain("None has been run. Approve only what you have read, or would run yourself."),
		{Text: func(p render.Page) string { return p.Holds(holds) }},
		choices(
			Row{Label: "Not now", Key: KeyNo, Default: true, Choose: w.back},
			Row{Label: "Approve", Key: KeyYes, Note: "approval lasts until they change", Choose: approve}),
	}})
}
