package serve

import (
	"bytes"
	"errors"
	"io"
	"time"

	"lcp-configure/probe/mcpwire"
)

func (s *session) readClient() {
	lines := mcpwire.NewLines(s.In)
	line, err := lines.Next()
	for ; err == nil; line, err = lines.Next() {
		s.readLine(bytes.TrimPrefix(line, []byte("\ufeff")))
	}
	if !errors.Is(err, io.EOF) {
		s.log().say("cannot read stdin: " + err.Error())
	}
	s.post(s.inputEnded)
}

func (s *session) readLine(line []byte) {
	switch {
	case len(bytes.TrimSpace(line)) == 0:
	case !mcpwire.Valid(line):
		reply := parseError(line)
		s.post(func() { s.client.send(reply) })
	default:
		blankCarriageReturns(line)
		messages, isBatch := parseAll(line), mcpwire.IsBatch(line)
		s.post(func() { s.fromClient(messages, isBatch) })
	}
}

func (s *session) fromClient(messages []message, isBatch bool) {
	s.heard = true
	var b *batch
	if len(messages) == 0 {
		messages = []message{{}} // an empty batch is one invalid request
	} else if isBatch {
		b = &batch{open: len(messages)}
	}
	for _, m := range messages {
		r := newRequest(m)
		r.batch = b
		switch err := validate(m); {
		case m.isReply() && !m.get("method").Exists() && (m.get("result").Exists() || m.get("error").Exists()):
			s.replyToServer(m)
			s.answer(r, nil)
		case err != nil && m.isNotification():
			s.log().say(oneLine("dropped a notification from the client: " + err.Error()))
			s.answer(r, nil)
		case err != nil:
			s.answer(r, m.errorReply(codeInvalid, "Invalid request: "+err.Error()))
		case m.isRequest():
			s.noteOpening(r)
			s.route(r)
		default:
			s.notification(r)
			s.answer(r, nil)
		}
	}
}

// route finds who answers a request.
func (s *session) route(r *request) {
	switch {
	case r.method == methodListen:
		s.subscribe(r)
	case s.server != nil:
		s.relay(r)
	case r.method == methodPing:
		s.answer(r, r.result(object{}))
	case r.method == methodSetLevel:
		s.logLevel = r
		s.answer(r, r.result(object{}))
	case s.trouble != "":
		s.rescue(r)
	case !s.answerFromRecord(r):
		s.hold(r)
	}
}

func (s *session) notification(r *request) {
	if r.method == methodInitialized {
		s.initialized = r.line
	}
	switch {
	case r.method == methodCancelled:
		s.cancel(r.message)
	case s.server != nil:
		s.server.in.send(r.line)
	case s.launch != nil && r.method != methodInitialized:
		s.held = append(s.held, r)
	}
}

// cancel makes sure that a request gets no reply. The server is told only of a
// subscription: lcp exits when a call that it is running is cancelled.
func (s *session) cancel(notice message) {
	key := keyOf(notice.get("params.requestId"))
	if r := takeRequest(&s.held, key); r != nil {
		s.answer(r, nil)
		return
	}
	for _, srv := range s.servers {
		for _, r := range srv.inFlight {
			if r.key == key && !r.answered {
				s.answer(r, nil)
				s.stopIfSpent(srv)
				return
			}
		}
	}
	if r := s.unsubscribe(key); r != nil {
		s.answer(r, nil)
		if s.server != nil && s.server.find(key) < 0 {
			s.server.in.send(notice.line)
		}
	}
}

// hold keeps a request for the server that is coming, and starts one if none is.
func (s *session) hold(r *request) {
	r.waited = true
	s.held = append(s.held, r)
	if s.overdue == nil {
		wait := s.deadlines.Answer
		if s.launch != nil && s.launch.overdue {
			wait = s.deadlines.Patience
		}
		s.overdue = time.After(wait)
	}
	if r.method == methodDiscover && s.probeDue == nil {
		s.probeDue = time.After(s.deadlines.Probe)
	}
	if s.launch == nil {
		s.start()
	}
}

// release routes what was held, in order, now that there is a server or a cause.
func (s *session) release() {
	held := s.held
	s.held, s.overdue, s.probeDue = nil, nil, nil
	for _, r := range held {
		if r.isRequest() {
			s.route(r)
		} else {
			s.notification(r)
		}
	}
}
