package agent

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/doctor"
	"lcp-configure/probe/proc"
)

const (
	maxOutput = 10 << 20
	// killDelay is the time between SIGTERM and SIGKILL.
	killDelay = 5 * time.Second
)

// session follows the event stream of one "claude -p".
type session struct {
	*runner
	stop    context.CancelFunc
	partial []byte

	calls       []string     // the ids of the calls for the library
	wrongResult string       // what such a call returned in place of the version
	final       gjson.Result // the final "result" event
	failure     *doctor.Finding
}

func (r *runner) runSession(ctx context.Context, workspace string) *doctor.Finding {
	command, err := r.prompt(ctx, workspace)
	if err != nil {
		return r.runFailure("Claude Code could not list the plugins to switch off.", err.Error())
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &session{runner: r, stop: stop}
	run := proc.Run(ctx, command, proc.Options{Timeout: r.Timeout, MaxOutput: maxOutput, Grace: killDelay, Stdout: s})
	s.handleEvent(gjson.ParseBytes(s.partial))
	if cost := s.final.Get("total_cost_usd"); cost.Exists() {
		r.result.CostUSD = new(cost.Float())
	}
	if s.hasOutcome() {
		return s.failure
	}
	return s.explainFailure(run)
}

func (s *session) hasOutcome() bool { return s.failure != nil || s.step().State == Passed }

// Write handles each complete line of the stream.
func (s *session) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		s.partial = append(s.partial, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			s.handleEvent(gjson.ParseBytes(s.partial))
			s.partial = nil
		}
	}
	return len(data), nil
}

func (s *session) handleEvent(event gjson.Result) {
	switch kind := event.Get("type").Str; {
	case kind == "result":
		s.final = event
	case s.hasOutcome():
	case event.Get("error").Str == "authentication_failed":
		s.fail(s.signInRefused())
	case kind == "system" && event.Get("subtype").Str == "init":
		s.handleInit(event)
	case kind == "assistant":
		for _, call := range event.Get(`message.content.#(type=="tool_use")#`).Array() {
			s.handleCall(call)
		}
	case kind == "user":
		for _, result := range event.Get(`message.content.#(type=="tool_result")#`).Array() {
			s.handleResult(result)
		}
	}
}

// fail stops the run at once, since going on would only cost money.
func (s *session) fail(f doctor.Finding) {
	s.failure = &f
	s.stop()
}

func (s *session) handleInit(event gjson.Result) {
	status := cmp.Or(event.Get(`mcp_servers.#(name=="`+serverName+`").status`).Str, "absent")
	switch {
	case s.step().Stage != StageServer:
	case status != "connected":
		s.fail(notConnected.Found("The server did not connect to Claude Code, which lists it as "+status+".",
			doctor.RerunWith("doctor", "--verbose")))
	case !event.Get(`tools.#(=="` + resolveTool + `")`).Exists():
		s.fail(notConnected.Found("Claude Code reached the server, but has no resolve_library: lcp did not start there, "+
			"or a rule in Claude Code's settings denies the tool.", doctor.RerunWith("doctor", "--verbose")))
	default:
		s.end(Passed, "")
		s.begin(StageCall)
	}
}

func (s *session) handleCall(call gjson.Result) {
	if call.Get("name").Str != resolveTool || call.Get("input.name").Str != s.Proof.Library {
		return
	}
	s.calls = append(s.calls, call.Get("id").Str)
	if s.step().Stage == StageCall {
		s.end(Passed, "resolve_library "+s.Proof.Library)
		s.begin(StageResult)
	}
}

func (s *session) handleResult(result gjson.Result) {
	if !slices.Contains(s.calls, result.Get("tool_use_id").Str) {
		return
	}
	text := cmp.Or(result.Get("content").Str, result.Get(`content.#(type=="text").text`).Str)
	reply := gjson.Parse(text)
	if result.Get("is_error").Bool() || reply.Get("status").Str != "loaded" || reply.Get("version").Str != s.Proof.Version {
		s.wrongResult = cmp.Or(strings.TrimSpace(text), "an empty result")
		return
	}
	s.end(Passed, s.Proof.Library+" "+s.Proof.Version)
}
