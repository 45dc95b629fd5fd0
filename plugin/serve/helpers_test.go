package serve_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

type (
	object = probetest.Object
	lcp    = probetest.LCP
	start  = probetest.Start
)

const (
	configFile = ".lcp-config.json"
	broken     = `{"expose": ["demo"`

	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":` +
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	modernMeta  = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	discover    = `{"jsonrpc":"2.0","id":"server-discover-probe-1","method":"server/discover","params":{` + modernMeta + `}}`
	listChanged = "notifications/tools/list_changed"
)

// project has demo 1.0 in its own virtualenv, and lcp in a global one.
type project struct {
	*probetest.Sandbox
	t            *testing.T
	venv, global *probetest.Venv
}

func newProject(t *testing.T, l lcp) *project {
	t.Helper()
	box := probetest.New(t)
	p := &project{Sandbox: box, t: t, venv: box.Venv(".venv"), global: box.GlobalLCP(l)}
	p.venv.Install("demo", "1.0")
	p.Setenv("MCP_TIMEOUT", "600000") // a busy machine must not bring in the rescue server
	return p
}

func (p *project) dial() *probetest.Client    { return p.Dial(p.Command("serve")) }
func (p *project) connect() *probetest.Client { return p.Connect(p.Command("serve")) }

// fillCache caches the handshake and the tool list.
func (p *project) fillCache() {
	p.t.Helper()
	c := p.connect()
	defer c.Close()
	tools(c)
}

// blockStart makes the next servers wait before their handshake, until the function that it returns is called.
func (p *project) blockStart(l lcp) (proceed func()) {
	l.WaitFor = filepath.Join(p.Root, "proceed")
	p.global.ChangeLCP(l)
	return func() { p.Write(l.WaitFor, "") }
}

// shortenTimeouts gives a request 2.4 s, and a launcher 0.8 s.
func (p *project) shortenTimeouts() { p.Setenv("MCP_TIMEOUT", "3000") }

func (p *project) lastServer() probetest.Start {
	p.t.Helper()
	probetest.Eventually(p.t, "a server starts", func() bool { return len(p.global.Servers()) > 0 })
	servers := p.global.Servers()
	return servers[len(servers)-1]
}

func (p *project) awaitReceived(text string) {
	p.t.Helper()
	probetest.Eventually(p.t, "the server receives "+text, func() bool {
		return strings.Contains(strings.Join(p.lastServer().Messages, "\n"), text)
	})
}

func call(id, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func modern(id, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":{%s%s}}`, id, method, params, modernMeta)
}

func cancel(id string) string {
	return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`
}

func receive(c *probetest.Client) gjson.Result { return gjson.Parse(c.Receive()) }

func exchange(c *probetest.Client, line string) gjson.Result {
	c.Send(line)
	return receive(c)
}

func tools(c *probetest.Client) string {
	return c.Request("tools/list", nil).Get("result.tools.#.name").Raw
}

func diagnose(c *probetest.Client) string {
	return c.Call("diagnose_startup", object{}).Get("content.0.text").Str
}

// awaitStartup waits out a start that overran shortened timeouts, and returns what diagnose_startup then says.
func awaitStartup(t *testing.T, c *probetest.Client) (said string) {
	t.Helper()
	probetest.Eventually(t, "the start ends", func() bool {
		said = diagnose(c)
		return !strings.Contains(said, "still starting")
	})
	return said
}

// methods leaves out serve's own requests for the tools, whose place among the others varies.
func methods(start probetest.Start) (names []string) {
	for _, line := range start.Messages {
		if method := gjson.Get(line, "method").Str; method != "tools/list" || !strings.HasPrefix(gjson.Get(line, "id").Str, "lcp-configure-") {
			names = append(names, method)
		}
	}
	return names
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.2000v, want %.2000v", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func wantVersion(t *testing.T, c *probetest.Client, version string) {
	t.Helper()
	if got := c.Resolve("demo"); got.Get("version").Str != version {
		t.Errorf("want demo %s, got %s\nstderr:\n%s", version, got.Raw, c.Stderr())
	}
}

func awaitGone(t *testing.T, pids ...int) {
	t.Helper()
	probetest.Eventually(t, "the processes end", func() bool { return !slices.ContainsFunc(pids, alive) })
}
