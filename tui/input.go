package tui

import (
	"path/filepath"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"lcp-configure/config/safetext"
	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

func newInput(field *flow.Field) textinput.Model {
	input := textinput.New()
	input.SetVirtualCursor(false)
	input.Focus()
	if field != nil {
		input.SetValue(field.Value)
	}
	return input
}

// edit hands a key or a paste to the text being typed, if any is.
func (m *model) edit(msg tea.Msg) (next tea.Cmd) {
	if !m.isTyping() {
		return nil
	}
	before := m.input.Value()
	if m.input, next = m.input.Update(msg); m.input.Value() != before {
		m.completions = nil
		if m.screen.Picker != nil {
			m.cursor = 0
		}
	}
	return next
}

func (m *model) fieldActions() []action {
	field := m.screen.Field
	list := []action{on("enter", "accept", func() { field.Submit(m.input.Value()) }, "enter")}
	if field.Complete != nil {
		list = append(list, on("tab", "complete", m.complete, "tab"))
	}
	return list
}

// complete goes as far as the completions agree, and lists them if they differ, as a shell does.
func (m *model) complete() {
	found := m.screen.Field.Complete(m.input.Value())
	if m.completions = nil; len(found) == 0 {
		return
	}
	shared := []rune(found[0])
	for _, other := range found {
		for !strings.HasPrefix(other, string(shared)) && len(shared) > 0 {
			shared = shared[:len(shared)-1]
		}
	}
	if len(string(shared)) > len(m.input.Value()) {
		m.input.SetValue(string(shared))
		m.input.CursorEnd()
	}
	if len(found) > 1 {
		m.completions = found
	}
}

// inColumns lists the last part of each path, as a shell lists completions.
func inColumns(paths []string, width int) string {
	names, column := make([]string, len(paths)), 0
	for i, path := range paths {
		dir, _ := filepath.Split(strings.TrimSuffix(path, string(filepath.Separator)))
		names[i] = "  " + safe(path[len(dir):])
		column = max(column, ansi.StringWidth(names[i]))
	}
	var lines []string
	for row := range slices.Chunk(names, max(width/column, 1)) {
		for i := range row[:len(row)-1] {
			row[i] = pad(row[i], column)
		}
		lines = append(lines, strings.Join(row, ""))
	}
	return strings.Join(lines, "\n")
}

func (m *model) pickerActions() []action {
	picker, filtering := m.screen.Picker, m.input.Value() != ""
	matches := picker.Matching(m.input.Value())
	list := []action{m.moveAction("↑↓", "up", "down", "ctrl+p", "ctrl+n")}
	if len(matches) == 0 {
		return append(list, on("enter", "continue", func() { picker.Submit(picker.Ticked()) }, "enter"))
	}
	name := matches[m.cursor]
	tickAndClear := func() {
		for _, typed := range picker.Meant(name.Name) {
			picker.Tick(typed)
		}
		m.clearFilter()
		m.cursor = slices.IndexFunc(picker.Matching(""), func(other flow.Name) bool { return other.Name == name.Name })
	}
	toggle := func() { picker.Toggle(name.Name) }
	if name.New || name.Name == m.input.Value() && !slices.Contains(picker.Ticked(), name.Name) {
		toggle = tickAndClear // so that whole names can be typed one after another
	}
	list = append(list, on("space", "tick", toggle, "space", "tab"))
	if m.cursorCut {
		list = append(list, on("→", "details", func() { m.showDetail(&flow.Row{Label: name.Name, Note: name.Note}) }, "right"))
	}
	if !filtering {
		return append(list, on("enter", "continue", func() { picker.Submit(picker.Ticked()) }, "enter"))
	}
	// Going on at once would lose a name that was typed and never ticked.
	return append(list, on("enter", "tick and clear", tickAndClear, "enter"))
}

func (m *model) clearFilter() {
	m.input.Reset()
	m.cursor = 0
}

var caret = lipgloss.NewStyle().Reverse(true)

// passwordSoFar matches a login whose "@" is still to be typed. Digits alone may be a port.
var passwordSoFar = safetext.Pattern(`^(\s*\w+://[^/@:\[]*:)\d*[^\d/@][^/@]*$`)

// drawInput wraps a long text instead of sliding it, and masks a URL's secrets.
func (m *model) drawInput(prompt, placeholder string, width int) []string {
	text, at := []rune(m.input.Value()), m.input.Position()
	if masked := passwordSoFar().ReplaceAllString(safetext.Mask(string(text)), "${1}"+safetext.Masked); masked != string(text) {
		fromEnd := len(text) - at
		text = []rune(masked)
		at = max(len(text)-fromEnd, 0)
	}
	rest := append(slices.Clone(text[at:]), ' ')
	line := safetext.Line(string(text[:at])) + caret.Render(safetext.Line(string(rest[0]))) + safetext.Line(string(rest[1:]))
	if len(text) == 0 {
		line += render.Quiet.Render(placeholder)
	}
	return strings.Split(ansi.Hardwrap(prompt+line, width, true), "\n")
}
