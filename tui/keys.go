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

// action is a key that works now. The same list handles key presses and fills the help line.
type action struct {
	key.Binding
	do func(tea.KeyPressMsg)
}

func onKey(label, help string, do func(tea.KeyPressMsg), keys ...string) action {
	return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), do}
}

func on(label, help string, do func(), keys ...string) action {
	return onKey(label, help, func(tea.KeyPressMsg) { do() }, keys...)
}

// send is the action that gives the wizard a message.
func (m *model) send(label, help string, msg flow.Msg, keys ...string) action {
	return on(label, help, func() { m.wizard.Update(msg) }, keys...)
}

// passOn lists keys that the field handles itself.
func passOn(f field, label, help string, keys ...string) action {
	return onKey(label, help, func(msg tea.KeyPressMsg) { f.update(msg) }, keys...)
}

var (
	cursorMoves = map[string]int{
		"up": -1, "down": 1, "ctrl+p": -1, "ctrl+n": 1, "k": -1, "j": 1, "pgup": -8, "pgdown": 8, "home": -1 << 20, "end": 1 << 20,
	}
	scrollKeys    = []string{"up", "down", "k", "j", "pgup", "pgdown", "home", "end"}
	shortcutNames = map[string]string{flow.KeyYes: "yes", flow.KeyNo: "no", flow.KeySettings: "settings", flow.KeyExpose: "expose"}
	helpStyles    = help.Styles{ShortDesc: render.Quiet, ShortSeparator: render.Quiet}
)

// actions lists the keys that work now; the first match wins. Where text is typed, letters are text.
func (m *model) actions() (actions []action) {
	cancel := on("ctrl+c", "cancel", func() { m.cancelled = true }, "ctrl+c")
	if m.detail != nil {
		return append(m.scrollActions(), on("esc", "close", func() { m.showDetail(nil) }, "esc", "left", "enter", "q"), cancel)
	}
	if m.field != nil {
		actions = m.field.actions(m)
	} else {
		actions = m.rowActions()
	}
	for _, row := range m.screen.Rows() {
		if row.Key != "" {
			actions = append(actions, m.send(row.Key, shortcutNames[row.Key], row.Choose, row.Key, strings.ToUpper(row.Key)))
		}
	}
	actions = append(actions, m.scrollActions()...)
	backKeys, quit := []string{"esc", "shift+tab"}, []action{cancel}
	if !m.isTyping() {
		cancel.SetHelp("", "")
		backKeys, quit = append(backKeys, "left"), []action{m.send("q", "quit", flow.Quit{}, "q"), cancel}
	}
	if m.screen.Retry != nil {
		actions = append(actions, m.send("r", "probe again", m.screen.Retry, "r"))
	}
	if m.screen.Back != nil && !slices.ContainsFunc(actions, func(a action) bool { return a.Help().Key == "esc" }) {
		actions = append(actions, m.send("esc", "back", m.screen.Back, backKeys...))
	}
	return append(actions, quit...)
}

func (m *model) rowActions() []action {
	rows := m.screen.Rows()
	if len(rows) == 0 {
		return nil
	}
	move := func(msg tea.KeyPressMsg) {
		m.cursor, m.moved = min(max(m.cursor+cursorMoves[msg.String()], 0), len(rows)-1), true
	}
	actions := []action{onKey("↑↓", "move", move, "up", "down", "k", "j", "ctrl+p", "ctrl+n", "home", "end")}
	if len(m.cutTexts) == 0 {
		actions = append(actions, onKey("", "", move, "pgup", "pgdown"))
	}
	if m.cursor < 0 {
		return actions
	}
	row := rows[m.cursor]
	showDetail := func() { m.showDetail(&row) }
	if row.Choose == nil {
		return append(actions, on("enter", "details", showDetail, "enter", "right"))
	}
	actions = append(actions, m.send("enter", "choose", row.Choose, "enter"))
	if row.Detail != nil || m.cursorCut {
		actions = append(actions, on("→", "details", showDetail, "right"))
	}
	return actions
}

// scrollActions scroll the texts that do not fit, with the arrows too if no list needs them.
func (m *model) scrollActions() []action {
	switch _, isConfirm := m.field.(*confirmField); {
	case len(m.cutTexts) == 0:
		return nil
	case isConfirm || m.detail != nil:
		return []action{onKey("↑↓", "scroll", m.scroll, scrollKeys...)}
	}
	return []action{onKey("pgup/dn", "scroll", m.scroll, "pgup", "pgdown")}
}

// helpLines drops its dots where that saves a line.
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
