package tui

import (
	"context"
	"errors"
	"io"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
)

func newButtons(yes, no string, answer *bool) *huh.Confirm {
	return huh.NewConfirm().Affirmative(yes).Negative(no).Value(answer).WithButtonAlignment(lipgloss.Left)
}

func buttonKeys() *huh.KeyMap {
	keys := huh.NewDefaultKeyMap()
	keys.Confirm.Toggle = key.NewBinding(key.WithKeys("left", "right", "h", "l", "tab"), key.WithHelp("←→", "move"))
	keys.Confirm.Submit = key.NewBinding(key.WithKeys("enter", "ctrl+j"), key.WithHelp("enter", "choose"))
	keys.Confirm.Reject.SetKeys("n", "N", "esc", "ctrl+d")
	return keys
}

// Confirm asks a yes-or-no question under what is already on the terminal, and then
// clears it away. Enter alone is no; Ctrl-C is context.Canceled.
func Confirm(ctx context.Context, question string, in io.Reader, out io.Writer, environ []string) (yes bool, err error) {
	// An interrupted program draws no last frame, which would leave the buttons behind.
	quitInstead := tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
		if _, interrupted := msg.(tea.InterruptMsg); interrupted {
			return tea.QuitMsg{}
		}
		return msg
	})
	err = huh.NewForm(huh.NewGroup(newButtons("Yes", "No", &yes).Title(question))).WithTheme(theme).WithKeyMap(buttonKeys()).
		WithProgramOptions(append(onTerminal(in, out, environ), quitInstead)...).RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil {
		return false, context.Canceled
	}
	return yes && err == nil, err
}

// onTerminal leaves signals to the caller's context; a second handler would race with it.
func onTerminal(in io.Reader, out io.Writer, environ []string) []tea.ProgramOption {
	return []tea.ProgramOption{tea.WithoutSignalHandler(), tea.WithInput(in), tea.WithOutput(out), tea.WithEnvironment(environ)}
}
