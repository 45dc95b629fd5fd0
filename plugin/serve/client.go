package serve

import (
	"bytes"
	"errors"
	"io"

	"lcp-configure/probe/mcpwire"
)

func (s *session) readClient() {
	lines := mcpwire.NewLineReader(s.In)
	line, err := lines.Next()
	for ; err == nil; line, err = lines.Next() {
		s.readLine(bytes.TrimPrefix(line, []byte("\ufeff")))
	}
	if !errors.Is(err, io.EOF) {
		s.log.print("cannot read stdin: " + err.Error())
	}
	s.post(s.stdinClosed)
}

func (s *session) readLine(line []byte) {
	switch {
	case len(bytes.TrimSpace(line)) == 0:
	case !mcpwire.Valid(line):
		reply := parseError(line)
		s.post(func() { s.client.send(reply) })
	default:
		blankCarriageReturns(line)
		requests := parseRequests(line)
		s.post(func() {
			for _, r := range requests {
				s.fromClient(r)
			}
		})
	}
}

func (s *session) fromClient(r *request) {
	s.stdin.hasClient = true
	if r.isCompleteReply() || r.isNotification() {
		s.answer(r, nil) // so that its batch does not wait for it
	}
	switch err := validate(r.message); {
	case r.isCompleteReply():
		s.replyToServer(r.message)
	case err != nil && r.isNotification():
		s.log.print(oneLine("dropped a notification from the client: " + err.Error()))
	case err != nil:
		s.answer(r, r.errorReply(codeInvalid, "Invalid request: "+err.Error()))
	case r.isNotification():
		s.routeNotification(r)
	default:
		s.updateHandshake(r)
		s.route(r)
	}
}

func (s *session) routeNotification(r *request) {
	if r.method == methodInitialized {
		s.setup.initialized = r.line
	}
	switch {
	case r.method == methodCancelled:
		s.cancel(r.message)
	case s.server() != nil:
		s.server().stdin.send(r.line)
		s.startPreloads(s.server())
	case s.launch() != nil && r.method != methodInitialized:
		s.queue.pending = append(s.queue.pending, r)
	}
}

// cancel makes sure that a request gets no reply. The server is not told:
// lcp exits when a call that it is running is cancelled.
func (s *session) cancel(notification message) {
	key := keyOf(notification.get("params.requestId"))
	for _, r := range s.unanswered() {
		if r.key == key {
			s.answer(r, nil)
			s.stopDrainedServers()
			return
		}
	}
	s.unsubscribe(key)
}
