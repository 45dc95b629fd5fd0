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
)

// lingerTime bounds the wait for a stdout that an escaped daemon holds open.
const lingerTime = time.Second

// server is one lcp process. The launch that spawned it owns it until it is attached, and the loop from then on.
type server struct {
	plan          probe.Plan
	lease         probe.Lease
	process       *proc.Process
	in            *outbox
	stop          context.CancelFunc
	stderr, noise *safetext.LineWriter // lcp may print a registry's password

	early    chan message  // its messages, until it is attached
	attached chan struct{} // closed when the loop takes over
	ended    chan struct{} // closed when its stdout has ended; result is set by then
	result   proc.Result

	exchanges         []exchange // the openings that it has answered, in order
	unasked           []message  // what else it said before it was attached
	inFlight          []*request
	loaded            []string          // the libraries that it has resolved
	project, packages watch             // spare resolve_library a look at files that have not changed
	asking            map[idKey]message // its own requests that the client has yet to answer
}

// exchange is an opening and a server's answer to it.
type exchange struct {
	opening *opening
	reply   message
}

// spawn starts a process that ends with the session at the latest.
func (s *session) spawn(plan probe.Plan) (*server, *probe.Failure) {
	plan, lease := plan.Lease()
	stderr, noise := safetext.NewLineWriter(s.log().write), safetext.NewLineWriter(s.log().write)
	process, err := proc.Start(s.ctx, plan.Command(), stderr)
	if err != nil {
		lease.Release()
		return nil, probe.Explain(proc.Result{Command: plan.Command(), StartError: err, ExitCode: -1})
	}
	ctx, stop := context.WithCancel(s.ctx)
	srv := &server{
		plan: plan, lease: lease, process: process, stop: stop, stderr: stderr, noise: noise,
		in:    newOutbox(process.Stdin, func() {}), // its end is heard of on stdout
		early: make(chan message), attached: make(chan struct{}), ended: make(chan struct{}),
		asking: map[idKey]message{},
	}
	go s.readServer(ctx, srv)
	s.running.Go(func() {
		defer lease.Release()
		defer process.Stdout.Close()
		select {
		case <-ctx.Done():
		case <-process.Done():
			select {
			case <-ctx.Done():
			case <-time.After(lingerTime):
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
	<-srv.ended
	return nil
}

// readServer passes on a server's messages, and then its end.
func (s *session) readServer(ctx context.Context, srv *server) {
	defer srv.stop()
	var lastNoise string
	err := s.readMessages(ctx, srv, func(noise []byte) {
		lastNoise = strings.TrimRight(string(noise), "\r\n")
		_, _ = srv.noise.Write(noise)
	})
	select { // a Python that is exiting closes stdout first, and a signal would hide its own status
	case <-srv.process.Done():
	case <-ctx.Done():
	case <-time.After(lingerTime):
	}
	srv.result = srv.terminate()
	srv.result.Stdout = lastNoise
	if errors.Is(err, mcpwire.ErrTooLong) {
		srv.result.Status = err.Error()
	}
	close(srv.ended)
	select {
	case <-srv.attached:
		s.post(func() { s.serverEnded(srv) })
	case <-ctx.Done():
	}
}

func (s *session) readMessages(ctx context.Context, srv *server, noise func([]byte)) error {
	reader := mcpwire.NewReader(srv.process.Stdout, noise)
	for {
		line, err := reader.Next()
		if err != nil {
			return err
		}
		for _, m := range parseAll(line) {
			select {
			case srv.early <- m:
			case <-srv.attached:
				s.post(func() { s.fromServer(srv, m) })
			case <-ctx.Done():
			}
		}
		if s.client.full() {
			s.client.flush(ctx)
		}
	}
}
