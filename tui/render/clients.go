package render

import (
	"fmt"
	"os"
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/plugin/client"
)

// Clients lists the clients that were found, with their state.
func (p Page) Clients(statuses []client.Status) string {
	var out strings.Builder
	var absent []string
	for _, status := range statuses {
		if !status.Found && status.State == client.NotConnected {
			absent = append(absent, status.Name)
			continue
		}
		mark, text := p.clientState(status)
		out.WriteString(p.Paragraph(mark+" "+Heading.Render(fmt.Sprintf("%-14s", status.Name))+"  ", text))
	}
	if out.Len() == 0 {
		out.WriteString("No MCP client was found.\n")
	}
	out.WriteString("\n")
	if len(absent) > 0 {
		out.WriteString(p.Paragraph("", Quiet.Render("Not found: "+strings.Join(absent, ", ")+".")))
	}
	return out.String() + "To connect one: " + Accent.Render("lcp-configure connect CLIENT") + "\n"
}

func (p Page) clientState(status client.Status) (mark, text string) {
	where := fmt.Sprintf(" (%s scope, %s)", status.Scope, p.Path(status.Path))
	switch status.State {
	case client.Connected:
		return Good.Render(MarkGood), "connected" + where
	case client.ByPlugin:
		return Good.Render(MarkGood), "the plugin " + Text(status.Detail) + " starts lcp"
	case client.Disabled:
		return Quiet.Render(MarkNote), "its lcp entry is switched off" + where
	case client.OtherProject:
		return Quiet.Render(MarkNote), "connected to another project, " + p.Path(status.Detail)
	case client.OtherServer:
		return Warn.Render(MarkWarn), "its lcp entry starts something else" + where
	case client.Unreadable:
		return Bad.Render(MarkBad), Text(status.Detail)
	}
	return Quiet.Render(MarkNote), "not connected"
}

// ClientPlan previews a change to a client. It shows the entry alone, never its file.
func (p Page) ClientPlan(plan *client.Plan) string {
	var out strings.Builder
	if plan.Needed() {
		from, to := p.Path(plan.Path), p.Path(plan.Path)
		if _, err := os.Stat(plan.Path); err != nil {
			from = os.DevNull
		}
		out.WriteString(TextDiff(from, to, plan.Before.Masked(), plan.After.Masked()))
	}
	for _, argv := range plan.Commands {
		out.WriteString("$ " + Accent.Render(Text(safetext.Display(p.Host.OS, argv...))) + "\n")
	}
	for _, note := range plan.Notes {
		out.WriteString(p.Paragraph(Warn.Render(MarkWarn)+" ", Text(note)))
	}
	return out.String()
}
