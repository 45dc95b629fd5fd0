package tui

import (
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"lcp-configure/config/safetext"
	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// inputField is one line of text.
type inputField struct {
	huh      *huh.Input
	text     string
	complete func(string) []string
}

func newInputField(input flow.Input) *inputField {
	f := &inputField{text: input.Value, complete: input.Complete}
	f.huh = huh.NewInput().Placeholder(input.Placeholder).Value(&f.text)
	f.huh.WithTheme(theme).Focus()
	return f
}

func (f *inputField) actions(m *model) []action {
	actions := []action{m.send("enter", "accept", flow.Submit{Text: f.text}, "enter")}
	if f.complete != nil {
		actions = append(actions, passOn(f, "tab", "complete", "tab"), passOn(f, "↑↓", "other paths", "up", "down"))
	}
	return actions
}

func (f *inputField) update(msg tea.Msg) tea.Cmd {
	before := f.text
	_, cmd := f.huh.Update(msg)
	if f.complete != nil && f.text != before {
		f.huh.Suggestions(slices.DeleteFunc(f.complete(f.text), func(path string) bool { return safe(path) != path }))
	}
	return cmd
}

func (f *inputField) blocks(_ *model, page render.Page) []block {
	return []block{fixedBlock(f.view(render.Accent.Render(pointer)+" ", page.Width), true)}
}

// unfinishedLogin matches a URL's login whose "@" is still to be typed. Digits alone may be a port.
var unfinishedLogin = safetext.Pattern(`^(\s*\w+://[^/@:\[]*:)\d*[^\d/@][^/@]*$`)

// view draws a copy of the input if the text has a secret, since huh masks all of a text or none.
func (f *inputField) view(prompt string, width int) []string {
	shown := f.huh.Prompt(prompt)
	shown.WithWidth(width)
	if masked := unfinishedLogin().ReplaceAllString(safe(f.text), "${1}"+safetext.Masked); masked != f.text {
		shown = new(*f.huh).Value(&masked)
		shown.Update(tea.KeyPressMsg{Code: tea.KeyEnd})
		for range f.runesAfterCursor() {
			shown.Update(tea.KeyPressMsg{Code: tea.KeyLeft})
		}
	}
	return strings.Split(shown.View(), "\n")
}

// runesAfterCursor deletes up to the cursor in a copy, since huh does not say where its cursor is.
func (f *inputField) runesAfterCursor() int {
	rest := f.text
	new(*f.huh).Value(&rest).Update(tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl})
	return utf8.RuneCountInString(rest)
}
