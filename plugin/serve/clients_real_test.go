//go:build real && unix

package serve_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

// onEachServer runs a test offline against the stand-in, and against the real lcp if there is one.
func onEachServer(t *testing.T, test func(*testing.T, *project)) {
	for name, makeProject := range map[string]func(*testing.T) *project{
		"stand-in": func(t *testing.T) *project { return newProject(t, lcp{}) },
		"lcp":      newRealProject,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			probetest.Binary(t) // built while the module cache can still be filled
			probetest.Offline(t, func() { test(t, makeProject(t)) })
		})
	}
}

func newRealProject(t *testing.T) *project {
	box := probetest.New(t)
	p := &project{Sandbox: box, t: t, venv: box.RealVenv(".venv")}
	p.venv.Install("demo", "1.0")
	return p
}

// startGate makes every server wait while the file that it returns is missing.
// Whatever a client gets until then can only have come from the cache.
func (p *project) startGate() string {
	gate := p.Write(p.Root+"/open", "")
	wait := "import os, sys, time\nwhile 'serve-all' in sys.argv and not os.path.exists('" + gate + "'):\n    time.sleep(0.02)\n"
	cmp.Or(p.global, p.venv).AtStart(wait)
	return gate
}

func TestRealFastMCPClientOnEveryPath(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, p *project) {
		run := func(steps ...string) string {
			script := must(filepath.Abs("testdata/client.py"))
			return p.Output(probetest.Real(t, "fastmcp-python"), append([]string{script, probetest.Binary(t)}, steps...)...)
		}
		gate := p.startGate()
		wantText(t, run("list", "resolve_library"), "first tool: resolve_library", `"version":"1.0"`)
		p.sh("rm " + gate)
		wantText(t, run("list", "write "+gate, "resolve_library"), "first tool: resolve_library", `"version":"1.0"`)
		p.Write(configFile, broken)
		wantText(t, run("list", "diagnose_startup", "write "+configFile, "diagnose_startup", "list", "resolve_library"),
			"first tool: diagnose_startup", "line 1", "is running", "first tool: resolve_library", `"version":"1.0"`)
	})
}

func TestRealClaudeCodeOnEveryPath(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, p *project) {
		claude := claudetest.Install(t, p.Sandbox)
		claude.AddServer("lcp", probetest.Binary(t), "serve")
		prompt := func(turns ...claudetest.Turn) (claudetest.Transcript, []claudetest.ToolResult) {
			run := claude.Prompt("Use demo.", []string{"--allowedTools", "mcp__lcp"}, turns...)
			wantEqual(t, "the server's status", run.ServerStatus("lcp"), "connected")
			return run, run.Last().ToolResults()
		}
		resolve := claudetest.Use("mcp__lcp__resolve_library", object{"name": "demo"})
		diagnose := claudetest.Use("mcp__lcp__diagnose_startup", nil)

		gate := p.startGate()
		_, results := prompt(resolve, claudetest.After(func() { p.venv.Install("demo", "2.0") }, resolve))
		wantText(t, results[0].Text, `"version":"1.0"`)
		wantText(t, results[1].Text, `"version":"2.0"`)

		prompt() // the upgrade emptied the cache
		p.sh("rm " + gate)
		_, results = prompt(claudetest.After(func() { p.Write(gate, "") }, resolve))
		wantText(t, results[0].Text, `"version":"2.0"`)

		p.Write(configFile, broken)
		run, results := prompt(diagnose, claudetest.After(func() { p.Write(configFile, "{}") }, diagnose), resolve)
		wantText(t, run.Requests[0].Text(), "The lcp server could not start", "line 1")
		wantEqual(t, "the real tools are offered at first", slices.Contains(run.Requests[0].Tools(), "mcp__lcp__resolve_library"), false)
		wantText(t, results[0].Text, "line 1")
		wantText(t, results[1].Text, "is running")
		wantText(t, results[2].Text, `"version":"2.0"`)
	})
}

func TestRealLCPSurvivesStartFaultsAndCrashes(t *testing.T) {
	t.Parallel()
	p := newRealProject(t)
	p.venv.InstallPackage(probetest.Package{Name: "loud", Source: "print('corp{', end='', flush=True)"})
	p.venv.InstallPackage(probetest.Package{Name: "quits", Source: "raise SystemExit(2)"})
	p.venv.InstallPackage(probetest.Package{Name: "fatal", Source: "import os; os._exit(3)"})
	p.Write(".env", "FASTMCP_TRANSPORT=http\nFASTMCP_LOG_LEVEL=loud\n")
	p.Write(configFile, `{"python": ".venv/bin/python", "scan_timeout": 30, "preload": ["quits"]}`)
	cmd := p.Command("serve")
	p.Isolate(cmd)
	c := p.Connect(cmd)
	tools(c)
	probetest.Eventually(t, "the notice of the failed preload", func() bool {
		return strings.Contains(c.Call("resolve_library", object{"name": "loud"}).Raw, "could not preload quits")
	})
	wantText(t, c.Call("resolve_library", object{"name": "fatal"}).Raw, "exit status 3")
	wantText(t, c.Resolve("demo").Raw, `"version":"1.0"`)
	wantText(t, c.Call("get_manifest", object{"library": "loud"}).Raw, `"name":"loud"`)
	wantEqual(t, "noise on stdout", len(c.Noise), 0)
	wantEqual(t, "the exit code", c.Close(), 0)
}

func TestRealLCPAnswersEveryRequest(t *testing.T) {
	t.Parallel()
	testEveryRequestGetsOneAnswer(t, newRealProject(t))
}

func TestRealLCPIgnoresWhatTheStandInIgnores(t *testing.T) {
	t.Parallel()
	p := newRealProject(t)
	testTheBareServerIgnoresInvalidRequests(t, p.Connect(p.Program(p.venv.LCP(), "serve-all")))
}

func TestRealLCPSurvivesACancel(t *testing.T) {
	t.Parallel()
	testACancelCostsNoOtherCallAndNoLibrary(t, newRealProject(t))
}
