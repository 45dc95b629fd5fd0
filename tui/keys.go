package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// action is a key on offer. The same list answers key presses and fills the help line.
type action struct {
	key.Binding
	do func(tea.KeyPressMsg)
}

func on(label, help string, do func(), keys ...string) action {
	return onEach(label, help, func(tea.KeyPressMsg) { do() }, keys...)
}

func onEach(label, help string, do func(tea.KeyPressMsg), keys ...string) action {
	return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), do}
}

const longJump = 1 << 20

// strides are the keys that move the cursor, and how far.
var strides = map[string]int{
	"up": -1, "down": 1, "ctrl+p": -1, "ctrl+n": 1, "k": -1, "j": 1,
	"pgup": -8, "pgdown": 8, "home": -longJump, "end": longJump,
}

func (m *model) moveAction(label string, keys ...string) action {
	return onEach(label, "move", func(msg tea.KeyPressMsg) { m.move(strides[msg.String()]) }, keys...)
}

var scrollKeys = []string{"up", "down", "k", "j", "pgup", "pgdown", "home", "end"}

// actions lists the keys that work now. Where text is typed, letters are text.
func (m *model) actions() []action {
	if m.detail != nil {
		list := []action{on("esc", "close", func() { m.showDetail(nil) }, "esc", "left", "enter", "q"), on("ctrl+c", "cancel", m.cancel, "ctrl+c")}
		if len(m.cutTexts) > 0 {
			list = slices.Insert(list, 0, m.scrollAction("↑↓", scrollKeys...))
		}
		return list
	}
	var list []action
	typing := m.isTyping()
	switch {
	case m.screen.Field != nil:
		list = m.fieldActions()
	case m.screen.Picker != nil:
		list = m.pickerActions()
	case m.buttons != nil:
		list = m.buttons.actions()
	default:
		list = m.rowActions()
	}
	list = slices.Concat(list, m.shortcutActions(), m.pageActions())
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
		list = append(list, m.moveAction("↑↓", "up", "down", "k", "j", "ctrl+p", "ctrl+n", "home", "end"))
	}
	if m.cursor >= 0 {
		row := rows[m.cursor]
		open := func() { m.showDetail(&row) }
		switch {
		case row.Choose == nil:
			list = append(list, on("enter", "details", open, "enter", "right"))
		case row.Detail != nil || m.cursorCut:
			list = append(list, on("enter", "choose", row.Choose, "enter"), on("→", "details", open, "right"))
		default:
			list = append(list, on("enter", "choose", row.Choose, "enter"))
		}
	}
	return list
}

func (m *model) shortcutActions() (list []action) {
	for _, row := range m.screen.Rows() {
		if row.Key != "" {
			list = append(list, on(row.Key, shortcuts[row.Key], row.Choose, row.Key, strings.ToUpper(row.Key)))
		}
	}
	return list
}

// pageActions scroll a text that does not fit, or else a long list.
func (m *model) pageActions() []action {
	switch cut := len(m.cutTexts) > 0; {
	case cut && m.buttons != nil:
		return []action{m.scrollAction("↑↓", scrollKeys...)}
	case cut:
		return []action{m.scrollAction("pgup/dn", "pgup", "pgdown")}
	case m.screen.Field == nil:
		return []action{m.moveAction("", "pgup", "pgdown")}
	}
	return nil
}

var shortcuts = map[string]string{flow.KeyYes: "yes", flow.KeyNo: "no", flow.KeySettings: "settings"}

var helpStyles = help.Styles{ShortDesc: render.Quiet, ShortSeparator: render.Quiet}

// helpLines does without its dots where that saves a line.
func helpLines(actions []action, width int) []string {
	dotted, tight := wrapHelp(actions, " • ", width), wrapHelp(actions, "  ", width)
	if len(tight) < len(dotted) {
		return tight
	}
	return dotted
}

// wrapHelp takes another line where the library would leave keys out.
func wrapHelp(actions []action, separator string, width int) (lines []string) {
	view := help.Model{Styles: helpStyles, ShortSeparator: separator}.ShortHelpView
	var line []key.Binding
	for _, a := range actions {
		if a.Help().Key == "" {
			continue
		}
		if len(line) > 0 && ansi.StringWidth(view(append(line, a.Binding))) > width {
			lines, line = append(lines, view(line)), nil
		}
		line = append(line, a.Binding)
	}
	return append(lines, view(line))
}
