//go:build unix

package serve_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config"
	"lcp-configure/plugin/serve"
	"lcp-configure/probe"
)

// TestOrdering runs sessions in this process, where the race detector sees
// them, through crashes, restarts and rescues at moments that a seed picks.
func TestOrdering(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{TestTools: true})
			random := rand.New(rand.NewPCG(seed, 0))
			for range 2 { // the second may use the cache
				before := len(p.global.Servers())
				sent := runConversation(p, random)
				checkReceived(t, sent, p.global.Servers()[before:])
			}
		})
	}
}

// conversation checks that each request gets one reply, or at most one if it is cancelled.
type conversation struct {
	t       *testing.T
	in      io.Writer
	replies *bufio.Scanner
	sent    []string
	open    map[string]bool // by raw id; false once cancelled
}

func (c *conversation) send(line string) {
	if id := gjson.Get(line, "id"); id.Exists() {
		c.open[id.Raw] = true
	}
	c.sent = append(c.sent, line)
	must(io.WriteString(c.in, line+"\n"))
}

func (c *conversation) awaitAll() {
	for id := range c.open {
		for c.open[id] {
			if !c.replies.Scan() {
				c.t.Fatalf("no reply to %s: %v", id, c.replies.Err())
			}
			c.take(c.replies.Text())
		}
	}
}

func (c *conversation) take(line string) {
	id := gjson.Get(line, "id")
	if _, asked := c.open[id.Raw]; !asked && gjson.Get(line, "method").Str != listChanged {
		c.t.Errorf("nobody waits for %s", line)
	}
	if text := gjson.Get(line, "result.content.0.text").Str; strings.HasPrefix(text, "x") && int64(len(text)) != id.Int() {
		c.t.Errorf("another request's reply: %s", line)
	}
	delete(c.open, id.Raw)
}

func runConversation(p *project, random *rand.Rand) (sent []string) {
	stdin, in := pipe(p.t)
	out, stdout := pipe(p.t)
	ended := make(chan error, 1)
	go func() {
		survey := func() (*probe.Survey, error) {
			return probe.Discover(probe.Request{Host: p.Host(), Dir: p.Project, Config: config.Find(p.Host(), p.Project)}), nil
		}
		ended <- serve.Run(p.t.Context(), serve.Options{Host: p.Host(), Survey: survey, In: stdin, Out: stdout, Err: io.Discard})
		stdout.Close()
	}()
	_ = out.SetReadDeadline(time.Now().Add(3 * time.Minute))
	c := &conversation{t: p.t, in: in, replies: bufio.NewScanner(out), open: map[string]bool{}}
	c.send(initialize)
	c.send(initialized)
	for n := 1; n <= 150; n++ {
		c.step(p, random, n)
	}
	c.awaitAll()
	in.Close()
	for c.replies.Scan() {
		c.take(c.replies.Text())
	}
	if err := <-ended; err != nil {
		p.t.Error(err)
	}
	p.Write(configFile, "{}")
	return c.sent
}

func (c *conversation) step(p *project, random *rand.Rand, n int) {
	anyID := func(n int) string { return []string{strconv.Itoa(n), `"` + strconv.Itoa(n) + `"`}[random.IntN(2)] }
	switch id, roll := anyID(n), random.IntN(100); {
	case roll < 2:
		c.send(call(id, "test_exit", `{"code":1}`))
	case roll < 6:
		p.Write(configFile, []string{broken, "{}", `{"expose":["json"]}`}[random.IntN(3)])
	case roll < 12:
		c.send(call(id, "resolve_library", `{"name":"demo"}`))
	case roll < 15:
		c.send(call(id, "diagnose_startup", "{}"))
	case roll < 25:
		c.send(`{"jsonrpc":"2.0","id":` + id + `,"method":"` + []string{"ping", "tools/list"}[random.IntN(2)] + `"}`)
	case roll < 32:
		c.send(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":` + strconv.Itoa(n) + `}}`)
	case roll < 42:
		if target := anyID(n - 1); c.open[target] {
			c.open[target] = false
			c.send(cancel(target))
		}
	case roll < 50:
		c.awaitAll()
	default:
		c.send(call(id, "test_bytes", fmt.Sprintf(`{"n":%d}`, n)))
	}
}

// checkReceived wants each server initialized once, and the client's messages received in order and by one server only.
func checkReceived(t *testing.T, sent []string, servers []start) {
	t.Helper()
	received := map[string]bool{}
	for _, server := range servers {
		last := -1
		for i, line := range server.Messages {
			if strings.Contains(line, `"id":"lcp-configure-`) && i > 1 || strings.Contains(line, "resolve_library") { // it waits for the resolver
				continue
			}
			position := slices.Index(sent, line)
			if position <= last || i < 2 && position != i || i >= 2 && received[line] {
				t.Fatalf("message %d is out of place in:\n%s", i, strings.Join(server.Messages, "\n"))
			}
			last, received[line] = position, true
		}
	}
	if len(received) < 5 {
		t.Errorf("only %d messages reached a server", len(received))
	}
}
