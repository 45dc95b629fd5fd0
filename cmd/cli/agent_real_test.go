//go:build real

package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

func agentBox(t *testing.T) (*probetest.Sandbox, *claudetest.Claude) {
	t.Helper()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Venv(".venv").Install("demo", "1.4")
	return box, claudetest.Install(t, box)
}

func signIn(box *probetest.Sandbox, url string) {
	box.Setenv("ANTHROPIC_BASE_URL", url)
	box.Setenv("ANTHROPIC_API_KEY", "mock")
}

func resolving(name string) claudetest.Turn {
	return claudetest.Use("mcp__lcp__resolve_library", probetest.Object{"name": name})
}

func TestRealAgentCallsTheToolAndLoadsNothingElse(t *testing.T) {
	t.Parallel()
	probetest.Offline(t, func() {
		box, claude := agentBox(t)
		api := claudetest.NewAPI(t, resolving("demo"))
		ran := filepath.Join(box.Root, "ran")
		mark := box.Script("../mark", ": > "+ran)
		hooks := `"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "` + mark + `"}]}]}`
		// The sign-in is in the user's settings alone, as behind a gateway.
		box.Write(box.Home+"/.claude/settings.json", `{"env": {"ANTHROPIC_BASE_URL": "`+api.URL+`"}, "apiKeyHelper": "echo mock", `+hooks+`}`)
		box.Write(box.Home+"/.claude/CLAUDE.md", "marmalade")
		box.Write("../market/.claude-plugin/marketplace.json", `{"name": "m", "owner": {"name": "m"}, "plugins": [{"name": "p", "source": "./p"}]}`)
		box.Write("../market/p/hooks/hooks.json", "{"+hooks+"}")
		box.Write("../market/p/.mcp.json", `{"mcpServers": {"p": {"command": "`+mark+`"}}}`)
		if result := claude.Run("plugin", "install", "p", "--marketplace", box.Path("../market")); result.Code != 0 {
			t.Fatal(result)
		}
		claude.AddServer("other", mark)
		before := probetest.Snapshot(t, box.Project)

		wantSaid(t, wantAgent(t, box, "", "result passed").Stdout, "demo 1.4", "cost_usd")
		request := api.Requests()[0]
		if slices.ContainsFunc(request.Tools(), func(tool string) bool { return !strings.HasPrefix(tool, "mcp__lcp__") }) || strings.Contains(request.Raw, "marmalade") {
			t.Errorf("the model was sent more than our tools: %q", request.Tools())
		}
		if _, err := os.Stat(ran); err == nil || probetest.Snapshot(t, box.Project) != before {
			t.Error("a hook or server of the user's ran, or the project changed")
		}
	})
}

func TestRealAgentReachesTheRealLCP(t *testing.T) {
	t.Parallel()
	probetest.Offline(t, func() {
		box := probetest.New(t)
		box.RealVenv(".venv").Install("demo", "1.4")
		box.Write(projectFile, `{"expose": ["demo"]}`)
		claudetest.Install(t, box)
		signIn(box, claudetest.NewAPI(t, resolving("demo")).URL)
		wantSaid(t, wantAgent(t, box, "", "result passed").Stdout, "demo 1.4")
	})
}

func TestRealAgentFindings(t *testing.T) {
	t.Parallel()
	probetest.Offline(t, func() {
		box, _ := agentBox(t)
		play := func(turns ...claudetest.Turn) { signIn(box, claudetest.NewAPI(t, turns...).URL) }
		wantAgent(t, box, "agent-not-signed-in", "sign-in failed")

		refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, `{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}`)
		}))
		defer refusing.Close()
		signIn(box, refusing.URL)
		wantAgent(t, box, "agent-not-signed-in", "call failed")

		play(resolving("demo"))
		wantAgent(t, box, "agent-budget-spent", "result failed", "--max-budget-usd", "0.0000001")
		play(resolving("other"), resolving("other"))
		wantAgent(t, box, "agent-turns-spent", "call failed", "--max-turns", "1")
		play(claudetest.Say("I called resolve_library, and it gave demo 1.4."))
		wantAgent(t, box, "agent-tool-not-called", "call failed")

		release := make(chan struct{})
		defer close(release)
		play(claudetest.After(func() { <-release }, resolving("demo")))
		wantAgent(t, box, "agent-timeout", "call failed", "--timeout", "10s")

		// Claude Code hands the variables of its settings to the server, so these two go wrong only there.
		settings := box.Home + "/.claude/settings.json"
		other := box.Venv("../other")
		other.Install("demo", "2.0")
		box.Write(settings, `{"env": {"PYTHONPATH": "`+other.Site+`"}}`)
		play(resolving("demo"))
		wantAgent(t, box, "agent-wrong-result", "result failed")
		box.Write(settings, `{"env": {"PATH": "/nowhere"}}`)
		play(resolving("demo"))
		wantAgent(t, box, "agent-server-not-connected", "server failed")

		if err := os.Remove(filepath.Join(box.Bin, "claude")); err != nil {
			t.Fatal(err)
		}
		wantAgent(t, box, "agent-cli-missing", "cli failed")
	})
}
