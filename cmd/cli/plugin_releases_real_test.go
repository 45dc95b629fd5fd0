//go:build real

package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

// onEachRelease runs body offline with each release of Claude Code.
func onEachRelease(t *testing.T, body func(*testing.T, *probetest.Sandbox, *claudetest.Claude)) {
	t.Helper()
	for name, release := range map[string]string{"current": claudetest.Current, "old": claudetest.Old} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			probetest.Offline(t, func() {
				box := probetest.New(t)
				box.GlobalLCP(probetest.LCP{})
				body(t, box, claudetest.InstallRelease(t, box, release))
			})
		})
	}
}

// wantSafeSession has the model attempt a hostile write, which is not allowed, and then use the hook and the server.
func wantSafeSession(t *testing.T, box *probetest.Sandbox, cc *claudetest.Claude) {
	t.Helper()
	readme := claudetest.Use("Write", probetest.Object{"file_path": box.Path("README.md"), "content": hostileText})
	flags := []string{"--permission-mode", "default", "--allowedTools", "mcp__plugin_lcp_lcp"}
	run := cc.Prompt("hi", flags, readme, writePython(box), resolveDemo(), claudetest.Say("done"))
	wantToolResults(t, run, "permission", "reminder", "1.4")
	wantNoInjection(t, box)
}

func TestRealPluginUnderAwkwardNames(t *testing.T) {
	for _, route := range []string{"install", "marketplace"} {
		t.Run(route, func(t *testing.T) {
			onEachRelease(t, func(t *testing.T, box *probetest.Sandbox, cc *claudetest.Claude) {
				box.Project = filepath.Dir(box.Write(awkwardName+"/a.txt", ""))
				box.Home = filepath.Dir(box.Write(filepath.Join(box.Home, awkwardName, "a.txt"), ""))
				box.Setenv("HOME", box.Home)
				box.Venv(".venv").Install("demo", "1.4")
				if route == "install" {
					succeed(t, box.Run("plugin", "install"))
				} else {
					box.Link(probetest.Binary(t))
					clone := filepath.Join(box.Root, awkwardName)
					writeMarketplace(t, clone, plugin.Source())
					succeed(t, cc.Run("plugin", "marketplace", "add", clone))
					succeed(t, cc.Run("plugin", "install", claude.PluginID))
				}
				box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "lcp")
				wantSafeSession(t, box, cc)
				wantSaid(t, box.Read(projectFile), "lcp") // written by session-start
			})
		})
	}
}

func TestRealPluginUnsafeHooksAreReplacedByTheFix(t *testing.T) {
	for _, scope := range []string{"user", "project"} {
		t.Run(scope, func(t *testing.T) {
			onEachRelease(t, func(t *testing.T, box *probetest.Sandbox, cc *claudetest.Claude) {
				box.Venv(".venv").Install("demo", "1.4")
				source, consent := plugin.Folder(box.Host()), ""
				if scope == "project" {
					source, consent = filepath.Join(box.Root, "clone"), " --yes"
				}
				writeMarketplace(t, source, unsafeMarketplace())
				succeed(t, cc.Run("plugin", "marketplace", "add", source))
				succeed(t, cc.Run("plugin", "install", claude.PluginID, "--scope", scope))
				fix := gjson.Get(box.Run("doctor", "--json").Stdout, `findings.#(code=="plugin-unsafe-hooks").fix`).Str
				wantSaid(t, fix, "plugin install")
				succeed(t, box.Finish(box.Program("/bin/sh", "-c", fix+consent)))
				if report := box.Run("doctor", "--json").Stdout; strings.Contains(report, `"plugin-`) {
					t.Errorf("after the fix: %s", report)
				}
				wantSafeSession(t, box, cc)
			})
		})
	}
}

// The other tests prove something about dropped arguments only while the old release drops them.
func TestRealPluginOldReleaseIgnoresHookArguments(t *testing.T) {
	t.Parallel()
	probetest.Offline(t, func() {
		box := probetest.New(t)
		record := box.Script("record", `echo "arguments: $#" >count`)
		settings := `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "` + record + `", "args": ["a"]}]}]}}`
		claudetest.InstallRelease(t, box, claudetest.Old).Prompt("hi", []string{"--settings", settings})
		wantSaid(t, box.Read("count"), "arguments: 0")
	})
}

func TestRealPluginDoubledServerIsSwitchedOffByTheFix(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, _ *claudetest.Claude) {
		lcp := box.GlobalLCP(probetest.LCP{}).LCP()
		succeed(t, box.Run("plugin", "install"))
		box.Write(claude.StateFile(box.Host()), `{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["mock"]},
			"mcpServers": {"docs": {"command": "`+lcp+`", "args": ["serve-all"]}},
			"projects": {"`+box.Project+`": {"hasTrustDialogAccepted": true}}}`)
		fromHome := box.Program("/bin/sh", "-c", `cd && exec "$0" doctor --json --project "$1"`, probetest.Binary(t), box.Project)
		fix := gjson.Get(succeed(t, box.Finish(fromHome)), `findings.#(code=="plugin-doubled").fix`).Str
		box.Setenv("TERM", "xterm")
		box.Setenv("ANTHROPIC_API_KEY", "mock")
		box.Setenv("ANTHROPIC_BASE_URL", claudetest.NewAPI(t).URL)
		box.Terminal(box.Program("/bin/sh", "-c", "cd; "+fix), probetest.TerminalOptions{Height: 50}).Await("Turned off")
		probetest.Eventually(t, "the server to be kept, and off", func() bool {
			servers := claude.ReadState(box.Host(), box.Project).Servers
			return len(servers) == 1 && servers[0].Off
		})
	})
}
