//go:build unix

package serve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALaterStartIsAnsweredBeforeTheServerIsUp(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	list := `{"jsonrpc":"2.0","id":"a\u0042","method":"tools/list"}`
	first := p.dial()
	exchange(first, discover)
	handshake := exchange(first, initialize).Raw
	first.Send(initialized)
	listed := exchange(first, list).Get("result").Raw
	first.Close()

	p.Write(filepath.Join(p.global.Site, "__pycache__", "x.pyc"), "") // as a first import leaves
	proceed := p.blockStart(lcp{})
	c := p.dial()
	wantEqual(t, "the error for discover", exchange(c, discover).Get("error.code").Int(), -32602)
	wantEqual(t, "the handshake", exchange(c, initialize).Raw, handshake)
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
	wantEqual(t, "what the server received", fmt.Sprint(methods(p.lastServer())), "[initialize notifications/initialized tools/call]")
	wantEqual(t, "the handshake", p.lastServer().Messages[0], initialize)
}

func corruptCache(corrupt func(text string) string) func(*project) string {
	return func(p *project) string {
		files, _ := filepath.Glob(filepath.Join(p.Host().CacheDir(), "handshakes", "*"))
		p.Write(files[0], corrupt(p.Read(files[0])))
		return initialize
	}
}

func TestTheCacheIsOnlyForTheSameProjectAndRequest(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*project) (handshake string){
		"config":               func(p *project) string { p.Write(configFile, `{"expose":["demo"]}`); return initialize },
		"dependency":           func(p *project) string { p.global.Install("mcp", "2.0"); return initialize },
		"version":              func(*project) string { return strings.Replace(initialize, "2025-11-25", "2024-11-05", 1) },
		"capabilities":         func(*project) string { return strings.Replace(initialize, "{}", `{"roots":{}}`, 1) },
		"a file cut short":     corruptCache(func(text string) string { return text[:90] }),
		"a reply cut short":    corruptCache(func(text string) string { return strings.Replace(text, `}\n"`, `\n"`, 1) }),
		"a reply with no end":  corruptCache(func(text string) string { return strings.Replace(text, `}\n"`, `}"`, 1) }),
		"a reply with no body": corruptCache(func(text string) string { return strings.Replace(text, "result", "resulx", 1) }),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			first := p.dial()
			exchange(first, initialize)
			first.Close()
			handshake := change(p)
			p.global.ChangeLCP(lcp{Instructions: "live"})
			wantEqual(t, "the instructions", exchange(p.dial(), handshake).Get("result.instructions").Str, "live")
		})
	}
}

func TestAStaleCacheIsCorrected(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.fillCache()
	proceed := p.blockStart(lcp{ExtraTool: "novel", Instructions: "Use novel."})
	c := p.connect()
	stale := tools(c)
	proceed()
	wantEqual(t, "the notification", receive(c).Get("method").Str, listChanged)
	wantText(t, c.Resolve("demo").Raw, "Use novel.")
	c.Close()

	p.global.ChangeLCP(lcp{Hang: true})
	c = p.dial()
	wantEqual(t, "the cached instructions", c.Initialize().Get("instructions").Str, "Use novel.")
	wantEqual(t, "the cached tools", tools(c), strings.TrimSuffix(stale, "]")+`,"novel"]`)
}

func TestAModernClientIsNotifiedOnItsSubscription(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Modern: true})
	first := p.dial()
	exchange(first, modern("1", "tools/list", ""))
	exchange(first, discover)
	first.Close()

	proceed := p.blockStart(lcp{Modern: true, ExtraTool: "novel"})
	c := p.dial()
	wantText(t, exchange(c, discover).Raw, "supportedVersions")
	wantText(t, exchange(c, modern(`"s"`, "subscriptions/listen", `"notifications":{"toolsListChanged":true},`)).Raw,
		"acknowledged", `subscriptionId":"s"`)
	wantText(t, exchange(c, modern("1", "tools/list", "")).Raw, "resolve_library")
	proceed()
	wantText(t, c.Receive(), listChanged, `subscriptionId":"s"`)
	wantText(t, exchange(c, modern("2", "tools/list", "")).Raw, "novel")
}

func TestAFailedStartAfterACachedHandshakeEntersRescue(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.fillCache()
	proceed := p.blockStart(lcp{Stderr: "ImportError: no luck\n", Exit: 1})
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
