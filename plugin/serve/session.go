package serve

import (
	"context"
	"sync"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/resolver"
)

// session is one client's connection. Only the event loop touches the fields below events, apart from setup.handshake.
type session struct {
	Options
	timeouts Timeouts
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup // launches and processes
	client   *asyncWriter
	log      *logger
	events   chan func()

	state      state
	project    project
	servers    []*server // the current one, and replaced ones that still owe replies
	crashes    []time.Time
	libraries  resolver.Connection
	monorepo   resolver.Monorepo
	offersPath bool // in the list of tools that the client has
	queue      queue
	setup      clientSetup
	view       clientView
	stdin      stdinStatus
}

// project is what the latest launch found. It is zero if there is no project folder.
type project struct {
	survey      *probe.Survey
	fingerprint string
	cache       replyCache
}

func newSession(ctx context.Context, options Options) *session {
	s := &session{
		Options:  options,
		timeouts: TimeoutsFor(options.Host),
		log:      &logger{stderr: newAsyncWriter(options.Err, func() {})},
		events:   make(chan func(), 64),
		state:    idle{},
		setup:    clientSetup{handshakeKnown: make(chan struct{})},
		view:     clientView{lists: map[string]shownList{}},
	}
	s.monorepo.Diagnose = func(ctx context.Context, survey *probe.Survey, outcome probe.Outcome) string {
		return Diagnose(ctx, survey, outcome).Report
	}
	hadOwn := false
	s.Survey = func() (*probe.Survey, error) {
		survey, err := options.Survey()
		if err != nil {
			return nil, err
		}
		return survey.KeepOwn(&hadOwn), nil
	}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.client = newAsyncWriter(options.Out, s.stop)
	s.setup.handshake.Store(&handshake{replaced: make(chan struct{})})
	return s
}

// post runs a function on the event loop, unless the session ends first.
func (s *session) post(event func()) {
	select {
	case s.events <- event:
	case <-s.ctx.Done():
	}
}

func (s *session) loop() {
	for !s.finished() {
		select {
		case event := <-s.events:
			event()
		case <-s.queue.timeout:
			s.launchOverdue()
		case <-s.stdin.timeout:
			s.stopWaiting()
		case <-s.ctx.Done():
			return
		}
	}
}
