package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

const (
	agentInit = `echo '{"type":"system","subtype":"init","tools":["mcp__lcp__resolve_library"],"mcp_servers":[{"name":"lcp","status":"connected"}]}'` + "\n"
	agentCall = `echo '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"mcp__lcp__resolve_library","input":{"name":"demo"}}]}}'` + "\n"
	agentDone = `echo '{"type":"result","subtype":"success","result":"demo 1.4 resolved"}'` + "\n"
)

func agentResult(version string) string {
	return `printf '%s\n' '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":[{"type":"text","text":"{\"status\":\"loaded\",\"version\":\"` + version + `\"}"}]}]}}'` + "\n"
}

// scriptedAgent is a signed-in claude whose prompt runs the script. It notes its workspace in ~/workspace.
func scriptedAgent(box *probetest.Sandbox, script string) {
	box.Script(filepath.Join(box.Bin, "claude"), `case $1 in auth) echo '{"loggedIn":true}'; exit;; plugin) echo '[]'; exit;; esac
pwd > "$HOME/workspace"
`+script)
}

func wantWorkspaceGone(t *testing.T, box *probetest.Sandbox) {
	t.Helper()
	if _, err := os.Stat(strings.TrimSpace(box.Read(filepath.Join(box.Home, "workspace")))); err == nil {
		t.Error("the workspace is still there")
	}
}

// wantAgent runs doctor --agent, and wants the finding (none if empty) and the last stage reached.
func wantAgent(t *testing.T, box *probetest.Sandbox, code, lastStage string, flags ...string) probetest.Result {
	t.Helper()
	result := box.Run(append([]string{"doctor", "--agent", "--json"}, flags...)...)
	report := gjson.Parse(result.Stdout)
	last := report.Get("agent.stages|@reverse|0")
	if report.Get(`findings.#(code%"agent-*").code`).Str != code || last.Get("stage").Str+" "+last.Get("state").Str != lastStage ||
		result.Code != min(len(code), 1) || report.Get("ok").Bool() != (code == "") || !gjson.Valid(result.Stdout) {
		t.Fatalf("want %q at %q; exit %d:\n%s%s", code, lastStage, result.Code, result.Stdout, result.Stderr)
	}
	if first, _, _ := strings.Cut(result.Stderr, "\n"); !strings.Contains(first, "uses your Claude account") {
		t.Errorf("it began with %q", first)
	}
	return result
}

func TestAgentOutcomeComesFromTheToolResult(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, code, stage string }{
		"right":  {agentInit + agentCall + agentResult("1.4") + agentDone, "", "result passed"},
		"wrong":  {agentInit + agentCall + agentResult("1.40") + agentDone, "agent-wrong-result", "result failed"},
		"prose":  {agentInit + agentDone, "agent-tool-not-called", "call failed"},
		"rescue": {strings.Replace(agentInit, "resolve_library", "diagnose_startup", 1) + "exec /bin/sleep 600", "agent-server-not-connected", "server failed"},
		"flood":  {agentInit + "exec /bin/cat /dev/zero", "agent-run-failed", "call failed"},
		"crash":  {`echo "bad key $ANTHROPIC_API_KEY" >&2; exit 1`, "agent-run-failed", "server failed"},
	} {
		t.Run(name, func(t *testing.T) {
			box := centralCase(t)
			box.Setenv("ANTHROPIC_API_KEY", "hunter2")
			scriptedAgent(box, c.script)
			if result := wantAgent(t, box, c.code, c.stage); strings.Contains(result.Stdout+result.Stderr, "hunter2") {
				t.Error("the key was printed")
			}
			wantWorkspaceGone(t, box)
		})
	}
}

func TestAgentFixesKeepTheLimitsAndNameTheRefusedCredential(t *testing.T) {
	box := centralCase(t)
	scriptedAgent(box, agentInit+`echo '{"type":"result","subtype":"error_max_turns"}'`)
	result := wantAgent(t, box, "agent-turns-spent", "call failed", "--max-budget-usd", "0.01", "--model", "opus")
	wantSaid(t, result.Stdout, "--agent --model opus --max-turns 6 --max-budget-usd 0.01")

	box.Setenv("ANTHROPIC_API_KEY", "hunter2")
	scriptedAgent(box, agentInit+`echo '{"error":"authentication_failed"}'`)
	wantSaid(t, wantAgent(t, box, "agent-not-signed-in", "call failed").Stdout, "unset ANTHROPIC_API_KEY")
}

func TestAgentThatIgnoresSIGTERMIsKilled(t *testing.T) {
	box := centralCase(t)
	scriptedAgent(box, `trap ': > "$HOME/asked"' TERM`+"\n"+agentInit+"while :; do /bin/sleep 1; done")
	wantAgent(t, box, "agent-timeout", "call failed", "--timeout", "3s")
	box.Read(filepath.Join(box.Home, "asked"))
	wantWorkspaceGone(t, box)
}

func TestInterruptedAgentReportsTheStagesReached(t *testing.T) {
	box := centralCase(t)
	scriptedAgent(box, agentInit+`kill -INT $PPID; exec /bin/sleep 600`)
	result := box.Run("doctor", "--agent", "--json")
	if got := gjson.Get(result.Stdout, "[ok,agent.stages.#.state]").Raw; result.Code != 130 || got != `[false,["passed","passed","passed","interrupted"]]` {
		t.Errorf("exit %d:\n%s%s", result.Code, result.Stdout, result.Stderr)
	}
	wantWorkspaceGone(t, box)
}

func TestAgentIsNotRunWhenItCannotPass(t *testing.T) {
	box := centralCase(t)
	wantAgent(t, box, "agent-cli-missing", "cli failed")
	scriptedAgent(box, "")
	box.Write(projectFile, `{"expose": ["absent"]}`)
	wantAgent(t, box, "agent-nothing-to-resolve", "server failed")
	box.Write(projectFile, "{oops")
	wantAgent(t, box, "agent-server-not-connected", "server failed")
	for _, flags := range []string{"--model haiku", "--agent --max-turns 0", "--agent --max-budget-usd NaN", "--agent --library demo", "--agent --offline"} {
		exits(t, box, 2, strings.Fields("doctor "+flags)...)
	}
	if _, err := os.Stat(filepath.Join(box.Home, "workspace")); err == nil {
		t.Error("the agent was prompted")
	}
}
