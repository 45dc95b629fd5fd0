package tui

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

const (
	margin     = " "
	maxWidth   = 132 // a longer line is hard to follow
	tallHeight = 24  // in a lower window, the roles show only where they push nothing out
)

// draw lays the screen out to the window, and notes what did not fit.
func (m *model) draw() string {
	if m.width == 0 {
		return ""
	}
	page := m.wizard.Page(max(min(m.width-2*len(margin), maxWidth), 10))
	header, roles := m.header(page), m.roles(page.Width)
	room := m.height - len(header)
	if m.height >= tallHeight && !m.screen.RolesYield {
		room -= len(roles)
	}
	// The keys that work depend on what fits, and what fits on the lines that they take.
	var body, footer []string
	blocks := m.blocks(page)
	for range 3 {
		reserved := max(len(footer), 1)
		m.cutTexts, m.cursorCut = nil, false
		body = fit(blocks, room-reserved)
		footer = m.footer(page)
		if len(footer) <= reserved {
			break
		}
	}
	if m.height-len(header)-len(body)-len(footer) >= len(roles) {
		footer = append(roles, footer...)
	}
	padding := make([]string, max(m.height-len(header)-len(body)-len(footer), 0))
	lines := slices.Concat(header, body, padding, footer)
	for i, line := range lines {
		if line != "" {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "\n")
}

// header names the project, over a rule. On the way through every setting, it shows the progress.
func (m *model) header(page render.Page) []string {
	const name = "lcp-configure"
	step, done := "", 0
	if m.screen.Numbered {
		step, done = fmt.Sprintf("%s  %d/%d", m.screen.Phase, m.screen.Phase, flow.Phases), page.Width*int(m.screen.Phase)/flow.Phases
	}
	room := page.Width - len(name) - ansi.StringWidth(step)
	dir := ""
	if room > 12 {
		dir = "  " + clip(page.Path(page.Dir), room-4, true)
	}
	return []string{
		render.Heading.Render(name) + render.Quiet.Render(pad(dir, max(room, 1))) + step,
		render.Accent.Render(strings.Repeat("━", done)) + render.Quiet.Render(strings.Repeat("─", page.Width-done)),
	}
}

// roles has a line for each, or two if the reason needs its own, and an empty one after them.
func (m *model) roles(width int) (lines []string) {
	if m.detail != nil || len(m.screen.Roles) == 0 {
		return nil
	}
	for _, role := range m.screen.Roles {
		name, why := role.Name+": ", safe(inBrackets(role.Why))
		line := name + clip(safe(role.Value), width-len(name), true)
		if why != "" && ansi.StringWidth(line+why) > width {
			lines, line = append(lines, render.Quiet.Render(clip(line, width, false))), " "
		}
		lines = append(lines, render.Quiet.Render(clip(line+why, width, false)))
	}
	return append(lines, "")
}

func (m *model) footer(page render.Page) (lines []string) {
	if m.screen.Busy != "" && !anyProbing(m.screen) && m.detail == nil {
		lines = []string{m.mark(flow.Probing) + " " + m.screen.Busy}
	}
	return append(lines, helpLines(m.actions(), page.Width)...)
}

func (m *model) blocks(page render.Page) (blocks []block) {
	if m.detail != nil {
		return []block{m.textBlock(0, page, describe(page, *m.detail), false)}
	}
	if m.screen.Title != "" {
		blocks = append(blocks, fixedBlock(wrap(page, render.Paint(render.Heading, page.Paragraph("", safe(m.screen.Title)))), false))
	}
	var below []block
	firstRow := 0
	for i, section := range m.screen.Sections {
		switch {
		case section.Below:
			below = append(below, m.textBlock(i, page, section.Text(page), false))
		case section.Whole, section.Optional:
			text := fixedBlock(wrap(page, section.Text(page)), false)
			text.joined = section.Joined
			if section.Optional {
				text.kind = optionalKind
			}
			blocks = append(blocks, text)
		case section.Text != nil:
			text := m.textBlock(i, page, section.Text(page), false)
			text.joined = i == 0 && m.screen.Title != "" && text.full <= 3
			blocks = append(blocks, text)
		case section.Log != nil:
			log := section.Log
			if m.screen.Busy != "" { // redraws come with every line, so the rest waits for the end
				log = log[max(len(log)-m.height, 0):]
			}
			blocks = append(blocks, m.textBlock(i, page, render.Paint(render.Quiet, render.Text(strings.Join(log, "\n"))), true))
		default:
			blocks = append(blocks, m.listBlock(m.rowList(section, m.cursor-firstRow, page.Width)))
			firstRow += len(section.Rows)
		}
	}
	if m.field != nil {
		blocks = append(blocks, m.field.blocks(m, page)...)
	}
	if m.screen.Refusal != "" {
		blocks = append(blocks, m.textBlock(-1, page, refusal(page, m.screen), false))
	}
	return append(blocks, below...)
}

var marks = sync.OnceValue(func() map[flow.State]string {
	note := render.Quiet.Render(render.MarkNote)
	return map[flow.State]string{
		flow.Works: render.Good.Render(render.MarkGood), flow.Fails: render.Bad.Render(render.MarkBad),
		flow.NeedsApproval: render.Warn.Render(render.MarkWarn), flow.Waiting: note, flow.Idle: note,
	}
})

func (m *model) mark(state flow.State) string {
	if state == flow.Probing {
		return m.spinner.View()
	}
	return marks()[state]
}
