package cli_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// clonedLauncher is a project whose config names a launcher that git tracks.
func clonedLauncher(t *testing.T) (box *probetest.Sandbox, isUsed func() bool) {
	t.Helper()
	box = centralCase(t)
	program := box.Script("tools/run", `exec lcp "$@"`)
	box.Commit("tools", box.Write(".lcp-config.json", `{"command": "tools/run"}`))
	return box, func() bool { return gjson.Get(box.Run("serve", "--dry-run", "--json").Stdout, "argv.0").Str == program }
}

func TestTrustApprovesUntilTheProgramChanges(t *testing.T) {
	box, isUsed := clonedLauncher(t)
	wantSaid(t, exits(t, box, 0, "trust", "--dry-run"), "git tracks tools/run")
	if isUsed() {
		t.Fatal("it is used before approval")
	}
	wantSaid(t, exits(t, box, 0, "trust"), "Approved")
	if !isUsed() {
		t.Fatal("it is not used once approved")
	}
	wantSaid(t, exits(t, box, 0, "trust"), "Nothing here waits")
	box.Script("tools/run", `exec lcp "$@" # changed`)
	if isUsed() {
		t.Error("it is used after a change")
	}
}

func TestTrustApprovesOnlyTheProgramNamed(t *testing.T) {
	box, isUsed := clonedLauncher(t)
	box.Commit(box.Script("tools/other", "exit 1"))
	exits(t, box, 2, "trust", "tools/missing")
	wantSaid(t, exits(t, box, 0, "trust", "tools/other"), "Approved")
	if isUsed() {
		t.Error("approving one program approved another")
	}
}

func TestTrustAsksInATerminal(t *testing.T) {
	for answer, wantCode := range map[string]int{"y\r": 0, "n\r": 1, "\x03": 130} {
		t.Run(answer, func(t *testing.T) {
			box, isUsed := clonedLauncher(t)
			box.Setenv("TERM", "xterm-256color")
			terminal := box.Terminal(box.Command("trust"), probetest.TerminalOptions{})
			code := terminal.Await("Let these run").Type(answer).Wait()
			if used := isUsed(); code != wantCode || used != (wantCode == 0) {
				t.Errorf("exit code %d, used: %v\n%s", code, used, terminal.Text())
			}
		})
	}
}
