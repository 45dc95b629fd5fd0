package flow

import (
	"slices"
	"strings"

	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

const nextInClaudeCode = "Next, in Claude Code: run /mcp and reconnect lcp."

// Result is how the wizard ended.
type Result struct {
	Dir string // the project, which the person may have changed
	// Cancelled means that it ended without a verdict. Report is the verdict otherwise.
	Cancelled bool
	Report    doctor.Report
	FollowUp  *FollowUp // the one that was chosen, if any

	completed []completed
}

func (r Result) hasSaved() bool {
	return slices.ContainsFunc(r.completed, func(c completed) bool { return c.savedPath != "" })
}

// Summary is what stays in the scrollback.
func (r Result) Summary(p render.Page) string {
	var out strings.Builder
	for _, done := range r.completed {
		if done.savedPath != "" {
			done.text = "Saved " + p.Path(done.savedPath) + " (lcp-configure undo takes it back)"
		}
		out.WriteString(success(p, done.text) + p.Edits(done.edits))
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
	if changed && r.Report.OK && r.FollowUp == nil {
		out.WriteString("\n" + p.Paragraph("", nextInClaudeCode))
	}
	return out.String()
}
