package probetest

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"lcp-configure/config/host/hosttest"
)

// TerminalOptions describe a terminal. The zero value is 80x24 and answers queries.
type TerminalOptions struct {
	Width, Height int
	Silent        bool // it answers no query
}

// Terminal runs a program in a pseudo-terminal, and emulates the screen.
type Terminal struct {
	t         T
	cmd       *exec.Cmd
	keys, tty *os.File
	modes     *term.State // as they were before the program
	drawn     chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

// Terminal starts a command from Command or Program. Set TERM first.
func (b *Sandbox) Terminal(cmd *exec.Cmd, options TerminalOptions) *Terminal {
	b.t.Helper()
	hosttest.NeedsPOSIX(b.t, "a pseudo-terminal")
	keys, tty, err := pty.Open()
	check(b.t, err)
	x := &Terminal{t: b.t, cmd: cmd, keys: keys, tty: tty, drawn: make(chan struct{}, 1), screen: vt.NewEmulator(80, 24)}
	b.t.Cleanup(func() { _, _ = tty.Close(), keys.Close() })
	x.Resize(cmp.Or(options.Width, 80), cmp.Or(options.Height, 24))
	x.modes, err = term.GetState(tty.Fd())
	check(b.t, err)
	replies := io.Writer(keys)
	if options.Silent {
		replies = io.Discard
	}
	go func() { _, _ = io.Copy(replies, x.screen) }()
	go func() { _, _ = io.Copy(display{x}, keys) }()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = tty, tty, tty, ownSession()
	check(b.t, cmd.Start())
	return x
}

// display takes the program's output.
type display struct{ *Terminal }

func (d display) Write(output []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	select {
	case d.drawn <- struct{}{}:
	default:
	}
	d.raw.Write(output)
	return d.screen.Write(output)
}

func (x *Terminal) locked(read func() string) string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return read()
}

// Text is what the screen shows.
func (x *Terminal) Text() string { return x.locked(x.screen.String) }

// Render is Text with its colours.
func (x *Terminal) Render() string { return x.locked(x.screen.Render) }

// Raw is every byte that the program has written.
func (x *Terminal) Raw() string { return x.locked(x.raw.String) }

// Await returns as soon as the screen shows the text, however it is spaced or wrapped between words.
func (x *Terminal) Await(text string) *Terminal {
	x.t.Helper()
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return x.Until(text, func() bool { return strings.Contains(squeeze(x.Text()), squeeze(text)) })
}

// Until returns as soon as done holds, which it asks after each piece of output.
func (x *Terminal) Until(what string, done func() bool) *Terminal {
	x.t.Helper()
	for timeout := time.After(patience); !done(); {
		select {
		case <-x.drawn:
		case <-timeout:
			x.t.Fatalf("waited %v for %q on this screen:\n%s", patience, what, x.Text())
		}
	}
	return x
}

// Type sends bytes as keys: "\r" is Enter, and "\x03" is Ctrl-C.
func (x *Terminal) Type(keys string) *Terminal {
	x.t.Helper()
	_, err := x.keys.WriteString(keys)
	check(x.t, err)
	return x
}

// Resize changes the window's size.
func (x *Terminal) Resize(width, height int) *Terminal {
	x.t.Helper()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.screen.Resize(width, height)
	check(x.t, pty.Setsize(x.keys, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
	return x
}

// Wait returns the program's exit code, and fails unless it has left the terminal as it found it.
func (x *Terminal) Wait() int {
	x.t.Helper()
	defer time.AfterFunc(patience, func() { _ = x.cmd.Process.Kill() }).Stop()
	_ = x.cmd.Wait()
	// Some systems revoke a terminal when its session ends, and then there is nothing to compare.
	if modes, err := term.GetState(x.tty.Fd()); err == nil && *modes != *x.modes {
		x.t.Fatalf("the terminal's modes were not restored")
	}
	x.Until("the main screen and the cursor", func() bool {
		x.mu.Lock()
		defer x.mu.Unlock()
		raw := x.raw.String()
		return !x.screen.IsAltScreen() && strings.LastIndex(raw, ansi.HideCursor) <= strings.LastIndex(raw, ansi.ShowCursor)
	})
	return x.cmd.ProcessState.ExitCode()
}
