package doctor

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

// server is a running lcp, connected over MCP.
type server struct {
	command proc.Command
	process *proc.Process
	session *mcp.ClientSession // nil once it has ended

	mu    sync.Mutex
	noise []byte
}

// start is the proof's probe.Starter.
func (e *exam) start(ctx context.Context, plan probe.Plan) (*server, *probe.Failure) {
	plan.Options.Preload = e.harmlessPreloads(plan)
	s := &server{command: plan.ProofCommand()}
	if failure := s.connect(ctx); failure != nil {
		_ = s.Close()
		return nil, failure
	}
	return s, nil
}

// harmlessPreloads are those whose import runs none of the project's files.
func (e *exam) harmlessPreloads(plan probe.Plan) []string {
	if len(plan.Options.Preload) == 0 || plan.ScanPython == nil {
		return nil
	}
	installed := newInventory(plan.ScanPython, e.projectDirs())
	return keep(plan.Options.Preload, func(name string) bool { return !installed.isProjects(name) })
}

func (s *server) connect(ctx context.Context) *probe.Failure {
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
	}{mcpwire.NewReader(process.Stdout, s.hear), process.Stdout}
	client := mcp.NewClient(&mcp.Implementation{Name: programName, Version: "doctor"}, nil)
	session, err := client.Connect(ctx, &mcp.IOTransport{Reader: messages, Writer: process.Stdin}, nil)
	if err != nil {
		return s.failure(ctx, err)
	}
	s.session = session
	return nil
}

func (s *server) hear(text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noise = append(s.noise, text[:min(len(text), maxNoise-len(s.noise))]...)
}

// takeNoise returns what stdout has held besides messages since the last call.
func (s *server) takeNoise() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	noise := string(s.noise)
	s.noise = nil
	return noise
}

// failure ends a server whose request failed, and tells why it did.
func (s *server) failure(ctx context.Context, err error) *probe.Failure {
	ended := false
	select {
	case <-s.process.Done():
		ended = true
	case <-ctx.Done():
	case <-time.After(exitWait):
	}
	run := s.stop()
	run.Stdout, run.TimedOut = s.takeNoise(), ctx.Err() != nil
	failure := probe.Explain(run)
	if !ended && !run.TimedOut {
		failure.Kind, failure.Summary = probe.Crashed, err.Error()
	}
	return failure
}

func (s *server) stop() proc.Result {
	run := s.process.Stop(0) // it has nothing to save
	_ = s.process.Stdout.Close()
	if s.session != nil {
		_ = s.session.Close()
		s.session = nil
	}
	return run
}

// Close ends the server and all that it started.
func (s *server) Close() error {
	if s.process != nil {
		s.stop()
	}
	return nil
}

// tools lists the server's tools, which must be lcp's.
func (s *server) tools(ctx context.Context) (names []string, failure *probe.Failure) {
	for tool, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return nil, s.failure(ctx, err)
		}
		names = append(names, tool.Name)
	}
	if !slices.Contains(names, resolveTool) {
		return names, &probe.Failure{Kind: probe.Impostor, Summary: "it has no " + resolveTool + " tool, only: " + strings.Join(names, ", ")}
	}
	return names, nil
}

// resolution is how a call of resolve_library went.
type resolution struct {
	source, version string
	symbols         int64
	// refusal is the server's own reason for not loading the library.
	refusal string
	// death is set if the server ended or fell silent instead.
	death *probe.Failure
}

func (r resolution) loaded() bool { return r.refusal == "" && r.death == nil }

func (r resolution) timedOut() bool { return strings.Contains(r.refusal, "timed out after") }

// resolve asks for a library, of a new server if the last library ended this one.
func (s *server) resolve(ctx context.Context, name string, timeout time.Duration) resolution {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if s.session == nil {
		if failure := s.connect(ctx); failure != nil {
			return resolution{death: failure}
		}
		s.takeNoise() // heard at the first start
	}
	result, err := s.session.CallTool(ctx, &mcp.CallToolParams{Name: resolveTool, Arguments: map[string]string{"name": name}})
	if err == nil && len(result.Content) == 0 {
		err = errors.New("an empty reply")
	}
	if err != nil {
		return resolution{death: s.failure(ctx, err)}
	}
	text := ""
	if content, isText := result.Content[0].(*mcp.TextContent); isText {
		text = content.Text
	}
	reply := gjson.Parse(text)
	if reply.Get("status").Str != "loaded" { // a failed resolve is not marked as an error
		return resolution{refusal: cmp.Or(reply.Get("error.message").Str, reply.Get("error").Str, text, "an empty reply")}
	}
	return resolution{source: reply.Get("source").Str, version: reply.Get("version").Str, symbols: reply.Get("symbol_count").Int()}
}
