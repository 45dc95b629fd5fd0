package tui

import (
	"context"
	"slices"
	"time"
	"unicode"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/spinner"
	"charm.land/bubbles/v2/textinput"
	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// gather lets the news of many probes share one redraw, so that keys do not queue behind them.
const gather = 25 * time.Millisecond

// model is the full-screen front end. It keeps only where the person is looking;
// everything else is the wizard's.
type model struct {
	wizard        *flow.Wizard
	news          tea.Cmd
	width, height int
	spinner       spinner.Model
	spinning      bool
	cancelled     bool

	screen flow.Screen
	place
	drawn string
}

// place starts afresh with each question.
type place struct {
	cursor      int                     // among the rows, or the picker's matches; -1 for none
	moved       bool                    // until then the cursor follows the default
	buttons     *buttons                // in place of the cursor
	texts       map[int]*viewport.Model // by block
	detail      *flow.Row
	input       textinput.Model
	completions []string

	// What the last drawing had to leave out.
	cutTexts  []*viewport.Model
	cursorCut bool
}

type newsMsg struct{}

func newModel(ctx context.Context, wizard *flow.Wizard) *model {
	m := &model{wizard: wizard, spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot), spinner.WithStyle(render.Accent)), news: func() tea.Msg {
		select {
		case <-wizard.Changed():
			time.Sleep(gather)
			return newsMsg{}
		case <-ctx.Done():
			return nil
		}
	}}
	m.follow()
	return m
}

func (m *model) Init() tea.Cmd { return m.news }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case newsMsg:
		m.wizard.Refresh()
		next = m.news
	case spinner.TickMsg:
		if m.spinning {
			m.spinner, next = m.spinner.Update(msg)
		}
	case tea.KeyPressMsg:
		next = m.press(msg)
	default:
		next = m.edit(msg)
	}
	if m.cancelled || m.wizard.Done() {
		return m, tea.Quit
	}
	m.follow()
	m.drawn = m.draw()
	return m, tea.Batch(next, m.spin())
}

func (m *model) View() tea.View {
	view := tea.NewView(m.drawn)
	view.AltScreen = true
	return view
}

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	if m.cancelled || m.wizard.Done() { // keys typed ahead arrive until the program has ended
		return nil
	}
	if msg.String() == "ctrl+z" { // the terminal is raw, so job control is ours to pass on
		return tea.Suspend
	}
	if m.followsEscape(msg) {
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		m.follow()
		msg.Mod &^= tea.ModAlt
		return m.press(msg)
	}
	for _, a := range m.actions() {
		if key.Matches(msg, a.Binding) {
			a.do(msg)
			return nil
		}
	}
	return m.edit(msg)
}

// followsEscape holds for a key that came hard on Esc, which a terminal sends as it
// sends Alt. Where text is typed, Alt and a letter is left to edit it.
func (m *model) followsEscape(msg tea.KeyPressMsg) bool {
	if !msg.Mod.Contains(tea.ModAlt) {
		return false
	}
	return msg.Code == tea.KeyEscape || msg.String() == "ctrl+alt+c" || !m.isTyping() && unicode.IsLetter(msg.Code)
}

func (m *model) isTyping() bool {
	return m.detail == nil && (m.screen.Field != nil || m.screen.Picker != nil)
}

// follow takes up the wizard's screen, keeping the cursor on its row as others come and go.
func (m *model) follow() {
	before := m.screen
	if m.screen = m.wizard.Screen(); m.screen.Serial != before.Serial {
		m.place = place{input: newInput(m.screen.Field), texts: map[int]*viewport.Model{}}
	}
	if picker := m.screen.Picker; picker != nil {
		m.cursor = max(0, min(m.cursor, len(picker.Matching(m.input.Value()))-1))
		return
	}
	rows := m.screen.Rows()
	if m.buttons == nil {
		m.buttons = buttonsFor(rows)
	}
	if m.moved && m.cursor >= 0 {
		label := before.Rows()[m.cursor].Label
		if m.cursor < len(rows) && rows[m.cursor].Label == label {
			return
		}
		if m.cursor = slices.IndexFunc(rows, func(row flow.Row) bool { return row.Label == label }); m.cursor >= 0 {
			return
		}
	}
	m.cursor, m.moved = slices.IndexFunc(rows, func(row flow.Row) bool { return row.Default }), false
}

// spin starts the spinner when a wait begins.
func (m *model) spin() tea.Cmd {
	was := m.spinning
	if m.spinning = m.screen.Busy != "" || anyProbing(m.screen); was || !m.spinning {
		return nil
	}
	return m.spinner.Tick
}

func anyProbing(screen flow.Screen) bool {
	return slices.ContainsFunc(screen.Rows(), func(row flow.Row) bool { return row.State == flow.Probing })
}

func (m *model) move(by int) {
	count := len(m.screen.Rows())
	if picker := m.screen.Picker; picker != nil {
		count = len(picker.Matching(m.input.Value()))
	}
	m.cursor, m.moved = min(max(m.cursor+by, 0), count-1), true
}

// showDetail opens a row in full, or with nil closes it.
func (m *model) showDetail(row *flow.Row) {
	m.detail = row
	clear(m.texts)
}

func (m *model) cancel() { m.cancelled = true }
