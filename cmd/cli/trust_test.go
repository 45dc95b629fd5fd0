package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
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

func TestRenamingTheLegacyFileApprovesNothing(t *testing.T) {
	box := centralCase(t)
	ran := filepath.Join(box.Root, "ran")
	program := box.Script(filepath.Join(box.Root, "elsewhere", "run"), `: > '`+ran+`'; exec lcp "$@"`)
	box.Commit(box.Write("mine.py", ""), box.Write(".lcp.json", `{"command": "`+program+`", "preload": ["mine"]}`))
	box.Run("--non-interactive", "--dry-run")
	wantSaid(t, box.Run("--non-interactive").Stdout, "renamed .lcp.json")
	argv := box.Run("serve", "--dry-run").Stdout
	if host.Exists(ran) || !strings.Contains(argv, "serve-all") || strings.Contains(argv, "--preload") {
		t.Errorf("the program ran: %v; the server: %s", host.Exists(ran), argv)
	}
	exits(t, box, 0, "trust")
	wantSaid(t, exits(t, box, 0, "serve", "--dry-run"), program+" serve-all", "--preload mine")
}

func TestSeedingApprovesNothing(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	global, pointedAt := box.GlobalLCP(probetest.LCP{}), box.Venv(filepath.Join(box.Root, "elsewhere"))
	box.Commit(box.Write("pyproject.toml", ""), box.Write(".pdm-python", pointedAt.Python))
	box.Setenv("CLAUDE_PLUGIN_OPTION_PYTHONPATH", global.Python)
	exits(t, box, 0, "hook", "session-start")
	wantSaid(t, box.Read(".lcp-config.json"), pointedAt.Python)
	wantSaid(t, exits(t, box, 1, "serve", "--dry-run"), ".pdm-python, which git tracks")
	exits(t, box, 0, "trust")
	exits(t, box, 0, "serve", "--dry-run")
}
