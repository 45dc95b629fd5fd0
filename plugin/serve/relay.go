package serve

import "slices"

// relay passes a request to the server, unless its answer is already here.
func (s *session) relay(r *request) {
	switch last := s.server.lastExchange(); {
	case r == last.opening.request:
		s.greet(r, last.reply.line)
	case r.tool == diagnoseTool:
		s.confirmRepair(r)
	case r.tool == resolveTool && s.outdatedFor(r):
		s.replaceServer()
		s.route(r)
	default:
		if r.method == methodSetLevel {
			s.logLevel = r
		}
		s.server.ask(r)
	}
}

// ask sends a request. If its id is still in use, as by a cancelled call, it goes under another.
func (srv *server) ask(r *request) {
	sent := r.message
	if srv.find(r.key) >= 0 {
		sent = parse(r.withID(privateID()))
	}
	r.sentAs = sent.key
	srv.inFlight = append(srv.inFlight, r)
	srv.in.send(sent.line)
}

func (srv *server) find(key idKey) int {
	return slices.IndexFunc(srv.inFlight, func(r *request) bool { return r.sentAs == key })
}

func (s *session) fromServer(srv *server, m message) {
	switch {
	case !slices.Contains(s.servers, srv):
	case m.isReply() && m.key != "":
		s.fromServerReply(srv, m)
	case m.method == methodAcknowledged && !s.acknowledge(m):
	default:
		if m.isRequest() {
			srv.asking[m.key] = m
		} else if m.method == methodCancelled {
			s.withdraw(srv, keyOf(m.get("params.requestId")))
		}
		s.client.send(m.line)
	}
}

// withdraw forgets what a server has cancelled: its own question or, in the modern era, a subscription.
func (s *session) withdraw(srv *server, key idKey) {
	delete(srv.asking, key)
	s.unsubscribe(key)
}

// fromServerReply drops a reply that nobody waits for, such as one to a cancelled request.
func (s *session) fromServerReply(srv *server, m message) {
	var r *request
	if i := srv.find(m.key); i >= 0 {
		r = srv.inFlight[i]
		srv.inFlight = slices.Delete(srv.inFlight, i, i+1)
	} else if srv == s.server {
		r = s.unsubscribe(m.key)
	}
	if r != nil && r.key != m.key {
		m = parse(m.withID(r.id.Raw))
	}
	switch {
	case r == nil:
	case srv != s.server:
		s.answer(r, m.line)
		srv.noteLoaded(r, m)
		s.noticeRestart(srv, becauseChanged)
		s.stopIfSpent(srv)
	case r.answered:
		srv.noteLoaded(r, m)
	case r.private != nil:
		r.private(m)
	case r.method == methodCall:
		s.answer(r, s.withNotices(r.tool, m))
		srv.noteLoaded(r, m)
	case r.method == methodDiscover:
		s.greet(r, m.line)
		s.record.put(s.recordKey(r), m)
	default:
		s.answer(r, m.line)
		s.showList(r, m)
		if r.method == methodListTools {
			s.toolsRelisted()
		}
	}
}

// replyToServer passes on the client's answer, if the server that asked is still there.
func (s *session) replyToServer(m message) {
	for _, srv := range s.servers {
		if _, asked := srv.asking[m.key]; asked {
			delete(srv.asking, m.key)
			srv.in.send(m.line)
			return
		}
	}
}
