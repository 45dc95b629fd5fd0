//go:build real

package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

const pluginTool = "mcp__plugin_lcp_lcp__"

var allowLCP = []string{"--permission-mode", "default", "--allowedTools", "mcp__plugin_lcp_lcp,Write"}

// withClaude runs body offline, in a project that has demo 1.4, on a machine whose PATH
// lacks lcp-configure and whose folders have awkward names.
func withClaude(t *testing.T, body func(*probetest.Sandbox, *claudetest.Claude)) {
	t.Helper()
	t.Parallel()
	probetest.Offline(t, func() {
		box := probetest.New(t)
		box.Project = filepath.Dir(box.Write("my app (old), v2/README", ""))
		box.Setenv("XDG_DATA_HOME", filepath.Join(box.Home, "Application Support"))
		box.Venv(".venv").Install("demo", "1.4")
		body(box, claudetest.Install(t, box))
	})
}

func succeed(t *testing.T, result probetest.Result) string {
	t.Helper()
	if result.Code != 0 {
		t.Fatalf("exit %d:\n%s%s", result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func resolveDemo() claudetest.Turn {
	return claudetest.Use(pluginTool+"resolve_library", probetest.Object{"name": "demo"})
}

func writePython(box *probetest.Sandbox) claudetest.Turn {
	return claudetest.Use("Write", probetest.Object{"file_path": box.Path("app.py"), "content": "import demo\n"})
}

// wantToolResults wants the model to have been told these things, one for each call.
func wantToolResults(t *testing.T, run claudetest.Transcript, parts ...string) {
	t.Helper()
	if got := run.Last().ToolResults(); !slices.EqualFunc(got, parts, func(r claudetest.ToolResult, part string) bool { return strings.Contains(r.Text, part) }) {
		t.Errorf("want %q, but the model was told %+v", parts, got)
	}
}

func TestRealPluginValidates(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		succeed(t, box.Run("plugin", "install"))
		for _, root := range []string{probetest.Repository(), plugin.Folder(box.Host())} {
			succeed(t, cc.Run("plugin", "validate", "--strict", root))
			succeed(t, cc.Run("plugin", "validate", "--strict", filepath.Join(root, plugin.Dir)))
		}
	})
}

func TestRealPluginFromInstallToUninstall(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		box.GlobalLCP(probetest.LCP{})
		succeed(t, box.Run("plugin", "install"))
		before := probetest.Snapshot(t, box.Root)
		if said := succeed(t, box.Run("plugin", "install")); !strings.Contains(said, "already") || probetest.Snapshot(t, box.Root) != before {
			t.Errorf("a second install did something: %s", said)
		}

		run := cc.Prompt("hi", allowLCP, resolveDemo(), writePython(box), claudetest.Say("done"))
		if run.ServerStatus(claude.PluginServerID) != "connected" || !slices.Contains(run.Requests[0].Tools(), pluginTool+"resolve_library") {
			t.Errorf("not connected on the first turn: %s", run.Init().Get("mcp_servers"))
		}
		wantToolResults(t, run, `1.4`, "created")
		for list, names := range map[string][]string{
			"skills":         {"lcp-universal", "lcp-usage", "lcp-configure"},
			"slash_commands": {"resolve", "scan", "configure"},
			"agents":         {"library-explorer"},
		} {
			for _, name := range names {
				if !strings.Contains(run.Init().Get(list).Raw, `"lcp:`+name+`"`) {
					t.Errorf("%s lacks %s: %s", list, name, run.Init().Get(list))
				}
			}
		}
		if report := succeed(t, box.Run("doctor", "--json")); strings.Contains(report, `"plugin-`) {
			t.Errorf("doctor reports a healthy plugin: %s", report)
		}

		succeed(t, box.Run("plugin", "uninstall"))
		left := succeed(t, cc.Run("plugin", "list", "--json")) + succeed(t, cc.Run("plugin", "marketplace", "list")) + box.Read(box.Home+"/.claude/settings.json")
		if _, err := os.Stat(plugin.Folder(box.Host())); err == nil || strings.Contains(left, "lcp") {
			t.Errorf("left behind: %s", left)
		}
		succeed(t, box.Run("plugin", "uninstall"))
	})
}

func TestRealPluginRemindsOnceFromItsFolder(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		box.GlobalLCP(probetest.LCP{})
		box.Link(probetest.Binary(t))
		flags := append([]string{"--plugin-dir", filepath.Join(probetest.Repository(), plugin.Dir)}, allowLCP...)
		run := cc.Prompt("hi", flags, writePython(box), writePython(box), resolveDemo(), claudetest.Say("done"))
		wantToolResults(t, run, "Blocked once", "created", "1.4")
	})
}

func TestRealPluginReminderCanBeSwitchedOff(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		box.GlobalLCP(probetest.LCP{})
		succeed(t, box.Run("plugin", "install"))
		plain := claudetest.Use("Write", probetest.Object{"file_path": box.Path("plain.py"), "content": "import os\n"})
		wantToolResults(t, cc.Prompt("hi", allowLCP, plain, writePython(box), claudetest.Say("done")), "created", "imports demo")
		succeed(t, cc.Run("plugin", "install", claude.PluginID, "--config", "reminder=false"))
		wantToolResults(t, cc.Prompt("hi", allowLCP, writePython(box), claudetest.Say("done")), "created")
	})
}

func TestRealPluginAndConnectionsAreUninstalled(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		box.GlobalLCP(probetest.LCP{})
		box.Link(probetest.Binary(t))
		succeed(t, box.Run("connect", "claude-code", "--shared"))
		if run := cc.Prompt("hi", nil); run.ServerStatus("lcp") != "connected" && run.ServerStatus("lcp") != "pending" {
			t.Errorf("the shared entry: %s", run.Init().Get("mcp_servers"))
		}
		cc.AddServer("lcp", "earlier-server")
		succeed(t, box.Run("connect", "claude-code", "--global", "--yes"))
		succeed(t, box.Run("connect", "claude-code"))
		succeed(t, box.Run("plugin", "install", "--yes"))

		t.Log(succeed(t, box.Run("uninstall", "--yes", "--project", box.Home)))
		state := claude.ReadState(box.Host(), box.Project)
		if len(state.Plugins) > 0 || len(state.Servers) != 1 || state.Servers[0].Command != "earlier-server" {
			t.Errorf("left behind: %+v", state)
		}
		wantGone(t, box.Path(".mcp.json"), box.Host().DataDir(), box.Host().CacheDir())
	})
}

// upstreamMarketplace stands in for upstream's: a plugin of the same name and options.
func upstreamMarketplace(box *probetest.Sandbox) string {
	root := filepath.Join(box.Root, "rival")
	box.Write(root+"/.claude-plugin/marketplace.json", `{"name":"lcp","owner":{"name":"test"},"plugins":[{"name":"lcp","source":"./lcp"}]}`)
	box.Write(root+"/lcp/.claude-plugin/plugin.json", plugin.Source()[plugin.Dir+"/.claude-plugin/plugin.json"])
	return root
}

func TestRealPluginReplacesUpstreamAndUsesItsOptions(t *testing.T) {
	for _, scope := range []string{"user", "project"} {
		t.Run(scope, func(t *testing.T) {
			withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
				hidden := box.Venv(filepath.Join(box.Home, "out of sight")).InstallLCP(probetest.LCP{})
				succeed(t, cc.Run("plugin", "marketplace", "add", upstreamMarketplace(box)))
				succeed(t, cc.Run("plugin", "install", claude.UpstreamID, "--scope", scope, "--config", "lcpCommand="+hidden))
				wantEnabled := func(id string) {
					t.Helper()
					if enabled := claude.ReadState(box.Host(), box.Project).EnabledPlugins(); len(enabled) != 1 || enabled[0].ID != id {
						t.Fatalf("want only %s enabled, got %+v", id, enabled)
					}
				}
				succeed(t, box.Run("plugin", "install", "--yes"))
				wantEnabled(claude.PluginID)
				succeed(t, box.Run("doctor")) // it finds lcp only through the option

				wantToolResults(t, cc.Prompt("hi", allowLCP, resolveDemo(), claudetest.Say("done")), "1.4")
				if seeded := box.Read(projectFile); !strings.Contains(seeded, hidden) {
					t.Errorf("seeded %s", seeded)
				}
				succeed(t, box.Run("plugin", "uninstall"))
				wantEnabled(claude.UpstreamID)
			})
		})
	}
}

func TestRealPluginServerGetsOptionsWithNoHook(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		if err := os.RemoveAll(box.Path(".venv")); err != nil {
			t.Fatal(err)
		}
		tools := box.Venv(filepath.Join(box.Home, "tools"))
		tools.InstallLCP(probetest.LCP{})
		tools.Install("demo", "2.7")
		succeed(t, box.Run("plugin", "install"))
		succeed(t, cc.Run("plugin", "install", claude.PluginID, "--config", "pythonPath="+tools.Python))
		noHooks := append([]string{"--settings", `{"disableAllHooks": true}`}, allowLCP...)
		wantToolResults(t, cc.Prompt("hi", noHooks, resolveDemo(), claudetest.Say("done")), "2.7")
		if _, err := os.Stat(box.Path(projectFile)); err == nil {
			t.Error("the hook ran, so the server may have read its file")
		}
		wantToolResults(t, cc.Prompt("hi", allowLCP, resolveDemo(), claudetest.Say("done")), "2.7")
		wantSaid(t, box.Read(projectFile), tools.Python)
	})
}

func TestRealPluginIsRepairedWithNoReconnect(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		box.GlobalLCP(probetest.LCP{})
		box.Write(projectFile, `{"scan_python": "gone/bin/python"}`)
		succeed(t, box.Run("plugin", "install"))
		bash := func(args string) claudetest.Turn {
			return claudetest.Use("Bash", probetest.Object{"command": "lcp-configure " + strings.ReplaceAll(args, "DIR", `"`+box.Project+`"`)})
		}
		diagnose := claudetest.Use(pluginTool+"diagnose_startup", probetest.Object{})
		// With nobody to ask, Claude Code denies each call that would prompt. The test then makes the change itself.
		change := "--non-interactive --project DIR --json --unset scan_python"
		approve := func() { box.Run("--non-interactive", "--unset", "scan_python") }
		run := cc.Prompt("/lcp:configure demo is missing", []string{"--permission-mode", "default"},
			claudetest.Use("Skill", probetest.Object{"skill": "lcp:lcp-configure", "args": "demo is missing"}),
			diagnose, bash("doctor --project DIR --json --library demo"), bash("discover --project DIR --json"), bash(change),
			claudetest.After(approve, diagnose), resolveDemo(), claudetest.Say("done"))
		prompts := run.Events[len(run.Events)-1].Get("permission_denials").Array()
		if len(prompts) != 1 || !strings.Contains(prompts[0].Get("tool_input.command").Str, "--unset") {
			t.Errorf("want one prompt, for the change; got %d: %s", len(prompts), prompts)
		}
		wantToolResults(t, run, "lcp:lcp-configure", "gone/bin/python", `"ok": false`, "launchers", "approval", "", "1.4")
		wantSaid(t, run.Stdout, "lcp cannot start") // from the session-start hook
		if text := run.Last().Text(); !strings.Contains(text, `--project "`+box.Project+`"`) || strings.Contains(text, "${CLAUDE_") {
			t.Error("the skill's placeholders were not filled in")
		}
	})
}

func TestRealPluginWithRealLCP(t *testing.T) {
	probetest.RealLCP(t)
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		if err := os.RemoveAll(box.Path(".venv")); err != nil {
			t.Fatal(err)
		}
		box.RealVenv(".venv").Install("demo", "1.4")
		succeed(t, box.Run("plugin", "install"))
		wantToolResults(t, cc.Prompt("hi", allowLCP, resolveDemo(), claudetest.Say("done")), "1.4")
	})
}

func TestRealPluginWithNoBinaryNamesTheInstallCommand(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		succeed(t, cc.Run("plugin", "marketplace", "add", probetest.Repository()))
		succeed(t, cc.Run("plugin", "install", claude.PluginID))
		run := cc.Prompt("hi", allowLCP, writePython(box), claudetest.Say("done"))
		wantToolResults(t, run, "created")
		if !strings.Contains(run.Stdout, "go install ./cmd/lcp-configure") {
			t.Errorf("the user was not told:\n%s", run.Stdout)
		}
		report := box.Run("doctor", "--json").Stdout
		for _, want := range []string{"plugin-failure-cached", "plugin-last-failure", "cannot find its program"} {
			if !strings.Contains(report, want) {
				t.Errorf("doctor does not say %s: %s", want, report)
			}
		}

		box.GlobalLCP(probetest.LCP{})
		succeed(t, box.Run("plugin", "install", "--yes"))
		wantToolResults(t, cc.Prompt("hi", allowLCP, resolveDemo(), claudetest.Say("done")), "1.4")
		if report := box.Run("doctor", "--json").Stdout; strings.Contains(report, `"plugin-`) {
			t.Errorf("doctor still reports the old failure: %s", report)
		}
		succeed(t, box.Run("plugin", "uninstall"))
		if known := succeed(t, cc.Run("plugin", "marketplace", "list")); !strings.Contains(known, probetest.Repository()) {
			t.Errorf("the user's own marketplace is gone: %s", known)
		}
	})
}

func TestRealPluginReplacesUpstreamFromASubFolder(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, cc *claudetest.Claude) {
		box.Commit(box.Write("sub/a.py", ""))
		succeed(t, cc.Run("plugin", "marketplace", "add", upstreamMarketplace(box)))
		succeed(t, cc.Run("plugin", "install", claude.UpstreamID, "--scope", "local"))
		enabled := func() string {
			return gjson.Get(succeed(t, cc.Run("plugin", "list", "--json")), `#(enabled==true)#|#(id%"lcp@*")#.id`).Raw
		}
		succeed(t, box.Run("plugin", "install", "--yes", "--project", "sub"))
		if got := enabled(); got != `["`+claude.PluginID+`"]` {
			t.Errorf("after install: %s", got)
		}
		succeed(t, box.Run("plugin", "uninstall"))
		if got := enabled(); got != `["`+claude.UpstreamID+`"]` {
			t.Errorf("after uninstall: %s", got)
		}
	})
}

func TestRealPluginServerIsSwitchedOnByTheFix(t *testing.T) {
	withClaude(t, func(box *probetest.Sandbox, _ *claudetest.Claude) {
		box.GlobalLCP(probetest.LCP{})
		succeed(t, box.Run("plugin", "install"))
		box.Write(claude.StateFile(box.Host()), `{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["mock"]},
			"projects": {"`+box.Project+`": {"hasTrustDialogAccepted": true, "disabledMcpServers": ["plugin:lcp:lcp"]}}}`)
		fix := gjson.Get(succeed(t, box.Run("doctor", "--json")), `findings.#(code=="plugin-disabled").fix`).Str
		box.Setenv("TERM", "xterm")
		box.Setenv("ANTHROPIC_API_KEY", "mock")
		box.Setenv("ANTHROPIC_BASE_URL", claudetest.NewAPI(t).URL)
		box.Terminal(box.Program("/bin/sh", "-c", fix), probetest.TerminalOptions{Height: 50}).Await("Turned on")
		probetest.Eventually(t, "the switch to be saved", func() bool { return !claude.ReadState(box.Host(), box.Project).PluginServerOff })
	})
}

func TestRealPluginTextNamesToolsOfRealLCP(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.RealVenv(".venv")
	wantNamedToolsToExist(t, append(servedSignatures(t), signaturesOf(box)...))
}
