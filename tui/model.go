package tui

import (
	"context"
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/spinner"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"lcp-configure/tui/flow"
)

// model is the full-screen front end. It keeps only where the person is looking;
// everything else is the wizard's.
type model struct {
	wizard        *flow.Wizard
	news          tea.Cmd
	width, height int
	frame         int
	spinning      bool
	cancelled     bool

	screen flow.Screen
	place
	drawn string
}

// place starts afresh with each question.
type place struct {
	cursor      int  // among the rows, or the picker's matches; -1 for none
	moved       bool // until then the cursor follows the default
	scroll      int
	detail      *flow.Row
	input       textinput.Model
	completions []string

	// What the last drawing had to leave out.
	hiddenText, textPage int
	cursorCut            bool
}

type (
	newsMsg struct{}
	tickMsg struct{}
)

func newModel(ctx context.Context, wizard *flow.Wizard) *model {
	m := &model{wizard: wizard, news: func() tea.Msg {
		select {
		case <-wizard.Changed():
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
	case tickMsg:
		m.frame, m.spinning = m.frame+1, false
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
	if msg.String() == "alt+esc" { // Esc twice in quick succession arrives as this
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		m.follow()
		return m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
	}
	for _, a := range m.actions() {
		if key.Matches(msg, a.Binding) {
			a.do(msg.String())
			return nil
		}
	}
	return m.edit(msg)
}

// follow takes up the wizard's screen, keeping the cursor on its row as others come and go.
func (m *model) follow() {
	before := m.screen
	if m.screen = m.wizard.Screen(); m.screen.Serial != before.Serial {
		m.place = place{input: newInput(m.screen.Field)}
	}
	if picker := m.screen.Picker; picker != nil {
		m.cursor = max(0, min(m.cursor, len(picker.Matching(m.input.Value()))-1))
		return
	}
	rows := m.screen.Rows()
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

// spin keeps one tick under way while anything is being waited for.
func (m *model) spin() tea.Cmd {
	if m.spinning || m.screen.Busy == "" && !anyProbing(m.screen) {
		return nil
	}
	m.spinning = true
	return tea.Tick(spinner.MiniDot.FPS, func(time.Time) tea.Msg { return tickMsg{} })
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

func (m *model) scrollBy(by int) { m.scroll = min(max(m.scroll+by, 0), m.hiddenText) }

// turnPage scrolls the texts by what they show. A log is scrolled from its end.
func (m *model) turnPage(direction int) {
	if isLog := len(m.screen.Sections) > 0 && m.screen.Sections[0].Log != nil; isLog == (direction < 0) {
		m.scrollBy(m.textPage)
	} else {
		m.scrollBy(-m.textPage)
	}
}

func (m *model) openDetail(row flow.Row) { m.detail, m.scroll = &row, 0 }

func (m *model) closeDetail() { m.detail, m.scroll = nil, 0 }

func (m *model) cancel() { m.cancelled = true }
