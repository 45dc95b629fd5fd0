package serve

// state is one of idle, starting, relaying and rescuing.
type state interface {
	// launches are those under way. Either may be nil.
	launches() (current, slow *launch)
}

type (
	// idle follows a crash. The next request that needs a server starts one.
	idle struct{}
	// starting answers what it can from the cache, and queues the rest.
	starting struct{ launch *launch }
	// relaying passes messages between the client and a server.
	relaying struct{ server *server }
	// rescuing answers as the rescue server, whose one tool tells why lcp is not running.
	rescuing struct {
		cause   string
		failure string  // the first cause and its fix, if every launcher failed
		launch  *launch // a retry or an overdue launch, if there is one
		slow    *launch // an overdue launch that continues beside the retry
	}
)

func (idle) launches() (current, slow *launch)        { return nil, nil }
func (st starting) launches() (current, slow *launch) { return st.launch, nil }
func (relaying) launches() (current, slow *launch)    { return nil, nil }
func (st rescuing) launches() (current, slow *launch) { return st.launch, st.slow }

// setState cancels the launches that the next state does not keep.
func (s *session) setState(next state) {
	current, slow := s.state.launches()
	kept, keptSlow := next.launches()
	for _, l := range []*launch{current, slow} {
		if l != nil && l != kept && l != keptSlow {
			l.cancel()
		}
	}
	s.state = next
}

// server is nil unless the session is relaying.
func (s *session) server() *server {
	st, _ := s.state.(relaying)
	return st.server
}

// launch is the current launch, or nil.
func (s *session) launch() *launch {
	current, _ := s.state.launches()
	return current
}

func (s *session) isRescuing() bool {
	_, ok := s.state.(rescuing)
	return ok
}

// route decides who answers a client's request.
func (s *session) route(r *request) {
	if r.method == methodSetLevel {
		s.setup.logLevel = r
	}
	switch {
	case r.method == methodListen:
		s.subscribe(r)
		return
	case s.server() == nil && (r.method == methodPing || r.method == methodSetLevel):
		s.answer(r, r.result(object{}))
		return
	}
	switch st := s.state.(type) {
	case relaying:
		s.relay(st.server, r)
	case rescuing:
		s.rescue(st, r)
	case idle, starting:
		s.answerFromCacheOrEnqueue(r)
	}
}
