package serve

import (
	"context"
	"errors"
	"strings"
	"time"

	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/mcpwire"
	"lcp-configure/probe/proc"
	"lcp-configure/probe/resolver"
)

// exitTimeout bounds the wait between a process's exit and the end of its stdout, in either order.
const exitTimeout = time.Second

// server is one lcp process. Its launch owns it until it is attached, and the event loop from then on.
type server struct {
	plan          probe.Plan
	resolver      *resolver.Resolver
	ctx           context.Context // ends when it is to stop
	process       *proc.Process
	stop          context.CancelFunc
	stdin         *asyncWriter
	stderr, noise *safetext.LineWriter // lcp may print a registry's password

	startup  chan message  // its messages, until it is attached
	attached chan struct{} // closed when the event loop takes over
	exited   chan struct{} // closed once result is set
	result   proc.Result

	era           era
	handshakes    []answeredHandshake
	earlyMessages []message // what else it sent before it was attached
	inFlight      []call
	clientCalls   map[idKey]message // its requests that the client has yet to answer
	working       []*request        // the tool calls that the resolver is answering from it
	preloading    bool
	project       watch
}

// spawn starts a process that ends with the session at the latest.
func (s *session) spawn(plan probe.Plan) (*server, *probe.Failure) {
	ctx, stop := context.WithCancel(s.ctx)
	answers := resolver.New(ctx, plan, resolver.Options{})
	stderr, noise := safetext.NewLineWriter(s.log.write), safetext.NewLineWriter(s.log.write)
	process, err := proc.Start(s.ctx, answers.Command(), stderr)
	if err != nil {
		stop()
		answers.Close()
		return nil, probe.Explain(proc.Result{Command: answers.Command(), StartError: err, ExitCode: -1})
	}
	s.running.Go(answers.Prepare)
	srv := &server{
		plan: plan, resolver: answers, ctx: ctx, process: process, stop: stop, stderr: stderr, noise: noise,
		stdin:   newAsyncWriter(process.Stdin, func() {}), // readServer notices an exit
		startup: make(chan message), attached: make(chan struct{}), exited: make(chan struct{}),
		clientCalls: map[idKey]message{},
	}
	go s.readServer(ctx, srv)
	s.running.Go(func() {
		defer answers.Close()
		defer process.Stdout.Close()
		select {
		case <-ctx.Done():
		case <-process.Done():
			select {
			case <-ctx.Done():
			case <-time.After(exitTimeout):
			}
		}
		srv.terminate()
	})
	return srv, nil
}

// terminate ends the process tree, and logs its unfinished lines.
func (srv *server) terminate() proc.Result {
	defer srv.stderr.Flush()
	defer srv.noise.Flush()
	return srv.process.Stop(stopGrace)
}

// Close ends the process tree.
func (srv *server) Close() error {
	srv.stop()
	<-srv.exited
	return nil
}

// readServer posts a server's messages, and then its exit.
func (s *session) readServer(ctx context.Context, srv *server) {
	defer srv.stop()
	var lastNoise string
	reader := mcpwire.NewReader(srv.process.Stdout, func(noise []byte) {
		lastNoise = strings.TrimRight(string(noise), "\r\n")
		_, _ = srv.noise.Write(noise)
	})
	line, err := reader.Next()
	for ; err == nil; line, err = reader.Next() {
		s.deliver(ctx, srv, line)
	}
	select { // a Python that is exiting closes stdout first, and a signal would hide its own status
	case <-srv.process.Done():
	case <-ctx.Done():
	case <-time.After(exitTimeout):
	}
	srv.result = srv.terminate()
	srv.result.Stdout = lastNoise
	if errors.Is(err, mcpwire.ErrTooLong) {
		srv.result.Status = err.Error()
	}
	close(srv.exited)
	select {
	case <-srv.attached:
		s.post(func() { s.serverExited(srv) })
	case <-ctx.Done():
	}
}

// deliver gives a line's messages to the server's owner, and waits if the client is not reading.
func (s *session) deliver(ctx context.Context, srv *server, line []byte) {
	for _, m := range parseAll(line) {
		select {
		case srv.startup <- m:
		case <-srv.attached:
			s.post(func() { s.fromServer(srv, m) })
		case <-ctx.Done():
		}
	}
	if s.client.full() {
		s.client.flush(ctx)
	}
}
