package tui

import (
	"strings"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"lcp-configure/tui/render"
)

// textBlock scrolls if it does not fit, and keeps its position under id. A log follows its end until it is scrolled away.
func (m *model) textBlock(id int, page render.Page, text string, isLog bool) block {
	lines := wrap(page, text)
	return block{kind: textKind, full: len(lines), draw: func(height int) []string {
		if height >= len(lines) {
			return lines
		}
		if m.texts[id] == nil {
			m.texts[id] = new(viewport.New())
		}
		view := m.texts[id]
		follows := isLog && view.AtBottom()
		view.SetWidth(page.Width)
		view.SetHeight(height - 1)
		view.SetContentLines(lines)
		if follows || view.PastBottom() {
			view.GotoBottom()
		}
		m.cutTexts = append(m.cutTexts, view)
		more := outOfView(view.YOffset(), len(lines)-view.YOffset()-view.Height(), "more line", "more lines")
		return append(strings.Split(view.View(), "\n"), more)
	}}
}

// scroll moves every text that does not fit.
func (m *model) scroll(msg tea.KeyPressMsg) {
	for _, text := range m.cutTexts {
		switch msg.Code {
		case tea.KeyHome:
			text.GotoTop()
		case tea.KeyEnd:
			text.GotoBottom()
		default:
			*text, _ = text.Update(msg)
		}
	}
}
