package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// action is a key on offer. The same list answers key presses and fills the help line.
type action struct {
	key.Binding
	do func(pressed string)
}

func on(label, help string, do func(), keys ...string) action {
	return onEach(label, help, func(string) { do() }, keys...)
}

func onEach(label, help string, do func(pressed string), keys ...string) action {
	return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), do}
}

const longJump = 1 << 20

// strides are the keys that move a cursor or a text, and how far.
var strides = map[string]int{
	"up": -1, "down": 1, "ctrl+p": -1, "ctrl+n": 1, "k": -1, "j": 1,
	"pgup": -8, "pgdown": 8, "home": -longJump, "end": longJump,
}

func stride(label, help string, move func(by int), keys ...string) action {
	return onEach(label, help, func(pressed string) { move(strides[pressed]) }, keys...)
}

// actions lists the keys that work now. Where text is typed, letters are text.
func (m *model) actions() []action {
	if m.detail != nil {
		return []action{
			stride("↑↓", "scroll", m.scrollBy, "up", "down", "k", "j", "pgup", "pgdown", "home", "end"),
			on("esc", "close", m.closeDetail, "esc", "left", "enter", "q"),
			on("ctrl+c", "cancel", m.cancel, "ctrl+c"),
		}
	}
	var list []action
	typing := m.screen.Field != nil || m.screen.Picker != nil
	switch {
	case m.screen.Field != nil:
		list = m.fieldActions()
	case m.screen.Picker != nil:
		list = m.pickerActions()
	default:
		list = m.rowActions()
	}
	if m.hiddenText > 0 {
		list = append(list, stride("pgdn", "scroll", m.turnPage, "pgup", "pgdown"))
	} else if m.screen.Field == nil {
		list = append(list, stride("", "", m.move, "pgup", "pgdown"))
	}
	if m.screen.Retry != nil && !typing {
		list = append(list, on("r", "probe again", m.screen.Retry, "r"))
	}
	switch {
	case m.screen.Picker != nil && m.input.Value() != "":
		list = append(list, on("esc", "clear", m.clearFilter, "esc"))
	case m.screen.Back != nil && typing:
		list = append(list, on("esc", "back", m.screen.Back, "esc", "shift+tab"))
	case m.screen.Back != nil:
		list = append(list, on("esc", "back", m.screen.Back, "esc", "shift+tab", "left"))
	}
	if typing {
		return append(list, on("ctrl+c", "cancel", m.cancel, "ctrl+c"))
	}
	return append(list, on("q", "quit", m.wizard.Quit, "q"), on("", "", m.cancel, "ctrl+c"))
}

func (m *model) rowActions() []action {
	var list []action
	rows := m.screen.Rows()
	if len(rows) > 0 {
		list = append(list, stride("↑↓", "move", m.move, "up", "down", "k", "j", "ctrl+p", "ctrl+n", "home", "end"))
	}
	if m.cursor >= 0 {
		row := rows[m.cursor]
		open := func() { m.openDetail(row) }
		switch {
		case row.Choose == nil:
			list = append(list, on("enter", "details", open, "enter", "right"))
		case row.Detail != nil || m.cursorCut:
			list = append(list, on("enter", "choose", row.Choose, "enter"), on("→", "details", open, "right"))
		default:
			list = append(list, on("enter", "choose", row.Choose, "enter"))
		}
	}
	for _, row := range rows {
		if row.Key != "" {
			list = append(list, on(row.Key, shortcuts[row.Key], row.Choose, row.Key))
		}
	}
	return list
}

var shortcuts = map[string]string{flow.KeyYes: "yes", flow.KeyNo: "no", flow.KeySettings: "settings"}

// help wraps instead of leaving keys out.
func help(actions []action, width int) []string {
	lines := []string{""}
	for _, a := range actions {
		if a.Help().Key == "" {
			continue
		}
		entry, last := a.Help().Key+" "+render.Quiet.Render(a.Help().Desc), &lines[len(lines)-1]
		if joined := *last + "   " + entry; ansi.StringWidth(joined) <= width || *last == "" {
			*last = strings.TrimLeft(joined, " ")
		} else {
			lines = append(lines, entry)
		}
	}
	return lines
}
