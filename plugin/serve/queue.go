package serve

import (
	"slices"
	"time"
)

// queue is the client's messages that wait for a server, in order.
type queue struct {
	pending []*request
	timeout <-chan time.Time
}

func (q *queue) remove(r *request) {
	q.pending = slices.DeleteFunc(q.pending, func(other *request) bool { return other == r })
}

// enqueue keeps a request for the next server, and starts one if no launch is under way.
func (s *session) enqueue(r *request) {
	r.wasQueued = true
	s.queue.pending = append(s.queue.pending, r)
	if s.queue.timeout == nil {
		wait := s.timeouts.Request
		if l := s.launch(); l != nil && l.overdue {
			wait = s.timeouts.Launcher
		}
		s.queue.timeout = time.After(wait)
	}
	if s.launch() == nil {
		s.start()
	}
}

// flushQueue routes the pending messages again, after a change of state.
func (s *session) flushQueue() {
	pending := s.queue.pending
	s.queue = queue{}
	for _, r := range pending {
		if r.isRequest() {
			s.route(r)
		} else {
			s.routeNotification(r)
		}
	}
}

// rejectDiscovers answers the probes that a client has given up for initialize.
func (s *session) rejectDiscovers() {
	for _, r := range slices.Clone(s.queue.pending) {
		if r.method == methodDiscover {
			s.answer(r, r.errorReply(codeNoMethod, "This connection has been opened with initialize."))
		}
	}
}
