package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// pickerField is a filter over a list of names to tick. huh's MultiSelect cannot take
// a name that it does not list or tick while filtering, and it styles every option on every key.
type pickerField struct {
	picker *flow.Picker
	filter *inputField
	cursor int
}

func (f *pickerField) matches() []flow.Name {
	matches := f.picker.Matching(f.filter.text)
	f.cursor = max(min(f.cursor, len(matches)-1), 0)
	return matches
}

func (f *pickerField) update(msg tea.Msg) tea.Cmd {
	before := f.filter.text
	cmd := f.filter.update(msg)
	if f.filter.text != before {
		f.cursor = 0
	}
	return cmd
}

func (f *pickerField) clearFilter() {
	f.filter.text, f.cursor = "", 0
	f.filter.huh.Value(&f.filter.text)
}

func (f *pickerField) actions(m *model) []action {
	move := func(msg tea.KeyPressMsg) { f.cursor += cursorMoves[msg.String()] }
	actions := []action{onKey("↑↓", "move", move, "up", "down", "ctrl+p", "ctrl+n", "pgup", "pgdown")}
	matches, submit := f.matches(), m.send("enter", "continue", flow.Submit{}, "enter")
	if len(matches) == 0 {
		return append(actions, submit)
	}
	name := matches[f.cursor]
	tickAndClear := func() {
		for _, importName := range f.picker.ImportNames(name.Name) {
			f.picker.Tick(importName)
		}
		f.clearFilter()
		f.cursor = slices.IndexFunc(f.matches(), func(other flow.Name) bool { return other.Name == name.Name })
	}
	toggle := func() { f.picker.Toggle(name.Name) }
	if name.New || name.Name == f.filter.text && !slices.Contains(f.picker.Ticked(), name.Name) {
		toggle = tickAndClear // so that whole names can be typed one after another
	}
	actions = append(actions, on("space", "tick", toggle, "space", "tab"))
	if m.cursorCut {
		actions = append(actions, on("→", "details", func() { m.showDetail(&flow.Row{Label: name.Name, Note: name.Note}) }, "right"))
	}
	if f.filter.text == "" {
		if f.picker.HasDeclared() {
			actions = append(actions, on(flow.KeyDeclared, "just the declared", f.picker.TickDeclared, flow.KeyDeclared))
		}
		return append(actions, submit)
	}
	// Going on at once would lose a name that was typed and never ticked.
	return append(actions, on("enter", "tick and clear", tickAndClear, "enter"), on("esc", "clear", f.clearFilter, "esc"))
}

func (f *pickerField) blocks(m *model, page render.Page) []block {
	isTicked := map[string]bool{}
	for _, name := range f.picker.Ticked() {
		isTicked[name] = true
	}
	l := &list{width: page.Width}
	tick := render.Good.Render("[x]") + " "
	for _, name := range f.matches() {
		mark := "[ ] "
		if isTicked[name.Name] {
			mark = tick
		} else if name.New {
			mark = " +  "
		}
		l.rows, l.marks = append(l.rows, flow.Row{Label: safe(name.Name), Note: safe(name.Note)}), append(l.marks, mark)
	}
	l.cursor, l.column = f.cursor, labelColumn(l.rows, page.Width)
	names := m.listBlock(l)
	names.joined = true
	summary := wrap(page, page.Paragraph("", render.Paint(render.Quiet, safe(tickedSummary(f.picker)))))
	return []block{fixedBlock(f.filter.view("Filter: ", page.Width), false), names, fixedBlock(summary[:min(len(summary), 2)], false)}
}
