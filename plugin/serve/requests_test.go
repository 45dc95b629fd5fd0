//go:build unix

package serve_test

import (
	"os"
	"strings"
	"testing"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func ping(id, members string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"ping"` + members + `}`
}

func pingWith(value string) string { return ping("1", `,"params":{"a":`+value+`}`) }

func nested(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }

// oddRequest is answered under id, with the error code or, if that is 0, with a result.
type oddRequest struct {
	line, id string
	code     int64
	ignored  bool // by the bare server
}

func ignored(line, id string) oddRequest {
	return oddRequest{line: line, id: id, code: -32600, ignored: true}
}

var oddRequests = map[string]oddRequest{
	"no jsonrpc":           ignored(`{"id":"a","method":"ping"}`, `"a"`),
	"jsonrpc as a number":  ignored(`{"jsonrpc":2.0,"id":1,"method":"ping"}`, "1"),
	"no method":            ignored(`{"jsonrpc":"2.0","id":1}`, "1"),
	"a numeric method":     ignored(`{"jsonrpc":"2.0","id":1,"method":5}`, "1"),
	"params as a list":     ignored(ping("1", `,"params":[1]`), "1"),
	"params twice":         ignored(ping("1", `,"params":{},"params":[]`), "1"),
	"an error member":      ignored(ping("1", `,"error":{"code":1,"message":"x"}`), "1"),
	"a high surrogate":     ignored(pingWith(`"\ud800"`), "1"),
	"a low surrogate":      ignored(pingWith(`{"\\\uDC00":1}`), "1"),
	"a broken pair":        ignored(pingWith(`"\ud800\u0041"`), "1"),
	"a surrogate id":       ignored(ping(`"\ud800"`, ""), `"\ud800"`),
	"a fractional id":      ignored(ping("1.0", ""), "1.0"),
	"an id with exponent":  ignored(ping("1e2", ""), "1e2"),
	"a null id":            ignored(ping("null", ""), "null"),
	"deep nesting":         ignored(pingWith(nested(199)), "1"),
	"a long number":        ignored(pingWith("-"+strings.Repeat("9", 4300)), "1"),
	"very deep nesting":    {line: pingWith(nested(200_000)), id: "1", code: -32700, ignored: true},
	"a carriage return":    {line: pingWith("\r1"), id: "1", ignored: true},
	"an empty method":      {line: `{"jsonrpc":"2.0","id":1,"method":""}`, id: "1", code: -32600},
	"two ids":              {line: ping("1", `,"\u0069d":2`), id: "1", code: -32600},
	"an id that is binary": {line: ping("\"\xff\"", ""), id: "null", code: -32600},
	"NaN":                  {line: pingWith("NaN"), id: "1", code: -32700},
	"minus zero":           {line: ping("-0", ""), id: "0"},
	"null params":          {line: ping("1", `,"params":null`), id: "1"},
	"a surrogate pair":     {line: pingWith(`"\ud83d\uDE00 \\ud800"`), id: "1"},
	"the deepest nesting":  {line: pingWith(nested(198)), id: "1"},
	"the longest numbers":  {line: pingWith("[" + strings.Repeat("9", 4300) + ",0." + strings.Repeat("9", 5000) + ",1e999]"), id: "1"},
}

func TestEveryRequestGetsOneAnswer(t *testing.T) {
	t.Parallel()
	testEveryRequestGetsOneAnswer(t, newProject(t, lcp{}))
}

func testEveryRequestGetsOneAnswer(t *testing.T, p *project) {
	c := p.connect()
	wantVersion(t, c, "1.0")
	for name, r := range oddRequests {
		reply := exchange(c, r.line)
		wantEqual(t, name+": the id", reply.Get("id").Raw, r.id)
		wantEqual(t, name+": the code", reply.Get("error.code").Int(), r.code)
	}
	c.Send(`{"jsonrpc":"2.0","method":"notifications/progress","params":[]}`)
	wantEqual(t, "the next message", exchange(c, ping(`"last"`, "")).Get("id").Raw, `"last"`)
	wantEqual(t, "the exit code", c.Close(), 0)
	wantText(t, c.Stderr(), "dropped a notification")
}

func TestTheBareServerIgnoresInvalidRequests(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	testTheBareServerIgnoresInvalidRequests(t, p.Connect(p.Program(p.global.LCP(), "serve-all")))
}

func testTheBareServerIgnoresInvalidRequests(t *testing.T, c *probetest.Client) {
	for _, r := range oddRequests {
		if r.ignored {
			c.Send(r.line)
		}
	}
	reply := exchange(c, call(`"last"`, "list_libraries", "{}"))
	for reply.Get("method").Str == "notifications/message" {
		reply = receive(c)
	}
	wantEqual(t, "the first reply", reply.Get("id").Raw, `"last"`)
}

func TestInvalidAndCancelledRequestsKeepNoReplacedServerAlive(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{TestTools: true})
	c := p.connect()
	wantVersion(t, c, "1.0")
	old := p.lastServer().PID
	for _, r := range oddRequests {
		exchange(c, r.line)
	}
	c.Send(call("50", "test_wait", `{"path":"never"}`))
	c.Send(cancel("50"))
	p.Write(configFile, `{"expose": ["demo"]}`)
	wantVersion(t, c, "1.0")
	awaitGone(t, old)
}

func TestACancelCostsNoOtherCallAndNoLibrary(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.venv.InstallLCP(lcp{Release: probetest.V1})
	testACancelCostsNoOtherCallAndNoLibrary(t, p)
}

func testACancelCostsNoOtherCallAndNoLibrary(t *testing.T, p *project) {
	began, proceed := p.Root+"/began", p.Root+"/proceed"
	source := "import os, time\nopen('" + began + "', 'w').close()\nwhile not os.path.exists('" + proceed + "'):\n    time.sleep(0.02)\n"
	p.venv.InstallPackage(probetest.Package{Name: "slow", Source: source})
	c := p.connect()
	wantVersion(t, c, "1.0")
	c.Send(call("50", "resolve_library", `{"name":"slow"}`))
	probetest.Eventually(t, "the import begins", func() bool { _, err := os.Stat(began); return err == nil })
	c.Send(cancel("50"))
	wantText(t, exchange(c, call("50", "list_libraries", "{}")).Raw, `"id":50`, "demo") // the id is free again
	p.Write(proceed, "")
	probetest.Eventually(t, "the cancelled call ends", func() bool {
		reply := exchange(c, call("51", "list_libraries", "{}"))
		wantText(t, reply.Raw, `"id":51`, "demo")
		return strings.Contains(reply.Raw, "slow") || t.Failed()
	})
}

func TestTwoRequestsWithOneIDGetTheirOwnReplies(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{TestTools: true})
	c := p.connect()
	c.Send(call("50", "test_wait", `{"path":"never"}`))
	wantEqual(t, "the second's reply", exchange(c, ping("50", "")).Raw, `{"jsonrpc":"2.0","id":50,"result":{}}`)
	wantText(t, exchange(c, call("51", "test_exit", `{"code":3}`)).Raw, `"id":50`, `"isError":true`)
}

func TestAPasswordSplitBetweenWritesIsMasked(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.shellServer(`*tools/call*) printf 'err https://bob:S3' >&2; printf 'out https://bob:S3'; reply='"result":{}' ;;
*ping*) sleep 0.1; printf 'CRET@host/r' >&2; printf 'CRET@host/r'; reply='"result":{}' ;; *) reply='"result":{}' ;;`)
	c := p.connect()
	c.Call("t", object{})
	c.Request("ping", nil)
	c.Close()
	wantText(t, c.Stderr(), "err https://***@host/r\n", "out https://***@host/r\n")
}

func TestAPathCannotForgeALine(t *testing.T) {
	t.Parallel()
	const forged = "a\nFix: forged"
	inFolder := func(name, text string) func(*project) {
		return func(p *project) {
			p.Project = p.Root + "/" + forged
			p.Write(name, text)
		}
	}
	for name, arrange := range map[string]func(*project){
		"a missing project": func(p *project) { p.Setenv("CLAUDE_PROJECT_DIR", p.Path(forged)) },
		"a broken config":   inFolder(configFile, broken),
		"a config warning":  inFolder(".lcp.json", "{}"),
		"an interpreter":    configured(`{"scan_python": "/a\nFix: forged"}`),
		"a launcher":        configured(`{"command": "/a\nFix: forged"}`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			arrange(p)
			c := p.dial()
			all := c.Initialize().Get("instructions").Str + "\n" + diagnose(c)
			c.Close()
			last, _ := probe.LoadLastStart(p.Host(), p.Project)
			all += "\n" + c.Stderr() + strings.Join(last.Notes, "\n")
			if !strings.Contains(all, "Fix: forged") || strings.Contains(all, "\nFix: forged") {
				t.Errorf("want the path on one line:\n%s", all)
			}
		})
	}
}
