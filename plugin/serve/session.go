package serve

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lcp-configure/probe"
)

// session is one client's connection. Only the loop touches the fields below events.
type session struct {
	Options
	deadlines      Deadlines
	ctx            context.Context
	end            context.CancelFunc
	running        sync.WaitGroup // launches and processes
	client, stderr *outbox
	opening        atomic.Pointer[opening] // stored by the loop, read by launches
	asked          chan struct{}           // closed at the first opening
	events         chan func()

	// The project, as it was at the latest launch.
	survey      *probe.Survey // nil if there is no project folder
	fingerprint string
	record      *record
	notes       []string // for the record of the last start

	// The server, or the reason for none.
	launch  *launch
	slow    *launch // an overdue one that carries on beside it
	server  *server
	servers []*server // also those that were replaced, until their calls finish
	trouble string    // what the rescue server says
	deaths  []time.Time

	// What waits for a server, and until when.
	held     []*request
	overdue  <-chan time.Time
	probeDue <-chan time.Time

	// What the client has said, which every new server must hear again.
	initialized   []byte
	logLevel      *request
	subscriptions []*subscription

	// What the client has been told.
	greeting     []byte // the answer to its opening
	instructions string // the real server's
	shown        map[string]shownList
	rescueListed bool     // the list that it holds is the rescue's
	notices      []string // for the agent, with the next tool result

	heard  bool // the client has sent a message
	closed bool // stdin has ended
	cutOff <-chan time.Time
}

func newSession(ctx context.Context, options Options) *session {
	s := &session{
		Options:   options,
		deadlines: DeadlinesFor(options.Host),
		asked:     make(chan struct{}),
		events:    make(chan func(), 64),
		shown:     map[string]shownList{},
	}
	s.ctx, s.end = context.WithCancel(ctx)
	s.client = newOutbox(options.Out, s.end)
	s.stderr = newOutbox(options.Err, func() {})
	s.opening.Store(newOpening(nil, mayRefuse))
	return s
}

// post has the loop run an event, unless the session ends first.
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
		case <-s.overdue:
			s.launchOverdue()
		case <-s.probeDue:
			s.refuseProbes()
		case <-s.cutOff:
			s.stopWaiting()
		case <-s.ctx.Done():
			return
		}
	}
}

func (s *session) holdsRequest() bool { return slices.ContainsFunc(s.held, (*request).isRequest) }
