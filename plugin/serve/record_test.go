//go:build unix

package serve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestALaterStartIsAnsweredBeforeTheServerIsUp(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	list := `{"jsonrpc":"2.0","id":"a\u0042","method":"tools/list"}`
	first := p.dial()
	probeServer(t, first)
	greeting := exchange(first, initialize).Raw
	first.Send(initialized)
	listed := exchange(first, list).Get("result").Raw
	first.Close()

	p.Write(filepath.Join(p.global.Site, "__pycache__", "x.pyc"), "") // as a first import leaves
	proceed := p.stall(lcp{})
	c := p.dial()
	wantEqual(t, "the probe's error", exchange(c, discover).Get("error.code").Int(), -32602)
	wantEqual(t, "the greeting", exchange(c, initialize).Raw, greeting)
	c.Send(initialized)
	reply := exchange(c, list)
	wantEqual(t, "the list", reply.Get("result").Raw, listed)
	wantEqual(t, "its id", reply.Get("id").Raw, `"a\u0042"`)
	c.Send(call("5", "resolve_library", `{"name":"demo"}`))
	wantEqual(t, "a ping overtakes the call", exchange(c, `{"jsonrpc":"2.0","id":6,"method":"ping"}`).Get("id").Raw, "6")
	proceed()
	reply = receive(c)
	wantEqual(t, "the call's reply comes next", reply.Get("result.structuredContent.version").Str, "1.0")
	wantEqual(t, "its blocks", reply.Get("result.content.#").Int(), 1)
	p.awaitHeard("tools/list")
	wantEqual(t, "what the server heard", fmt.Sprint(methods(p.lastServer())), "[initialize notifications/initialized tools/call tools/list]")
	wantEqual(t, "the opening", p.lastServer().Messages[0], initialize)
}

func damage(spoil func(record string) string) func(*project) string {
	return func(p *project) string {
		records, _ := filepath.Glob(filepath.Join(p.Host().CacheDir(), "handshakes", "*"))
		p.Write(records[0], spoil(p.Read(records[0])))
		return initialize
	}
}

func TestTheRecordIsOnlyForTheSameFilesAndQuestion(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*project) (opening string){
		"config":               func(p *project) string { p.Write(configFile, `{"expose":["demo"]}`); return initialize },
		"dependency":           func(p *project) string { p.global.Install("mcp", "2.0"); return initialize },
		"version":              func(*project) string { return strings.Replace(initialize, "2025-11-25", "2024-11-05", 1) },
		"capabilities":         func(*project) string { return strings.Replace(initialize, "{}", `{"roots":{}}`, 1) },
		"a file cut short":     damage(func(text string) string { return text[:90] }),
		"a reply cut short":    damage(func(text string) string { return strings.Replace(text, `}\n"`, `\n"`, 1) }),
		"a reply with no end":  damage(func(text string) string { return strings.Replace(text, `}\n"`, `}"`, 1) }),
		"a reply with no body": damage(func(text string) string { return strings.Replace(text, "result", "resulx", 1) }),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			first := p.dial()
			exchange(first, initialize)
			first.Close()
			opening := change(p)
			p.global.ChangeLCP(lcp{Instructions: "live"})
			wantEqual(t, "the instructions", exchange(p.dial(), opening).Get("result.instructions").Str, "live")
		})
	}
}

func TestAStaleRecordIsCorrected(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.record()
	proceed := p.stall(lcp{ExtraTool: "novel", Instructions: "Use novel."})
	c := p.connect()
	stale := tools(c)
	proceed()
	wantEqual(t, "the notification", receive(c).Get("method").Str, listChanged)
	wantText(t, c.Resolve("demo").Raw, "Use novel.")
	c.Close()

	p.global.ChangeLCP(lcp{Hang: true})
	c = p.dial()
	wantEqual(t, "the recorded instructions", c.Initialize().Get("instructions").Str, "Use novel.")
	wantEqual(t, "the recorded tools", tools(c), strings.TrimSuffix(stale, "]")+`,"novel"]`)
}

func TestAModernClientHearsOfChangesOnItsSubscription(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Modern: true})
	first := p.dial()
	exchange(first, modern("1", "tools/list", ""))
	exchange(first, discover)
	first.Close()

	proceed := p.stall(lcp{Modern: true, ExtraTool: "novel"})
	c := p.dial()
	wantText(t, exchange(c, discover).Raw, "supportedVersions")
	wantText(t, exchange(c, modern(`"s"`, "subscriptions/listen", `"notifications":{"toolsListChanged":true},`)).Raw, "acknowledged", `subscriptionId":"s"`)
	wantText(t, exchange(c, modern("1", "tools/list", "")).Raw, "resolve_library")
	proceed()
	wantText(t, c.Receive(), listChanged, `subscriptionId":"s"`)
	wantText(t, exchange(c, modern("2", "tools/list", "")).Raw, "novel")
	wantEqual(t, "the server has the subscription", slices.Contains(methods(p.lastServer()), "subscriptions/listen"), true)
}

func TestAFailureBehindTheRecordBecomesTheRescue(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.record()
	proceed := p.stall(lcp{Stderr: "ImportError: no luck\n", Exit: 1})
	c := p.connect()
	wantText(t, tools(c), "resolve_library")
	c.Send(call("50", "resolve_library", `{"name":"demo"}`))
	proceed()
	wantEqual(t, "the notification", receive(c).Get("method").Str, listChanged)
	wantText(t, c.Receive(), `"id":50`, `"isError":true`, "no luck")
	wantEqual(t, "the tools", tools(c), `["diagnose_startup"]`)
	c.Close()
	wantText(t, p.dial().Initialize().Get("instructions").Str, "no luck")
}

func TestAnUnwritableCacheStopsNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.Setenv("XDG_CACHE_HOME", os.DevNull) // permissions would not stop root
	for range 2 {
		wantVersion(t, p.connect(), "1.0")
	}
}
