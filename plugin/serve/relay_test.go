//go:build unix

package serve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRepliesAreTheBareServersByteForByte(t *testing.T) {
	t.Parallel()
	for name, script := range map[string][]string{
		"legacy": {
			discover, initialize,
			`{"jsonrpc":"2.0","id":"7","method":"tools/list"}` + "\r",
			`{ "method" : "ping", "id" : 18446744073709551617, "jsonrpc" : "2.0" }`,
			call(`"é\u0041"`, "test_bytes", `{"n":5000000}`),
			call("1", "no_such_tool", `{"text":"`+strings.Repeat("x", 300_000)+`"}`),
		},
		"modern": {
			discover, modern("1", "tools/list", ""),
			modern("3", "tools/call", `"name":"test_bytes","arguments":{"n":3},`),
		},
		"modern without discover": {modern("1", "tools/list", "")},
		"no handshake at all":     {call("1", "test_bytes", `{"n":3}`), initialize, call("2", "test_bytes", `{"n":3}`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{TestTools: true, Modern: strings.HasPrefix(name, "modern")})
			bare, relayed := p.Dial(p.Program(p.global.LCP(), "serve-all")), p.dial()
			for _, line := range script {
				want, got := exchange(bare, line), exchange(relayed, line)
				changing := strings.Replace(want.Raw, `"tools":{"listChanged":false}`, `"tools":{"listChanged":true}`, 1)
				wantEqual(t, "the reply", got.Raw, changing)
			}
			received := p.global.Servers()
			received = slices.DeleteFunc(received, func(s start) bool { return !slices.Contains(s.Args, "--scan-python") })
			if last := script[len(script)-1]; !slices.Contains(received[len(received)-1].Messages, last) {
				t.Errorf("the server did not get %.200s", last)
			}
		})
	}
}

func TestFirstStartRunsLCPOnceAndKeepsItOnStdio(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	c := p.dial()
	started := p.lastServer() // before the client has sent anything
	c.Initialize()
	wantVersion(t, c, "1.0")
	wantEqual(t, "runs of lcp", len(p.global.Starts()), 1)
	wantEqual(t, "its transport", started.Env["FASTMCP_TRANSPORT"], "stdio")
	wantEqual(t, "its update check", started.Env["FASTMCP_CHECK_FOR_UPDATES"], "off")
	wantEqual(t, "the exit code", c.Close(), 0)
}

func TestBadLinesGetAnErrorAndCostNothing(t *testing.T) {
	t.Parallel()
	c := newProject(t, lcp{}).dial()
	wantText(t, exchange(c, "\ufeff"+initialize).Raw, "lcp-universal")
	for line, code := range map[string]int64{
		`{"jsonrpc":`: -32700, "\n\r\nhello": -32700, strings.Repeat("[", 200_000): -32700,
		`[]`: -32600, `42`: -32600, `{"jsonrpc":"2.0","id":{},"method":"ping"}`: -32600,
	} {
		reply := exchange(c, line)
		wantEqual(t, "the code", reply.Get("error.code").Int(), code)
		wantEqual(t, "the id", reply.Get("id").Raw, "null")
	}
	wantVersion(t, c, "1.0")
}

func TestABatchGetsOneArray(t *testing.T) {
	t.Parallel()
	c := newProject(t, lcp{TestTools: true}).connect()
	batch := []string{
		call("8", "test_bytes", `{"n":1}`), `{"jsonrpc":"2.0","method":"x"}`, "5",
		call("9", "test_wait", `{"path":"never"}`), cancel("9"),
	}
	wantEqual(t, "the ids", exchange(c, "["+strings.Join(batch, ",")+"]").Get("#.id").Raw, "[null,8]")
}

func TestACancelledCallGetsNoReply(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{TestTools: true})
	p.fillCache()
	proceed := p.blockStart(lcp{TestTools: true})
	c := p.connect()
	c.Send(call(`"queued"`, "test_bytes", `{"n":1}`))
	c.Send(cancel(`"queued"`))
	c.Send(call(`"sent"`, "test_wait", `{"path":"go"}`))
	c.Request("ping", nil)
	proceed()
	p.awaitReceived(`"sent"`)
	c.Send(cancel(`"sent"`))
	c.Request("ping", nil)
	p.Write("go", "")
	wantEqual(t, "the next reply", exchange(c, call("50", "resolve_library", `{"name":"demo"}`)).Get("id").Raw, "50")
	if received := fmt.Sprint(p.lastServer().Messages); strings.Contains(received, "queued") {
		t.Errorf("the server received a call that was cancelled in the queue: %s", received)
	}
}

func TestAServerCanAskTheClient(t *testing.T) {
	t.Parallel()
	const log, question = `{"jsonrpc":"2.0","method":"notifications/message"}`, `{"jsonrpc":"2.0","id":0,"method":"roots/list"}`
	p := newProject(t, lcp{})
	p.Script(p.Bin+"/lcp", `[ "$1" = --version ] && echo "lcp, version 2.0.1" && exit
read -r line; echo '`+log+`'; echo '{"jsonrpc":"2.0","id":0,"result":{}}'
read -r line; echo '`+question+`'
read -r line; echo '{"jsonrpc":"2.0","id":0,"result":'"$line"'}'
echo '`+question+`'`)
	c := p.dial()
	wantEqual(t, "the handshake", exchange(c, initialize).Get("result").Raw, "{}")
	wantEqual(t, "what came before it", c.Receive(), log)
	wantEqual(t, "the request", exchange(c, call("0", "ask", "{}")).Raw, question)
	c.Send(`{"jsonrpc":"2.0","id":77,"result":"nobody asked"}`)
	const answer = `{"jsonrpc":"2.0", "id":0, "result":{"roots":[]}}`
	wantEqual(t, "what the server received", exchange(c, answer).Get("result").Raw, answer)
	wantEqual(t, "the next request", c.Receive(), question)
	wantText(t, c.Receive(), "notifications/cancelled", `"requestId":0`)
}
