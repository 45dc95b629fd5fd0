//go:build real && unix

package serve_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

// onEachFastMCP is onEachServer with the stand-in as FastMCP 4. The real lcp has whichever FastMCP is beside it.
func onEachFastMCP(t *testing.T, test func(*testing.T, *project, *claudetest.Claude)) {
	for name, makeProject := range map[string]func(*testing.T) *project{
		"stand-in": func(t *testing.T) *project { return newProject(t, lcp{Modern: true}) },
		"lcp":      newRealProject,
	} {
		t.Run(name, func(t *testing.T) {
			probetest.Binary(t)
			probetest.Offline(t, func() {
				p := makeProject(t)
				claude := claudetest.Install(t, p.Sandbox)
				claude.AddServer("lcp", probetest.Binary(t), "serve")
				test(t, p, claude)
			})
		})
	}
}

// bootControl runs at each server's start. It logs the process, and waits or fails while a file says so.
func (p *project) bootControl() (boots, wait, fail string) {
	boots, wait, fail = p.Write(p.Root+"/boots", ""), p.Root+"/wait", p.Root+"/fail"
	venv := p.global
	if venv == nil {
		venv = p.venv
	}
	venv.AtStart(`import os, sys, time
if 'serve-all' in sys.argv and '--help' not in sys.argv:
    with open('` + boots + `', 'a') as file:
        print(os.getpid(), file=file)
    while os.path.exists('` + wait + `'):
        time.sleep(0.02)
    if os.path.exists('` + fail + `'):
        print('OSError: no luck', file=sys.stderr, flush=True)
        os._exit(1)
`)
	return boots, wait, fail
}

var (
	allowLCP    = []string{"--allowedTools", "mcp__lcp"}
	useResolve  = claudetest.Use("mcp__lcp__resolve_library", object{"name": "demo"})
	useDiagnose = claudetest.Use("mcp__lcp__diagnose_startup", nil)
)

func TestRealClaudeCodeBootsASlowServerOnce(t *testing.T) {
	t.Parallel()
	onEachFastMCP(t, func(t *testing.T, p *project, claude *claudetest.Claude) {
		boots, wait, _ := p.bootControl()
		p.Write(wait, "")
		join := func() {
			time.Sleep(4 * time.Second) // the input: Claude Code gives discover 3 s
			p.sh("rm " + wait)
			probetest.Eventually(t, "the client has the tools", p.hasCachedTools)
			time.Sleep(time.Second)
		}
		run := claude.Prompt("Use demo.", allowLCP, claudetest.After(join, claudetest.Use("Glob", object{"pattern": "*"})), useResolve)
		wantText(t, run.Last().ToolResults()[1].Text, `"version":"1.0"`)
		pids := slices.Compact(strings.Fields(p.Read(boots))) // a virtualenv runs its start-up files twice
		wantEqual(t, "boots", len(pids), 1)
	})
}

func (p *project) hasCachedTools() bool {
	return strings.Contains(p.Output("sh", "-c", `cat "$0"/handshakes/* || true`, p.Host().CacheDir()), "inputSchema")
}

func TestRealClaudeCodeIsRescuedAfterACachedStart(t *testing.T) {
	t.Parallel()
	onEachFastMCP(t, func(t *testing.T, p *project, claude *claudetest.Claude) {
		_, wait, fail := p.bootControl()
		p.Write(configFile, `{"preload": ["demo"]}`)
		c := p.dial()
		c.Initialize()
		lookup := "search"
		if strings.Contains(tools(c), "search_symbols") {
			lookup = "search_symbols"
		}
		c.Close()
		c = p.dial()
		isModern := exchange(c, discover).Get("result").Exists()
		c.Close()
		prompt := func(turns ...claudetest.Turn) claudetest.Transcript {
			// After one slow start it would stop sending discover.
			p.sh("rm -rf $HOME/.claude/state/mcp-discover-verdicts.json $HOME/.cache/claude-cli-nodejs")
			return claude.Prompt("Use demo.", allowLCP, turns...)
		}
		wantEra := func() {
			t.Helper()
			log := p.Output("sh", "-c", "cat $HOME/.cache/claude-cli-nodejs/*/mcp-logs-lcp/*")
			wantEqual(t, "the protocol is modern", strings.Contains(log, `protocolEra\":\"modern`), isModern)
		}
		probetest.Eventually(t, "Claude Code's own handshake is cached", func() bool {
			return prompt(claudetest.After(func() { time.Sleep(8 * time.Second) }, claudetest.Say("Done."))).ServerStatus("lcp") == "connected"
		})
		search := claudetest.Use("mcp__lcp__"+lookup, object{"query": "greet", "library": "demo"})
		results := prompt(search, useResolve).Last().ToolResults()
		wantEra()
		wantText(t, results[0].Text, "greet")
		wantText(t, results[1].Text, `"version":"1.0"`)

		p.Write(wait, "")
		p.Write(fail, "")
		relisted := claudetest.After(func() { time.Sleep(time.Second) }, claudetest.Use("Glob", object{"pattern": "*"}))
		results = prompt(claudetest.After(func() { p.sh("(sleep 1; rm " + wait + ") >&- 2>&- &") }, useResolve),
			relisted, claudetest.After(func() { p.sh("rm " + fail) }, useDiagnose), search).Last().ToolResults()
		wantEra()
		wantText(t, results[0].Text, "no luck")
		wantText(t, results[2].Text, "is running")
		wantText(t, results[3].Text, "greet")
	})
}
