//go:build unix

package cli

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"lcp-configure/probe/probetest"
)

const trustQuestion = "Let these run with your rights?"

func withAProgramToApprove(t *testing.T, variable, value string) *probetest.Sandbox {
	box := probetest.New(t)
	box.Setenv("TERM", "xterm-256color")
	box.Setenv(variable, value)
	box.Script("tools/lcp", "exit 1")
	box.Write(".lcp-config.json", `{"command": "tools/lcp"}`)
	box.Commit("tools/lcp", ".lcp-config.json")
	return box
}

func TestOnlyAYesIsAYes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		variable, value, prompt, keys string
		code                          int
		left                          string
	}{
		"y":                {"NO_COLOR", "", "❯ No", "y", exitOK, trustQuestion + " Yes"},
		"move and enter":   {"NO_COLOR", "1", "❯ No", "\x1b[D\r", exitOK, trustQuestion + " Yes"},
		"enter":            {"NO_COLOR", "1", "❯ No", "\r", exitProblem, trustQuestion + " No"},
		"end of input":     {"NO_COLOR", "", "❯ No", "\x1b[D\x04", exitProblem, trustQuestion + " No"},
		"ctrl+c":           {"NO_COLOR", "", "❯ No", "\x1b[D\x03", exitCancelled, trustQuestion + " Cancelled"},
		"accessible yes":   {"ACCESSIBLE", "1", "[y/N]", "yes\n", exitOK, "[y/N] yes"},
		"dumb enter":       {"TERM", "dumb", "[y/N]", "\n", exitProblem, "nothing was approved"},
		"dumb interrupted": {"TERM", "dumb", "[y/N]", "\x03", exitCancelled, "tools/lcp"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := withAProgramToApprove(t, c.variable, c.value)
			x := box.Terminal(box.Command("trust"), probetest.TerminalOptions{}).Await(c.prompt).Type(c.keys)
			if code := x.Wait(); code != c.code {
				t.Errorf("exit code %d, want %d", code, c.code)
			}
			if screen := x.Await(c.left).Text(); strings.Contains(screen, "❯") {
				t.Errorf("the buttons are still there:\n%s", screen)
			}
			if c.variable == "NO_COLOR" && c.value != "" && regexp.MustCompile(`\x1b\[(\d+;)*[349][0-8][;m]`).MatchString(x.Raw()) {
				t.Errorf("there is colour in %q", x.Raw())
			}
			if waits := strings.Contains(box.Run("serve", "--dry-run").Stderr, "trust"); waits == (c.code == exitOK) {
				t.Errorf("the program waits for approval: %v", waits)
			}
		})
	}
}

func TestASignalEndsTheQuestionAndRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	box := withAProgramToApprove(t, "NO_COLOR", "")
	cmd := box.Command("trust")
	x := box.Terminal(cmd, probetest.TerminalOptions{Silent: true}).Await("❯ No")
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if code := x.Wait(); code != exitCancelled {
		t.Errorf("exit code %d", code)
	}
}
