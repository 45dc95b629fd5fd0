package probe

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/filecache"
	"lcp-configure/probe/mcpwire"
	"lcp-configure/probe/proc"
)

// Version is what a dry run yields in place of a server.
type Version string

// Close has nothing to end.
func (Version) Close() error { return nil }

// DryRun is the Starter of commands that will not see the server start. The launcher
// must answer --version and take the plan's flags. If its last start failed, it must also
// answer a handshake, so that a dry run never chooses a launcher that serve passes over.
func (s *Survey) DryRun(ctx context.Context, plan Plan) (Version, *Failure) {
	rejection := make(chan *Failure, 1)
	go func() { rejection <- s.askFlags(ctx, plan) }()
	launcher, failure := s.askVersion(ctx, plan.Launcher)
	if rejected := <-rejection; failure == nil {
		failure = rejected
	}
	if failed, _ := s.failedStart(plan.Launcher).Load(); failed && failure == nil {
		failure = tryHandshake(ctx, plan)
	}
	return Version(launcher.Version), failure
}

// failedStart is where a launcher is marked that passed its check and then did not start.
func (s *Survey) failedStart(l Launcher) filecache.Slot[bool] {
	return filecache.At[bool](s.Host, "failed-starts", l.Argv)
}

func (c *selection) recordFailedStarts() {
	for i, e := range c.candidates {
		slot := c.survey.failedStart(e.launcher)
		switch {
		case i == c.winner:
			slot.Drop()
		case i < c.winner && e.tried && (e.failure == nil || e.failure.Kind != TooOld): // old flags have their own record
			slot.Store(true, time.Now())
		}
	}
}

const initializeRequest = `{"jsonrpc":"2.0","id":1,"method":"initialize",` +
	`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"lcp-configure","version":"1"}}}`

func tryHandshake(ctx context.Context, plan Plan) *Failure {
	plan.Options.Preload, plan.ReadOnly = nil, true
	command := plan.Command()
	process, err := proc.Start(ctx, command, nil)
	if err != nil {
		return Explain(proc.Result{Command: command, StartError: err, ExitCode: -1})
	}
	defer process.Stdout.Close()
	defer process.Stop(0)
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	fmt.Fprintln(process.Stdin, initializeRequest)
	messages := mcpwire.NewReader(process.Stdout, func([]byte) {})
	for {
		line, err := messages.Next()
		switch {
		case err != nil:
			return Explain(process.Wait())
		case gjson.GetBytes(line, "result").Exists():
			return nil
		case gjson.GetBytes(line, "error").Exists():
			return &Failure{Kind: Crashed, Summary: "refused initialize: " + LastWords(gjson.GetBytes(line, "error.message").Str)}
		}
	}
}
