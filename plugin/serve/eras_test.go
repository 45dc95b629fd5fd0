//go:build unix

package serve_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	listen       = modern(`"s"`, "subscriptions/listen", `"notifications":{"toolsListChanged":true},`)
	modernDemo   = modern("7", "tools/call", `"name":"resolve_library","arguments":{"name":"demo"},`)
	modernSearch = modern("8", "tools/call", `"name":"search","arguments":{"query":"greet"},`)
)

// onBothFastMCPs runs a test on a server that has only the legacy era, and on one that has both.
func onBothFastMCPs(t *testing.T, test func(t *testing.T, p *project, l lcp)) {
	t.Parallel()
	for name, l := range map[string]lcp{"FastMCP 3": {}, "FastMCP 4": {Modern: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newProject(t, l), l)
		})
	}
}

func TestAClientThatGivesUpOnDiscoverCostsOneBoot(t *testing.T) {
	onBothFastMCPs(t, func(t *testing.T, p *project, l lcp) {
		proceed := p.blockStart(l)
		c := p.dial()
		p.lastServer()
		c.Send(discover)
		c.Request("ping", nil)
		wantEqual(t, "the error for discover", exchange(c, initialize).Get("error.code").Int(), -32601)
		proceed()
		wantText(t, c.Receive(), `"id":0`, `"protocolVersion":"2025-11-25"`, "lcp-universal", "Call resolve_library before")
		c.Send(initialized)
		wantEqual(t, "ping", c.Request("ping", nil).Get("result").Raw, "{}")
		wantEqual(t, "the log level", c.Request("logging/setLevel", object{"level": "info"}).Get("result").Raw, "{}")
		wantEqual(t, "the list's members", c.Request("tools/list", nil).Get("result.resultType").Exists(), false)
		wantVersion(t, c, "1.0")
		wantEqual(t, "processes", len(p.global.Starts()), 1)
		c.Close()

		p.global.ChangeLCP(lcp{Hang: true})
		wantEqual(t, "the cached discover is modern", exchange(p.dial(), discover).Get("result").Exists(), l.Modern)
		wantText(t, exchange(p.dial(), initialize).Raw, "lcp-universal")
	})
}

func TestAClientMayInitializeAfterAnyReplyToDiscover(t *testing.T) {
	t.Parallel()
	for name, probe := range map[string]string{"accepted": discover, "too new": strings.Replace(discover, "2026", "2099", 1)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{Modern: true})
			c := p.dial()
			wantEqual(t, "discover is accepted", exchange(c, probe).Get("result").Exists(), name == "accepted")
			wantText(t, c.Initialize().Raw, "lcp-universal", `"tools":{"listChanged":true}`)
			wantVersion(t, c, "1.0")
			wantEqual(t, "processes", len(p.global.Starts()), 1)
		})
	}
}

func TestAModernOnlyClientWaitsForASlowFirstStart(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	proceed := p.blockStart(lcp{Modern: true})
	c := p.dial()
	c.Send(discover)
	time.Sleep(3500 * time.Millisecond) // the input: longer than a dual-era client waits
	proceed()
	wantText(t, c.Receive(), "supportedVersions", "lcp-universal")
	wantText(t, exchange(c, modernDemo).Raw, `"version":"1.0"`, `"resultType":"complete"`)
	wantEqual(t, "processes", len(p.global.Starts()), 1)
}

func TestASlowInstallIsNotBootedAgainAsAModule(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.shortenTimeouts()
	p.onlyProjectLCP()
	proceed := filepath.Join(p.Root, "proceed")
	p.venv.ChangeLCP(lcp{WaitFor: proceed})
	c := p.dial()
	wantText(t, c.Initialize().Get("instructions").Str, "still starting") // after three launcher timeouts
	p.Write(proceed, "")
	wantText(t, c.Receive(), listChanged)
	wantVersion(t, c, "1.0")
	wantEqual(t, "servers", len(p.venv.Servers()), 1)
}

func TestAModernOnlyClientJoinsAnOverdueStart(t *testing.T) {
	onBothFastMCPs(t, func(t *testing.T, p *project, l lcp) {
		p.shortenTimeouts()
		proceed := p.blockStart(l)
		c := p.dial()
		wantText(t, exchange(c, discover).Get("result.instructions").Str, "still starting")
		exchange(c, listen)
		proceed()
		wantText(t, c.Receive(), listChanged)
		wantText(t, exchange(c, modernDemo).Raw, `"version":"1.0"`, `"resultType":"complete"`)
		wantEqual(t, "servers", len(p.global.Servers()), 1)
	})
}

func TestAModernOnlyClientIsRescued(t *testing.T) {
	onBothFastMCPs(t, func(t *testing.T, p *project, l lcp) {
		p.Write(configFile, broken)
		c := p.dial()
		wantText(t, exchange(c, discover).Get("result").Raw, `"supportedVersions":["2026-07-28"]`, "line 1", `"ttlMs":0`)
		wantText(t, exchange(c, modern("1", "tools/list", "")).Raw, "diagnose_startup", `"resultType":"complete"`, "cacheScope")
		wantText(t, exchange(c, listen).Raw, "acknowledged", `"toolsListChanged":true`)
		p.Write(configFile, `{"preload": ["demo"]}`)
		wantText(t, exchange(c, modern("3", "tools/call", `"name":"diagnose_startup",`)).Raw, listChanged, `subscriptionId":"s"`)
		wantText(t, c.Receive(), "is running", `"resultType":"complete"`)
		wantText(t, exchange(c, modern("4", "tools/list", "")).Raw, "resolve_library", `"resultType":"complete"`, `"ttlMs":0`)
		wantText(t, exchange(c, modernSearch).Raw, "demo:greet", `"resultType":"complete"`)
		c.Close()

		wantEqual(t, "the next discover is accepted", exchange(p.dial(), discover).Get("result").Exists(), l.Modern)
	})
}

func TestAnyToolCallTriesAgainAfterACachedStart(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Modern: true})
	first := p.dial()
	exchange(first, discover)
	first.Close()

	proceed := p.blockStart(lcp{Modern: true, Stderr: "OSError: first\n", Exit: 1})
	c := p.dial() // it never subscribes, so it keeps lcp's tools
	wantText(t, exchange(c, discover).Raw, "lcp-universal")
	proceed()
	wantText(t, exchange(c, modernDemo).Raw, `"isError":true`, "OSError: first", "call this tool again")
	p.global.ChangeLCP(lcp{Modern: true, Stderr: "OSError: second\n", Exit: 1})
	wantText(t, exchange(c, modernSearch).Raw, `"isError":true`, "OSError: second")
	p.global.ChangeLCP(lcp{Modern: true}) // a repair that the fingerprint does not show
	wantText(t, exchange(c, modernDemo).Raw, `"version":"1.0"`)
}

func TestASubscriptionOutlivesServersUntilItIsCancelled(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Modern: true})
	c := p.dial()
	wantText(t, exchange(c, discover).Raw, `"tools":{"listChanged":true}`)
	wantText(t, exchange(c, listen).Raw, "acknowledged", `"toolsListChanged":true`)
	p.Write(configFile, broken)
	wantText(t, exchange(c, modernDemo).Raw, listChanged)
	wantText(t, c.Receive(), "line 1")
	c.Send(cancel(`"s"`))
	p.Write(configFile, "{}")
	wantText(t, exchange(c, modernDemo).Raw, `"version":"1.0"`)
}

func TestATranslatedCallKeepsItsBytes(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Modern: true})
	c := p.dial()
	exchange(c, discover)
	c.Initialize()
	const id, arguments = `"é\u0041"`, `{ "n": 18446744073709551617, "text": "<\u0041>" }`
	line := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":"x","arguments":%s,"_meta":{"progressToken":1}}}`,
		id, arguments)
	wantText(t, exchange(c, line).Raw, "Unknown tool")
	wantText(t, strings.Join(p.lastServer().Messages, "\n"), id, arguments, `"progressToken":1`)
}

func TestTheModernProtocolNeedsNoDiscover(t *testing.T) {
	onBothFastMCPs(t, func(t *testing.T, p *project, _ lcp) {
		wantText(t, exchange(p.dial(), modernDemo).Raw, `"version":"1.0"`, `"resultType":"complete"`)
		wantEqual(t, "processes", len(p.global.Starts()), 1)
	})
}

func TestTheCauseOfAWrappedImportErrorIsNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Modern: true})
	p.Write(filepath.Join(p.global.Site, "fastmcp", "envelope.py"), "import its_dependency\n")
	said := diagnose(p.connect())
	wantText(t, said, "No module named 'its_dependency'")
	wantEqual(t, "the wrapper is named", strings.Contains(said, "server support"), false)
}

func TestInheritedFastMCPSettingsDoNotReachTheServer(t *testing.T) {
	t.Parallel()
	for level, want := range map[string]string{"loud": "", "debug": "DEBUG"} {
		p := newProject(t, lcp{})
		p.Setenv("FASTMCP_PORT", "${PORT}")
		p.Setenv("fastmcp_port", "none")
		p.Setenv("FASTMCP_LOG_LEVEL", level)
		wantVersion(t, p.connect(), "1.0")
		wantEqual(t, "processes", len(p.global.Starts()), 1)
		wantEqual(t, "the log level", p.lastServer().Env["FASTMCP_LOG_LEVEL"], want)
	}
}
