package flow

import (
	"slices"
	"strings"

	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

// Result is how the wizard ended.
type Result struct {
	Dir string // the project, which the person may have changed
	// Cancelled means that it ended without a verdict. Report is the verdict otherwise.
	Cancelled bool
	Report    doctor.Report
	// Warm asks for a scan of the dependencies, once the terminal is given back.
	Warm bool

	completed []completed
	next      string
}

func (r Result) hasSaved() bool {
	return slices.ContainsFunc(r.completed, func(c completed) bool { return c.savedPath != "" })
}

func (r Result) hasSetUp() bool {
	return slices.ContainsFunc(r.completed, func(c completed) bool { return c.setUp })
}

// Summary is what stays in the scrollback.
func (r Result) Summary(p render.Page) string {
	var out strings.Builder
	for _, done := range r.completed {
		if done.savedPath != "" {
			done.text = "Saved " + p.Path(done.savedPath) + " (lcp-configure undo takes it back)"
		}
		if done.failed {
			out.WriteString(p.Paragraph(render.Mark(doctor.Error)+" ", render.Text(done.text)))
		} else {
			out.WriteString(success(p, done.text) + p.Edits(done.edits))
		}
	}
	changed := out.Len() > 0
	switch {
	case r.Cancelled && changed:
		out.WriteString("Cancelled after that; run lcp-configure doctor to check the result.\n")
	case r.Cancelled:
		out.WriteString("Cancelled. Nothing was saved.\n")
	case changed:
		out.WriteString("\n" + p.Report(r.Report))
	default:
		out.WriteString(p.Report(r.Report))
	}
	return out.String()
}

// Next is the last line for the scrollback, if the person has something left to do in a client.
func (r Result) Next(p render.Page) string {
	if len(r.completed) == 0 || !r.Report.OK {
		return ""
	}
	return "\n" + p.Paragraph("", render.Text(r.next))
}

// nextAdvice says how the changes reach an agent.
func nextAdvice(s *session) string {
	for _, done := range slices.Backward(s.result.completed) {
		if done.next != "" {
			return "Next: " + done.next
		}
	}
	if reconnect := s.project.diagnosis.reconnect; reconnect != "" {
		return "Next: " + reconnect
	}
	return "No agent is connected yet. To see the clients, run: lcp-configure connect"
}
