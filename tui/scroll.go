package tui

import (
	"strings"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
)

// drawText shows the part of a text that is scrolled to. A log follows its end until it is scrolled away from there.
func (m *model) drawText(index int, b block, width int) []string {
	if !b.isCut() {
		return b.lines
	}
	text := m.texts[index]
	if text == nil {
		text = new(viewport.New())
		m.texts[index] = text
	}
	follows := b.tail && text.AtBottom()
	text.SetWidth(width)
	text.SetHeight(b.height - 1)
	if text.SetContentLines(b.lines); follows || text.PastBottom() {
		text.GotoBottom()
	}
	m.cutTexts = append(m.cutTexts, text)
	more := outOfView(text.YOffset(), len(b.lines)-text.YOffset()-text.Height(), "more line", "more lines")
	return append(strings.Split(text.View(), "\n"), more)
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

func (m *model) scrollAction(label string, keys ...string) action {
	return onEach(label, "scroll", m.scroll, keys...)
}
