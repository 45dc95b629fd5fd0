//go:build unix

package tui

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"lcp-configure/plugin/client/claude"
	"lcp-configure/probe/probetest"
)

// wantExit checks the exit code and what stays in the scrollback.
func wantExit(t *testing.T, x *probetest.Terminal, code int, summary string) {
	t.Helper()
	if got := x.Wait(); got != code {
		t.Errorf("exit code %d, want %d", got, code)
	}
	x.Await(summary)
}

func TestTerminalRepairAcrossAResize(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Setenv("TERM", "xterm-256color")
	box.Write(configFile, `{"command": "~/gone/lcp", "expose": ["weather"]}`)
	x := box.Terminal(box.Command(), probetest.TerminalOptions{}).Await("recommended").Resize(60, 20)
	x.Await("Launchers").Type("\r").Await("y yes").Type("y").Await("Saved. lcp works").Type("\r")
	wantExit(t, x, 0, "Saved "+configFile)
	wantFile(t, box, configFile, `{"expose": ["weather"]}`)
}

func TestTerminalThatIsSilentAndColourless(t *testing.T) {
	t.Parallel()
	box, _ := project(t)
	box.Setenv("TERM", "xterm-256color")
	box.Setenv("NO_COLOR", "1")
	x := box.Terminal(box.Command(), probetest.TerminalOptions{Silent: true}).Await("✗").Type("q")
	wantExit(t, x, 1, "✗")
	if regexp.MustCompile(`\x1b\[(\d+;)*[349][0-8][;m]`).MatchString(x.Raw()) {
		t.Errorf("there is colour in %q", x.Raw())
	}
}

func TestTerminalThatIsDumbGetsPlainLines(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Setenv("TERM", "dumb")
	x := box.Terminal(box.Command(), probetest.TerminalOptions{Silent: true}).Await("q to quit:").Type("\n")
	wantExit(t, x, 0, "OK: Launcher")
	if strings.Contains(x.Raw(), "\x1b") {
		t.Errorf("there is an escape sequence in %q", x.Raw())
	}
}

func TestTerminalWithNoSizeGetsPlainLines(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Setenv("TERM", "xterm-256color")
	cmd := box.Program("/bin/sh", "-c", `/bin/stty rows 0 columns 0 && exec "$0"`, probetest.Binary(t))
	wantExit(t, box.Terminal(cmd, probetest.TerminalOptions{}).Await("q to quit:").Type("\n"), 0, "OK: Launcher")
}

func TestTerminalCancelEndsAHangingProbe(t *testing.T) {
	t.Parallel()
	type terminal = *probetest.Terminal
	for name, c := range map[string]struct {
		args   []string
		cancel func(terminal, *os.Process)
	}{
		"ctrl+c": {nil, func(x terminal, _ *os.Process) { x.Await("probing").Type("s").Await("Where should").Type("\x03") }},
		"SIGTERM": {nil, func(x terminal, wizard *os.Process) {
			x.Await("probing")
			_ = wizard.Signal(syscall.SIGTERM)
		}},
		"ctrl+c, accessible": {[]string{"--accessible"}, func(x terminal, _ *os.Process) {
			x.Await("stop waiting").Type("\n").Await("q to quit:").Type("\x03")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := healthy(t)
			box.Setenv("TERM", "xterm-256color")
			pids := box.Write(filepath.Join(box.Root, "pids"), "")
			box.Script("../hang", "echo $$ >>"+pids+"; exec /bin/sleep 300")
			box.Write(configFile, `{"command": "~/hang"}`)
			before := probetest.Snapshot(t, box.Project)
			cmd := box.Command(c.args...)
			x := box.Terminal(cmd, probetest.TerminalOptions{})
			probetest.Eventually(t, "the probe", func() bool { return box.Read(pids) != "" })
			c.cancel(x, cmd.Process)
			wantExit(t, x, 130, "Nothing was saved")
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

func TestThePluginsOptionsCountAsTheyDoForDoctor(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write("../.claude/plugins/installed_plugins.json", `{"version": 2, "plugins": {"`+claude.PluginID+`": [{"scope": "user"}]}}`)
	box.Write("../.claude/settings.json", `{"enabledPlugins": {"`+claude.PluginID+`": true},
		"pluginConfigs": {"`+claude.PluginID+`": {"options": {"lcpCommand": "~/gone/lcp"}}}}`)
	box.Setenv("TERM", "xterm-256color")
	box.Terminal(box.Command(), probetest.TerminalOptions{}).Await("✗ ~/gone/lcp").Type("\x03").Wait()
}
