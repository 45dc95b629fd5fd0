package flow

import (
	"lcp-configure/probe/trust"
	"lcp-configure/tui/render"
)

// approveStep asks whether programs that came with the repository may run. Enter alone approves nothing.
type approveStep struct {
	phase   Phase
	pending []trust.Pending
}

func (a approveStep) screen(*session) Screen {
	return Screen{
		Phase: a.phase, Title: "Let these run with your rights?", Consent: true,
		Sections: []Section{
			hint("None has been run. Approve only what you have read, or would run yourself."),
			{Text: func(p render.Page) string { return p.PendingApprovals(a.pending) }},
		},
		Options: defaultFirst(
			Row{Label: "Not now", Key: KeyNo, Choose: back{}},
			Row{Label: "Approve", Key: KeyYes, Note: "approval lasts until they change", Choose: Submit{}}),
	}
}

func (a approveStep) submit(s *session, _ string) Msg { return approve(s, a.pending) }
