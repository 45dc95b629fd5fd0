package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// buttons stand for the rows of a yes-or-no question. Side by side, they leave ↑ and ↓ to the text above.
type buttons struct {
	*huh.Confirm
	yes, no flow.Row
	agreed  bool
}

// buttonsFor is nil unless the rows are a yes and a no.
func buttonsFor(rows []flow.Row) *buttons {
	with := func(key string) int { return slices.IndexFunc(rows, func(row flow.Row) bool { return row.Key == key }) }
	yes, no := with(flow.KeyYes), with(flow.KeyNo)
	if len(rows) != 2 || yes < 0 || no < 0 {
		return nil
	}
	b := &buttons{yes: rows[yes], no: rows[no], agreed: rows[yes].Default}
	b.Confirm = newButtons(b.yes.Label, b.no.Label, &b.agreed)
	b.WithTheme(theme).WithKeyMap(buttonKeys()).Focus()
	return b
}

// actions answer at once, and not by huh's message, which a key typed ahead could overtake.
func (b *buttons) actions() []action {
	chosen := b.no
	if b.agreed {
		chosen = b.yes
	}
	toggle := action{buttonKeys().Confirm.Toggle, func(msg tea.KeyPressMsg) { b.Update(msg) }}
	return []action{toggle, on("enter", "choose", chosen.Choose, "enter")}
}

func (b *buttons) draw(width int) []string {
	lines := []string{ansi.Truncate(b.View(), width, "")}
	if b.yes.Note != "" {
		lines = append(lines, render.Quiet.Render(clip("  "+safe(b.yes.Note), width, false)))
	}
	return lines
}
