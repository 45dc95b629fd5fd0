// Package serve supervises the lcp server for one MCP client on stdio.
//
// A session is idle, starting, relaying or rescuing; see state.go. One event
// loop owns it. Other goroutines read, write and launch, and post their results
// to the loop, which never blocks on a stream.
//
// A launch is one search for a launcher that works. A modern client (protocol
// 2026-07-28) may open with server/discover, and a legacy one opens with
// initialize; either is the handshake. Where client and server end up in
// different eras, translate.go stands between them. A notice is text for the
// agent, added to a tool result. A note is text for the user, on stderr and in doctor.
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

// Options configure Run.
type Options struct {
	Host host.Host
	// Survey reads the project afresh. The rescue server reports its error.
	Survey   func() (*probe.Survey, error)
	In       io.Reader
	Out, Err io.Writer
	Input    Input
}

// Input is the kind of stdin.
type Input int

const (
	// Pipe is a pipe or a socket. Its EOF says that the client has left.
	Pipe Input = iota
	// Terminal may never have a client.
	Terminal
	// File is a file or the null device. Its EOF only ends the requests.
	File
)

// ErrNoServer means that no server started and no client connected. The cause is on Err.
var ErrNoServer = errors.New("the server could not start")

// Run serves until the client leaves or the context ends. Every process that
// it started has ended when it returns.
func Run(ctx context.Context, options Options) error {
	s := newSession(ctx, options)
	s.start()
	go s.readClient()
	s.loop()
	s.stop()
	s.running.Wait()
	s.monorepo.Close()
	s.flushOutput(ctx)
	if ctx.Err() == nil && s.failedWithoutClient() {
		return ErrNoServer
	}
	return ctx.Err()
}

// Timeouts are derived from the client's own.
type Timeouts struct {
	// Request is how long a request may wait for a server.
	Request time.Duration
	// Launcher is how long a silent launcher delays the next.
	Launcher time.Duration
}

// TimeoutsFor reads MCP_TIMEOUT, which is in milliseconds.
func TimeoutsFor(h host.Host) Timeouts {
	timeout := 30 * time.Second
	if ms, err := strconv.ParseInt(h.Getenv("MCP_TIMEOUT"), 10, 32); err == nil && ms > 0 {
		timeout = time.Duration(ms) * time.Millisecond
	}
	request := timeout * 4 / 5
	return Timeouts{
		Request:  request,
		Launcher: min(8*time.Second, request/3).Round(time.Millisecond),
	}
}
