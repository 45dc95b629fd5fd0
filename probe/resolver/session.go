package resolver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"lcp-configure/probe"
	"lcp-configure/probe/mcpwire"
	"lcp-configure/probe/proc"
)

const (
	// exitWait is how long a server that has closed its stdout gets to end by itself.
	exitWait = time.Second
	maxNoise = 4 << 10
)

// Session is a server of which we are the client. It starts another process when one has
// ended or is stale. An error of its methods is a *probe.Failure.
type Session struct {
	Plan    probe.Plan
	options Options
	ctx     context.Context
	close   context.CancelFunc

	mu      sync.Mutex
	current *process
	// retiring are the stale processes, which finish their calls.
	retiring sync.WaitGroup
	noise    noiseLog
}

// process is one run of the server.
type process struct {
	*proc.Process
	resolver *Resolver
	client   *mcp.ClientSession
	noise    *noiseLog
	calls    sync.WaitGroup
}

// Starter returns the probe.Starter of such sessions.
func Starter(options Options) probe.Starter[*Session] {
	return func(ctx context.Context, plan probe.Plan) (*Session, *probe.Failure) {
		s := NewSession(ctx, plan, options)
		p, failure := s.acquire(ctx)
		if failure != nil {
			_ = s.Close()
			return nil, failure
		}
		p.calls.Done()
		return s, nil
	}
}

// NewSession starts no process until one is needed. Of the context it keeps only the values.
func NewSession(ctx context.Context, plan probe.Plan, options Options) *Session {
	s := &Session{Plan: plan, options: options}
	s.ctx, s.close = context.WithCancel(context.WithoutCancel(ctx))
	return s
}

// acquire returns a live process, and counts a call on it.
func (s *Session) acquire(ctx context.Context) (p *process, failure *probe.Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		select {
		case <-s.current.Done():
			s.current.stop()
			s.current = nil
		default:
		}
	}
	if s.current == nil {
		if s.current, failure = s.start(ctx); failure != nil {
			return nil, failure
		}
	}
	s.current.calls.Add(1)
	return s.current, nil
}

// retire gives a process no more calls, and ends it after those that it has.
func (s *Session) retire(p *process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != p {
		return
	}
	s.current = nil
	s.retiring.Go(func() {
		defer p.stopWith(s.ctx)()
		p.calls.Wait()
		p.stop()
	})
}

func (s *Session) start(ctx context.Context) (*process, *probe.Failure) {
	resolver := New(s.ctx, s.Plan, s.options)
	started, err := proc.Start(s.ctx, resolver.Command(), nil)
	if err != nil {
		resolver.Close()
		return nil, probe.Explain(proc.Result{Command: resolver.Command(), StartError: err, ExitCode: -1})
	}
	p := &process{Process: started, resolver: resolver, noise: &s.noise}
	go resolver.Prepare()
	defer p.stopWith(ctx)()
	defer p.stopWith(s.ctx)()
	messages := struct {
		io.Reader
		io.Closer
	}{mcpwire.NewReader(p.Stdout, s.noise.add), p.Stdout}
	client := mcp.NewClient(&mcp.Implementation{Name: "lcp-configure", Version: "1"}, nil)
	p.client, err = client.Connect(ctx, &mcp.IOTransport{Reader: messages, Writer: p.Stdin}, nil)
	if err != nil {
		return nil, p.failure(ctx, err)
	}
	return p, nil
}

// stopWith ends the process with the context. The SDK waits for its connection to drain, so a silent server must go first.
func (p *process) stopWith(ctx context.Context) (release func()) {
	stop := context.AfterFunc(ctx, func() { p.Stop(0) })
	return func() { stop() }
}

func (p *process) request(ctx context.Context, method string, params map[string]any) (gjson.Result, error) {
	defer p.stopWith(ctx)()
	var result any
	var err error
	if tool, isCall := params["name"].(string); isCall {
		result, err = p.client.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: params["arguments"]})
	} else {
		result, err = p.client.ListTools(ctx, nil)
	}
	if err != nil {
		return gjson.Result{}, p.failure(ctx, fmt.Errorf("%s: %w", method, err))
	}
	return gjson.ParseBytes(marshal(result)), nil
}

// failure ends a process whose request failed, and tells why it did.
func (p *process) failure(ctx context.Context, err error) *probe.Failure {
	ended := false
	select {
	case <-p.Done():
		ended = true
	case <-ctx.Done():
	case <-time.After(exitWait):
	}
	run := p.stop()
	run.Stdout, run.TimedOut = p.noise.take(), ctx.Err() != nil
	failure := probe.Explain(run)
	if !ended && !run.TimedOut {
		failure.Kind, failure.Summary = probe.Crashed, err.Error()
	}
	return failure
}

func (p *process) stop() proc.Result {
	run := p.Stop(0) // it has nothing to save
	_ = p.Stdout.Close()
	if p.client != nil {
		_ = p.client.Close()
	}
	p.resolver.Close()
	return run
}

// Close ends the server and all that it started.
func (s *Session) Close() error {
	s.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.stop()
	}
	s.retiring.Wait()
	return nil
}

// with runs something on a live process, and again on a new one if that was stale.
func with[T any](ctx context.Context, s *Session, do func(Backend) (T, error)) (value T, err error) {
	for cost := 0; cost < MaxStaleCost; {
		p, failure := s.acquire(ctx)
		if failure != nil {
			return value, failure
		}
		value, err = do(Backend{Resolver: p.resolver, Server: p.request})
		p.calls.Done()
		if !errors.Is(err, ErrStaleServer) {
			return value, err
		}
		cost += p.resolver.StaleCost()
		s.retire(p)
	}
	return value, &probe.Failure{Kind: probe.Crashed, Summary: "its environment keeps changing"}
}

// Tools lists the server's tools, which must be lcp's.
func (s *Session) Tools(ctx context.Context) ([]string, error) {
	return with(ctx, s, func(b Backend) ([]string, error) {
		tools, err := b.toolset(ctx, b.Server)
		if err == nil && !slices.Contains(tools.names, ResolveTool) {
			err = &probe.Failure{Kind: probe.Impostor, Summary: "it has no " + ResolveTool + " tool, only: " + strings.Join(tools.names, ", ")}
		}
		return tools.names, err
	})
}

// Resolve looks a library up as the agent would.
func (s *Session) Resolve(ctx context.Context, name string) (Answer, error) {
	return with(ctx, s, func(b Backend) (Answer, error) { return b.Resolve(ctx, b.Server, map[string]any{"name": name}) })
}

// Run answers a client's call from this server.
func (s *Session) Run(ctx context.Context, call *Call) (json.RawMessage, error) {
	return with(ctx, s, func(b Backend) (json.RawMessage, error) { return call.Run(ctx, b) })
}

// TakeNoise returns what stdout has held besides messages since the last call.
func (s *Session) TakeNoise() string { return s.noise.take() }

type noiseLog struct {
	mu   sync.Mutex
	text []byte
}

func (n *noiseLog) add(text []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.text = append(n.text, text[:min(len(text), maxNoise-len(n.text))]...)
}

func (n *noiseLog) take() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	text := string(n.text)
	n.text = nil
	return text
}
