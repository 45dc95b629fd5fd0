package render

import (
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/trust"
)

// PendingApprovals shows what waits for approval, by its whole path.
func (p Page) PendingApprovals(pending []trust.Pending) string {
	if len(pending) == 0 {
		return "Nothing here waits for approval.\n"
	}
	var out strings.Builder
	out.WriteString(p.Paragraph("", Heading.Render("These came with the project, and would run when lcp starts:")))
	for _, request := range pending {
		out.WriteString("  " + safetext.Line(request.Path) + "\n" + p.Paragraph("    ", Paint(Quiet, safetext.Line(request.Reason))))
	}
	return out.String()
}
