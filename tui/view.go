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
	margin      = " "
	maxWidth    = 132 // a longer line is hard to follow
	roomyHeight = 24  // in a lower window, the roles show only where they push nothing out
)

// draw lays the screen out to the window, and notes what did not fit.
func (m *model) draw() string {
	if m.width == 0 {
		return ""
	}
	page := m.wizard.Page(max(min(m.width-2*len(margin), maxWidth), 10))
	header, roles := m.header(page), m.roles(page.Width)
	room := m.height - len(header)
	if m.height >= roomyHeight {
		room -= len(roles)
	}
	// The keys on offer depend on what fits, and what fits on the lines that they take.
	var body, footer []string
	blocks := m.blocks(page)
	for range 3 {
		reserved := max(len(footer), 1)
		body = m.fit(slices.Clone(blocks), page.Width, room-reserved)
		if footer = m.footer(page); len(footer) <= reserved {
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

// header names the project and the step, over a rule that shows the progress.
func (m *model) header(page render.Page) []string {
	const name = "lcp-configure"
	step := fmt.Sprintf("%s  %d/%d", m.screen.Step, m.screen.Step, flow.Steps)
	room := page.Width - len(name) - ansi.StringWidth(step)
	dir := ""
	if room > 12 {
		dir = "  " + clip(page.Path(page.Dir), room-4, true)
	}
	done := page.Width * int(m.screen.Step) / flow.Steps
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

func (m *model) blocks(page render.Page) []block {
	if m.detail != nil {
		return []block{textBlock(page, describe(page, *m.detail))}
	}
	var blocks, below []block
	if m.screen.Title != "" {
		blocks = append(blocks, block{lines: wrap(page, page.Paragraph("", render.Paint(render.Heading, safe(m.screen.Title))))})
	}
	firstRow, column := 0, candidateColumn(m.screen.Rows(), page.Width)
	for i, section := range m.screen.Sections {
		var b block
		switch {
		case section.Below:
			below = append(below, textBlock(page, section.Text(page)))
			continue
		case section.Text != nil:
			b = textBlock(page, section.Text(page))
			b.joined = i == 0 && m.screen.Title != "" && len(b.lines) <= 3
		case section.Log != nil:
			log := section.Log
			if m.screen.Busy != "" { // redraws come with every line, so the rest waits for the end
				log = log[max(len(log)-m.height, 0):]
			}
			b = textBlock(page, render.Paint(render.Quiet, render.Text(strings.Join(log, "\n"))))
			b.tail = true
		case m.buttons != nil:
			b = block{lines: m.buttons.draw(page.Width), focused: true}
		default:
			b = block{list: m.rowList(section, m.cursor-firstRow, column, page.Width)}
			firstRow += len(section.Rows)
		}
		blocks = append(blocks, b)
	}
	blocks = append(blocks, m.inputBlocks(page)...)
	if m.screen.Refusal != "" {
		blocks = append(blocks, textBlock(page, page.Paragraph(m.mark(flow.Fails)+" ", render.Text(m.screen.Refusal))))
	}
	return append(blocks, below...)
}

func (m *model) inputBlocks(page render.Page) []block {
	if picker := m.screen.Picker; picker != nil {
		list := m.nameList(picker, page.Width)
		filter := block{lines: m.drawInput("Filter: ", "type to filter, or to add a name", page.Width)}
		tally := textBlock(page, page.Paragraph("", render.Paint(render.Quiet, safe(ticked(picker)))))
		tally.lines = tally.lines[:min(len(tally.lines), 2)] // the list above has them all
		return []block{filter, {list: list, joined: true}, tally}
	}
	field := m.screen.Field
	if field == nil {
		return nil
	}
	blocks := []block{{lines: m.drawInput(render.Accent.Render(pointer)+" ", field.Placeholder, page.Width)}}
	if len(m.completions) > 0 {
		blocks = append(blocks, textBlock(page, render.Paint(render.Quiet, inColumns(m.completions, page.Width))))
	}
	return blocks
}

var marks = sync.OnceValue(func() map[flow.State]string {
	note := render.Quiet.Render(render.MarkNote)
	return map[flow.State]string{
		flow.Works: render.Good.Render(render.MarkGood), flow.Fails: render.Bad.Render(render.MarkBad),
		flow.Held: render.Warn.Render(render.MarkWarn), flow.Waiting: note, flow.Idle: note,
	}
})

func (m *model) mark(state flow.State) string {
	if state == flow.Probing {
		return m.spinner.View()
	}
	return marks()[state]
}
