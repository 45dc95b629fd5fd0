package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// A field takes a screen's answer. huh's fields move, edit and draw, but the answer is
// sent by an action: huh's own submit is a message, which a key typed ahead could overtake.
type field interface {
	actions(*model) []action
	blocks(m *model, page render.Page) []block
	// update takes the keys that no action has taken, and pastes.
	update(tea.Msg) tea.Cmd
}

// newField is nil for a screen that is answered by a live row.
func newField(screen flow.Screen) field {
	withKey := func(key string) int {
		return slices.IndexFunc(screen.Options, func(row flow.Row) bool { return row.Key == key })
	}
	switch yes, no := withKey(flow.KeyYes), withKey(flow.KeyNo); {
	case screen.Input != nil:
		return newInputField(*screen.Input)
	case screen.Picker != nil:
		return &pickerField{picker: screen.Picker, filter: newInputField(flow.Input{Placeholder: "type to filter, or to add a name"})}
	case len(screen.Options) == 2 && yes >= 0 && no >= 0:
		return newConfirmField(screen.Options[yes], screen.Options[no])
	case len(screen.Options) > 0:
		return newSelectField(screen.Options)
	}
	return nil
}

// theme uses the terminal's own palette, so the background need not be asked for.
// The pointer shows the focus where there is no colour.
var theme = huh.ThemeFunc(func(bool) *huh.Styles {
	button := lipgloss.NewStyle().PaddingRight(1).MarginRight(2)
	return &huh.Styles{Help: helpStyles, Focused: huh.FieldStyles{
		Title:          render.Heading,
		FocusedButton:  button.Inherit(render.Accent).Reverse(true).SetString(pointer),
		BlurredButton:  button.SetString(" "),
		SelectSelector: focused.SetString(pointer + " "),
		TextInput:      huh.TextInputStyles{Placeholder: render.Quiet},
	}}
})

// selectField is a fixed list of options.
type selectField struct {
	huh     *huh.Select[int]
	options []flow.Row
	cursor  int
}

var selectKeys = huh.SelectKeyMap{
	Up: key.NewBinding(key.WithKeys("up", "k", "ctrl+p")), Down: key.NewBinding(key.WithKeys("down", "j", "ctrl+n")),
	GotoTop: key.NewBinding(key.WithKeys("home", "pgup")), GotoBottom: key.NewBinding(key.WithKeys("end", "pgdown")),
}

func newSelectField(options []flow.Row) *selectField {
	f := &selectField{options: options, cursor: max(slices.IndexFunc(options, func(row flow.Row) bool { return row.Default }), 0)}
	f.huh = huh.NewSelect[int]().Value(&f.cursor)
	f.huh.WithTheme(theme).WithKeyMap(&huh.KeyMap{Select: selectKeys}).Focus()
	f.layOut(render.Page{Width: maxWidth}) // for a key that comes before the first frame
	return f
}

// layOut wraps the options to a page, and returns the line where the cursor's option starts.
func (f *selectField) layOut(page render.Page) (cursorLine int) {
	f.huh.WithWidth(page.Width)
	page.Width -= 2 // the pointer
	column, options := labelColumn(f.options, page.Width), make([]huh.Option[int], len(f.options))
	for i, row := range f.options {
		text := safe(row.Label)
		if i == f.cursor {
			text = focused.Render(text)
		}
		if row.Note != "" {
			text = pad(text, column) + "  " + render.Quiet.Render(safe(row.Note))
		}
		lines := wrap(page, text+"\n"+render.Paint(render.Quiet, page.Paragraph("  ", safe(row.Why))))
		options[i] = huh.NewOption(strings.Join(lines, "\n"), i)
		if i < f.cursor {
			cursorLine += len(lines)
		}
	}
	f.huh.Options(options...)
	return cursorLine
}

func (f *selectField) actions(m *model) []action {
	return []action{passOn(f, "↑↓", "move", "up", "down"), m.send("enter", "choose", f.options[f.cursor].Choose, "enter")}
}

func (f *selectField) update(msg tea.Msg) tea.Cmd {
	f.huh.Update(msg)
	f.cursor, _ = f.huh.Hovered() // huh does not store a jump to the end
	return nil
}

// blocks cuts the list to its height, since huh can scroll the pointer of a wrapped option out of view.
func (f *selectField) blocks(_ *model, page render.Page) []block {
	cursorLine, lines := f.layOut(page), strings.Split(f.huh.View(), "\n")
	return []block{{kind: listKind, full: len(lines), focused: true, draw: func(height int) []string {
		if height >= len(lines) {
			return lines
		}
		from := min(max(cursorLine-(height-2)/2, 0), len(lines)-height+1)
		return append(slices.Clone(lines[from:from+height-1]), outOfView(from, len(lines)-from-height+1, "more line", "more lines"))
	}}}
}

// confirmField is a yes and a no. Side by side, they leave ↑ and ↓ to scroll the text above.
type confirmField struct {
	huh     *huh.Confirm
	yes, no flow.Row
	agreed  bool
}

func newConfirmField(yes, no flow.Row) *confirmField {
	f := &confirmField{yes: yes, no: no, agreed: yes.Default}
	f.huh = newButtons(yes.Label, no.Label, &f.agreed)
	f.huh.WithTheme(theme).WithKeyMap(&huh.KeyMap{Confirm: huh.ConfirmKeyMap{Toggle: buttonKeys().Confirm.Toggle}}).Focus()
	return f
}

func (f *confirmField) actions(m *model) []action {
	chosen := f.no
	if f.agreed {
		chosen = f.yes
	}
	return []action{passOn(f, "←→", "move", "left", "right"), m.send("enter", "choose", chosen.Choose, "enter")}
}

func (f *confirmField) update(msg tea.Msg) tea.Cmd {
	f.huh.Update(msg)
	return nil
}

func (f *confirmField) blocks(_ *model, page render.Page) []block {
	lines := []string{clip(f.huh.View(), page.Width, false)}
	if f.yes.Note != "" {
		lines = append(lines, render.Quiet.Render(clip("  "+safe(f.yes.Note), page.Width, false)))
	}
	return []block{fixedBlock(lines, true)}
}
