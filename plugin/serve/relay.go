package serve

import "slices"

// call is a request that a server has yet to answer.
type call struct {
	*request
	sentAs  idKey
	onReply func(reply message)
}

// send passes a request to the server. onReply gets the reply under the request's own id, or a
// failure if the server crashes. By then the request may be cancelled, and the server replaced.
func (srv *server) send(r *request, onReply func(reply message)) {
	sent := r.message
	if srv.findCall(r.key) >= 0 { // the id is still in use, as by a cancelled call
		sent = parse(r.withID(privateID()))
	}
	translateReply := srv.write(sent)
	srv.inFlight = append(srv.inFlight, call{request: r, sentAs: sent.key, onReply: func(reply message) { onReply(translateReply(reply)) }})
}

func (srv *server) findCall(key idKey) int {
	return slices.IndexFunc(srv.inFlight, func(c call) bool { return c.sentAs == key })
}

func (s *session) relay(srv *server, r *request) {
	switch last := srv.lastHandshake(); {
	case r == last.request: // the server answered it while it was starting
		s.answerHandshake(r, last.reply.line)
	case r.method == methodCall:
		s.forwardToolCall(srv, r)
	default:
		srv.send(r, func(reply message) { s.returnReply(srv, r, reply) })
	}
}

// returnReply gives the client the reply to anything but a tool call.
func (s *session) returnReply(srv *server, r *request, reply message) {
	switch {
	case srv != s.server() || r.answered:
		s.answer(r, reply.line)
	case r == s.handshake().request, r.method == methodDiscover && !s.handshake().isInitialize():
		answered := answeredHandshake{handshake: &handshake{request: r}, reply: reply, translated: srv.needsTranslation(r.message)}
		s.answerHandshake(r, reply.line)
		if hasFinalResult(reply) { // an error may be due to this server's earlier requests
			s.cacheHandshakes([]answeredHandshake{answered})
		}
	default:
		s.answer(r, reply.line)
		s.rememberList(r, reply)
		if r.method == methodListTools {
			srv.resolver.LearnTools(resultOf(reply.line))
			s.toolsRelisted()
		}
	}
}

func (s *session) fromServer(srv *server, m message) {
	switch {
	case !slices.Contains(s.servers, srv):
	case m.isReply() && m.key != "":
		s.replyFromServer(srv, m)
	case m.isRequest():
		srv.clientCalls[m.key] = m
		s.client.send(m.line)
	case m.method == methodCancelled: // of the server's own request
		delete(srv.clientCalls, keyOf(m.get("params.requestId")))
		s.client.send(m.line)
	default:
		s.client.send(m.line)
	}
}

func (s *session) replyFromServer(srv *server, reply message) {
	if i := srv.findCall(reply.key); i >= 0 {
		c := srv.inFlight[i]
		srv.inFlight = slices.Delete(srv.inFlight, i, i+1)
		if c.sentAs != c.key {
			reply = parse(reply.withID(c.id.Raw))
		}
		c.onReply(reply)
		s.stopDrainedServers()
	}
}

// replyToServer passes on the client's reply, if the server that asked is still running.
func (s *session) replyToServer(reply message) {
	for _, srv := range s.servers {
		if _, asked := srv.clientCalls[reply.key]; asked {
			delete(srv.clientCalls, reply.key)
			srv.stdin.send(reply.line)
			return
		}
	}
}
