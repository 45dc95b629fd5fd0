// Package serve supervises the lcp server for one MCP client on stdio.
//
// A session is in one of four states. While a launch runs it is starting, and
// answers what it can from the record of earlier handshakes. With a server it
// relays. When the server has died it is idle, until a request needs another.
// When none can start it is the rescue server, which tells the cause.
//
// One event loop owns the session. Other goroutines read, write and launch,
// and post what they learn to the loop, which never waits for a stream.
package serve

import (
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/probe"
)

// Options say whom to serve.
type Options struct {
	Host host.Host
	// Look surveys the project afresh. Its error is a cause like any other.
	Look     func() (*probe.Survey, error)
	In       io.Reader
	Out, Err io.Writer
	Input    Input
}

// Input says what is behind stdin.
type Input int

const (
	// Pipe is a pipe or a socket. Its EOF says that the client has left.
	Pipe Input = iota
	// Keyboard is a terminal, where no client may ever speak.
	Keyboard
	// File is a file or the null device. Its EOF says only that there is no more to ask.
	File
)

// ErrNoServer ends a run that had neither a server nor a client to tell. The cause is on Err.
var ErrNoServer = errors.New("the server could not start")

// Run serves until the client leaves or the context ends. Every process that
// it started has ended when it returns.
func Run(ctx context.Context, options Options) error {
	s := newSession(ctx, options)
	s.start()
	go s.readClient()
	s.loop()
	s.end()
	s.running.Wait()
	s.flush(ctx)
	if ctx.Err() == nil && s.failedAlone() {
		return ErrNoServer
	}
	return ctx.Err()
}

// Deadlines follow from the client's own.
type Deadlines struct {
	// Answer is how long a request may wait for a server.
	Answer time.Duration
	// Patience is how long a silent launcher holds up the next.
	Patience time.Duration
	// Probe is how long server/discover may wait: clients give it 3 s.
	Probe time.Duration
}

// DeadlinesFor reads MCP_TIMEOUT, which is in milliseconds.
func DeadlinesFor(h host.Host) Deadlines {
	timeout := 30 * time.Second
	if ms, err := strconv.ParseInt(h.Getenv("MCP_TIMEOUT"), 10, 32); err == nil && ms > 0 {
		timeout = time.Duration(ms) * time.Millisecond
	}
	answer := timeout * 4 / 5
	return Deadlines{
		Answer:   answer,
		Patience: min(8*time.Second, answer/3).Round(time.Millisecond),
		Probe:    min(2*time.Second, answer/2),
	}
}
