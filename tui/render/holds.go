package render

import (
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/trust"
)

// Holds shows what waits for approval, by its whole path.
func (p Page) Holds(holds []trust.Hold) string {
	if len(holds) == 0 {
		return "Nothing here waits for approval.\n"
	}
	var out strings.Builder
	out.WriteString(p.Paragraph("", Heading.Render("These came with the project, and would run when lcp starts:")))
	for _, hold := range holds {
		out.WriteString("  " + safetext.Line(hold.Path) + "\n" + p.Paragraph("    ", Paint(Quiet, safetext.Line(hold.Reason))))
	}
	return out.String()
}
