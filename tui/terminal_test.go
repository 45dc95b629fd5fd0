//go:build unix

package tui

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"lcp-configure/probe/probetest"
)

// terminal runs the real binary in a pseudo-terminal.
type terminal struct {
	t           *testing.T
	cmd         *exec.Cmd
	keys, tty   *os.File
	modesBefore *term.State

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

// start opens the wizard. A silent terminal answers none of its queries.
func start(t *testing.T, box *probetest.Sandbox, silent bool, args ...string) *terminal {
	t.Helper()
	keys, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	x := &terminal{t: t, cmd: box.Command(args...), keys: keys, tty: tty, screen: vt.NewEmulator(80, 24)}
	t.Cleanup(func() { _, _ = tty.Close(), keys.Close() })
	x.resize(80, 24)
	x.modesBefore, _ = term.GetState(tty.Fd())
	x.cmd.Stdin, x.cmd.Stdout, x.cmd.Stderr = tty, tty, tty
	x.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := x.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	replies := io.Writer(keys)
	if silent {
		replies = io.Discard
	}
	go func() { _, _ = io.Copy(replies, x.screen) }()
	go func() { _, _ = io.Copy(x, keys) }()
	return x
}

func (x *terminal) Write(output []byte) (int, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.raw.Write(output)
	return x.screen.Write(output)
}

func (x *terminal) resize(width, height int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.screen.Resize(width, height)
	if err := pty.Setsize(x.keys, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		x.t.Fatal(err)
	}
}

func (x *terminal) look() (screen, raw string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.screen.String(), x.raw.String()
}

// await waits for a text, and then types.
func (x *terminal) await(text, keys string) *terminal {
	x.t.Helper()
	defer func() {
		if screen, _ := x.look(); x.t.Failed() {
			x.t.Log("\n" + screen)
		}
	}()
	probetest.Eventually(x.t, text, func() bool {
		screen, _ := x.look()
		return strings.Contains(words(screen), text)
	})
	_, _ = x.keys.WriteString(keys)
	return x
}

// ends checks the exit code, what stays in the scrollback, and that the terminal is as it was.
func (x *terminal) ends(code int, summary string) {
	x.t.Helper()
	_ = x.cmd.Wait()
	if got := x.cmd.ProcessState.ExitCode(); got != code {
		x.t.Errorf("exit code %d, want %d", got, code)
	}
	probetest.Eventually(x.t, "the main screen", func() bool {
		x.mu.Lock()
		defer x.mu.Unlock()
		return !x.screen.IsAltScreen()
	})
	x.await(summary, "")
	if modes, err := term.GetState(x.tty.Fd()); err == nil && *modes != *x.modesBefore {
		x.t.Error("the terminal's modes were not restored")
	}
	if _, raw := x.look(); strings.LastIndex(raw, "\x1b[?25l") > strings.LastIndex(raw, "\x1b[?25h") {
		x.t.Error("the cursor stays hidden")
	}
}

func TestTerminalRepairAcrossAResize(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Setenv("TERM", "xterm-256color")
	box.Write(configFile, `{"command": "~/gone/lcp", "expose": ["weather"]}`)
	x := start(t, box, false).await("recommended", "")
	x.resize(60, 20)
	x.await("Overview 1/6", "\r").await("y yes", "y").await("lcp works", "\r").ends(0, "Saved "+configFile)
	wantFile(t, box, configFile, `{"expose": ["weather"]}`)
}

func TestTerminalThatIsSilentAndColourless(t *testing.T) {
	t.Parallel()
	box, _ := project(t)
	box.Setenv("TERM", "xterm-256color")
	box.Setenv("NO_COLOR", "1")
	x := start(t, box, true).await("✗", "q")
	x.ends(1, "✗")
	if _, raw := x.look(); regexp.MustCompile(`\x1b\[(\d+;)*[349][0-8][;m]`).MatchString(raw) {
		t.Errorf("there is colour in %q", raw)
	}
}

func TestTerminalThatIsDumbGetsPlainLines(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Setenv("TERM", "dumb")
	x := start(t, box, true).await("q to quit:", "\n")
	x.ends(0, "OK:")
	if _, raw := x.look(); strings.Contains(raw, "\x1b") {
		t.Errorf("there is an escape sequence in %q", raw)
	}
}

func TestTerminalCancelEndsAHangingProbe(t *testing.T) {
	t.Parallel()
	ctrlC := func(x *terminal) { x.await("", "\x03") }
	for name, c := range map[string]struct {
		args   []string
		cancel func(*terminal)
	}{
		"ctrl+c":             {nil, func(x *terminal) { ctrlC(x.await("probing", "s").await("Where should", "")) }},
		"SIGTERM":            {nil, func(x *terminal) { _ = x.await("probing", "").cmd.Process.Signal(syscall.SIGTERM) }},
		"ctrl+c, accessible": {[]string{"--accessible"}, func(x *terminal) { ctrlC(x.await("stop waiting", "\n").await("q to quit:", "")) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := healthy(t)
			box.Setenv("TERM", "xterm-256color")
			pids := box.Write(filepath.Join(box.Root, "pids"), "")
			box.Script("../hang", "echo $$ >>"+pids+"; exec /bin/sleep 300")
			box.Write(configFile, `{"command": "~/hang"}`)
			before := probetest.Snapshot(t, box.Project)
			x := start(t, box, false, c.args...)
			probetest.Eventually(t, "the probe", func() bool { return box.Read(pids) != "" })
			c.cancel(x)
			x.ends(130, "Nothing was saved")
			for field := range strings.FieldsSeq(box.Read(pids)) {
				if pid, _ := strconv.Atoi(field); syscall.Kill(pid, 0) == nil {
					t.Errorf("probe %d is still running", pid)
				}
			}
			if probetest.Snapshot(t, box.Project) != before {
				t.Error("the project has changed")
			}
		})
	}
}
