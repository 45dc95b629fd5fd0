package tui

import (
	"context"
	"slices"
	"time"
	"unicode"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/spinner"
	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// batchWindow lets the results of many probes share one redraw, so that keys do not queue behind them.
const batchWindow = 25 * time.Millisecond

// model is the full-screen front end. It holds the cursor and the scrolling; everything else is the wizard's.
type model struct {
	wizard        *flow.Wizard
	awaitChange   tea.Cmd
	width, height int
	spinner       spinner.Model
	spinning      bool
	cancelled     bool

	screen flow.Screen
	viewState
	frame string
}

// viewState is reset with each question.
type viewState struct {
	field  field
	cursor int                     // among the live rows; -1 for none
	moved  bool                    // until then the cursor follows the default
	texts  map[int]*viewport.Model // by section
	detail *flow.Row

	// What the last frame had to leave out.
	cutTexts  []*viewport.Model
	cursorCut bool
}

type changedMsg struct{}

func newModel(ctx context.Context, wizard *flow.Wizard) *model {
	m := &model{wizard: wizard, spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot), spinner.WithStyle(render.Accent))}
	m.awaitChange = func() tea.Msg {
		select {
		case <-wizard.Changed():
			time.Sleep(batchWindow)
			return changedMsg{}
		case <-ctx.Done():
			return nil
		}
	}
	m.syncScreen()
	return m
}

func (m *model) Init() tea.Cmd { return m.awaitChange }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case changedMsg:
		m.wizard.Refresh()
		next = m.awaitChange
	case spinner.TickMsg:
		if m.spinning {
			m.spinner, next = m.spinner.Update(msg)
		}
	case tea.KeyPressMsg:
		next = m.press(msg)
	default:
		next = m.updateField(msg)
	}
	if m.cancelled || m.wizard.Done() {
		return m, tea.Quit
	}
	m.syncScreen()
	m.frame = m.draw()
	wasSpinning := m.spinning
	m.spinning = m.screen.Busy != "" || anyProbing(m.screen)
	if m.spinning && !wasSpinning {
		next = tea.Batch(next, m.spinner.Tick)
	}
	return m, next
}

func (m *model) View() tea.View {
	view := tea.NewView(m.frame)
	view.AltScreen = true
	return view
}

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case m.cancelled || m.wizard.Done(): // keys typed ahead arrive until the program has ended
		return nil
	case msg.String() == "ctrl+z": // the terminal is raw, so job control is ours to pass on
		return tea.Suspend
	case m.followsEscape(msg):
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		m.syncScreen()
		msg.Mod &^= tea.ModAlt
		return m.press(msg)
	}
	for _, a := range m.actions() {
		if key.Matches(msg, a.Binding) {
			a.do(msg)
			return nil
		}
	}
	return m.updateField(msg)
}

func (m *model) updateField(msg tea.Msg) tea.Cmd {
	if m.field == nil || m.detail != nil {
		return nil
	}
	return m.field.update(msg)
}

// followsEscape is true of a key pressed right after Esc, which a terminal sends as it
// sends Alt. Where text is typed, Alt and a letter is left to edit it.
func (m *model) followsEscape(msg tea.KeyPressMsg) bool {
	return msg.Mod.Contains(tea.ModAlt) &&
		(msg.Code == tea.KeyEscape || msg.String() == "ctrl+alt+c" || !m.isTyping() && unicode.IsLetter(msg.Code))
}

func (m *model) isTyping() bool {
	return m.detail == nil && (m.screen.Input != nil || m.screen.Picker != nil)
}

// syncScreen takes the wizard's screen, and keeps the cursor on its row as others come and go.
func (m *model) syncScreen() {
	before := m.screen
	m.screen = m.wizard.Screen()
	if m.screen.Serial != before.Serial {
		m.viewState = viewState{texts: map[int]*viewport.Model{}}
	}
	if m.field == nil {
		m.field = newField(m.screen)
	}
	rows := m.screen.Rows()
	if m.moved {
		label := before.Rows()[m.cursor].Label
		if m.cursor >= len(rows) || rows[m.cursor].Label != label {
			m.cursor = slices.IndexFunc(rows, func(row flow.Row) bool { return row.Label == label })
		}
	}
	if !m.moved || m.cursor < 0 {
		m.cursor, m.moved = slices.IndexFunc(rows, func(row flow.Row) bool { return row.Default }), false
	}
}

func anyProbing(screen flow.Screen) bool {
	return slices.ContainsFunc(screen.Rows(), func(row flow.Row) bool { return row.State == flow.Probing })
}

// showDetail opens a row in full, or with nil closes it.
func (m *model) showDetail(row *flow.Row) {
	m.detail = row
	clear(m.texts)
}
