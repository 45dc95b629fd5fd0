package proof

import (
	"cmp"
	"context"
	"errors"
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
	resolveTool = "resolve_library"
	// exitWait is how long a server that has closed its stdout gets to end by itself.
	exitWait = time.Second
	maxNoise = 4 << 10
)

// Server is a running lcp, connected over MCP.
type Server struct {
	command proc.Command
	process *proc.Process
	session *mcp.ClientSession // nil once it has ended

	mu    sync.Mutex
	noise []byte
}

// Start starts a server and completes the handshake.
func Start(ctx context.Context, command proc.Command) (*Server, *probe.Failure) {
	s := &Server{command: command}
	if failure := s.connect(ctx); failure != nil {
		_ = s.Close()
		return nil, failure
	}
	return s, nil
}

func (s *Server) connect(ctx context.Context) *probe.Failure {
	process, err := proc.Start(ctx, s.command, nil)
	if err != nil {
		return probe.Explain(proc.Result{Command: s.command, StartError: err, ExitCode: -1})
	}
	s.process = process
	// The SDK waits for its connection to drain, so a silent server must go first.
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	messages := struct {
		io.Reader
		io.Closer
	}{mcpwire.NewReader(process.Stdout, s.recordNoise), process.Stdout}
	client := mcp.NewClient(&mcp.Implementation{Name: "lcp-configure", Version: "doctor"}, nil)
	session, err := client.Connect(ctx, &mcp.IOTransport{Reader: messages, Writer: process.Stdin}, nil)
	if err != nil {
		return s.failure(ctx, err)
	}
	s.session = session
	return nil
}

func (s *Server) recordNoise(text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noise = append(s.noise, text[:min(len(text), maxNoise-len(s.noise))]...)
}

// TakeNoise returns what stdout has held besides messages since the last call.
func (s *Server) TakeNoise() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	noise := string(s.noise)
	s.noise = nil
	return noise
}

// failure ends a server whose request failed, and tells why it did.
func (s *Server) failure(ctx context.Context, err error) *probe.Failure {
	ended := false
	select {
	case <-s.process.Done():
		ended = true
	case <-ctx.Done():
	case <-time.After(exitWait):
	}
	run := s.stop()
	run.Stdout, run.TimedOut = s.TakeNoise(), ctx.Err() != nil
	failure := probe.Explain(run)
	if !ended && !run.TimedOut {
		failure.Kind, failure.Summary = probe.Crashed, err.Error()
	}
	return failure
}

func (s *Server) stop() proc.Result {
	run := s.process.Stop(0) // it has nothing to save
	_ = s.process.Stdout.Close()
	if s.session != nil {
		_ = s.session.Close()
		s.session = nil
	}
	return run
}

// Close ends the server and all that it started.
func (s *Server) Close() error {
	if s.process != nil {
		s.stop()
	}
	return nil
}

// Tools lists the server's tools, which must be lcp's.
func (s *Server) Tools(ctx context.Context) (names []string, failure *probe.Failure) {
	for tool, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return nil, s.failure(ctx, err)
		}
		names = append(names, tool.Name)
	}
	if !slices.Contains(names, resolveTool) {
		return names, &probe.Failure{
			Kind:    probe.Impostor,
			Summary: "it has no " + resolveTool + " tool, only: " + strings.Join(names, ", "),
		}
	}
	return names, nil
}

// Resolution is how a call of resolve_library went.
type Resolution struct {
	Source, Version string
	Symbols         int64
	// Refusal is the server's own reason for not loading the library.
	Refusal string
	// Failure is set if the server exited or timed out instead.
	Failure *probe.Failure
}

// Loaded reports whether the server loaded the library.
func (r Resolution) Loaded() bool { return r.Refusal == "" && r.Failure == nil }

// TimedOut reports whether the scan exceeded lcp's own timeout.
func (r Resolution) TimedOut() bool { return strings.Contains(r.Refusal, "timed out after") }

// Resolve asks for a library, of a new server if the last library ended this one.
func (s *Server) Resolve(ctx context.Context, name string, timeout time.Duration) Resolution {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if s.session == nil {
		if failure := s.connect(ctx); failure != nil {
			return Resolution{Failure: failure}
		}
		s.TakeNoise() // reported at the first start
	}
	result, err := s.session.CallTool(ctx, &mcp.CallToolParams{Name: resolveTool, Arguments: map[string]string{"name": name}})
	if err == nil && len(result.Content) == 0 {
		err = errors.New("an empty reply")
	}
	if err != nil {
		return Resolution{Failure: s.failure(ctx, err)}
	}
	text := ""
	if content, isText := result.Content[0].(*mcp.TextContent); isText {
		text = content.Text
	}
	reply := gjson.Parse(text)
	if reply.Get("status").Str != "loaded" { // a failed resolve is not marked as an error
		return Resolution{Refusal: cmp.Or(reply.Get("error.message").Str, reply.Get("error").Str, text, "an empty reply")}
	}
	return Resolution{Source: reply.Get("source").Str, Version: reply.Get("version").Str, Symbols: reply.Get("symbol_count").Int()}
}
