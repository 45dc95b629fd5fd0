package serve

import (
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"
)

// demand is what a server must make of an opening to count as started.
type demand int

const (
	// mayRefuse is for a client that probes with server/discover: after an error it opens another way.
	mayRefuse demand = iota
	mustAccept
	// mustAnswer is for a client that did not open. What the server makes of that is the client's affair.
	mustAnswer
)

// opening is the first request that every server gets. The client may replace it.
type opening struct {
	request  *request // nil until the client has spoken
	demand   demand
	replaced chan struct{}
	greeted  atomic.Bool // the client holds a result, and can no longer be given an error
}

func newOpening(r *request, d demand) *opening {
	return &opening{request: r, demand: d, replaced: make(chan struct{})}
}

func (o *opening) isHandshake() bool {
	return o.request != nil && o.request.method == methodInitialize
}

func (s *session) setOpening(r *request, d demand) {
	old := s.opening.Swap(newOpening(r, d))
	close(old.replaced)
	if old.request == nil {
		close(s.asked)
	}
}

// noteOpening learns from a request how the client wants servers opened.
func (s *session) noteOpening(r *request) {
	switch current := s.opening.Load(); {
	case current.isHandshake():
	case r.method == methodInitialize:
		s.refuseProbes()
		s.greeting = nil
		s.setOpening(r, mustAccept)
		if s.server != nil { // its first request may have fixed its era
			s.replaceServer()
		}
	case current.demand != mayRefuse:
	case r.method == methodDiscover:
		if recorded, found := s.record.get(s.recordKey(r)); !found {
			s.setOpening(r, mayRefuse)
		} else if resultOf(recorded.line).Exists() {
			s.setOpening(r, mustAccept)
		}
	case r.isModern():
		params := object{"_meta": json.RawMessage(r.get("params._meta").Raw)}
		s.setOpening(ownRequest(methodDiscover, params), mustAnswer)
	case r.method != methodPing:
		s.openWithPing()
	}
}

func (s *session) openWithPing() { s.setOpening(ownRequest(methodPing, object{}), mustAnswer) }

// openAlone shakes hands in place of a client, to learn whether the server works.
func (s *session) openAlone() {
	s.setOpening(ownRequest(methodInitialize, object{
		"protocolVersion": legacyVersions[0], "capabilities": object{}, "clientInfo": identity(),
	}), mustAccept)
	s.overdue = time.After(s.deadlines.Answer)
}

func ownRequest(method string, params object) *request {
	line := encode(privateID(), object{"method": method, "params": params})
	return &request{message: parse(line), private: func(message) {}}
}

// greet answers initialize or server/discover. Once the client holds a result, later servers must live up to it.
func (s *session) greet(r *request, reply []byte) {
	s.answer(r, reply)
	if !resultOf(reply).Exists() {
		if r.method == methodInitialize {
			s.openWithPing() // until the client has tried again
		}
		return
	}
	s.greeting = reply
	s.opening.Load().greeted.Store(true)
	if s.trouble == "" {
		s.instructions = resultOf(reply).Get("instructions").Str
	}
	if s.opening.Load().demand == mayRefuse {
		s.setOpening(r, mustAccept)
	}
}

// refuseProbes sends a waiting client on to initialize, which servers of both
// eras accept. Silence would cost it more, and Claude Code remembers silence.
func (s *session) refuseProbes() {
	s.probeDue = nil
	s.held = slices.DeleteFunc(s.held, func(r *request) bool {
		if r.method == methodDiscover {
			s.answer(r, r.errorReply(codeNoMethod, "The lcp server is still starting. Open with initialize."))
		}
		return r.method == methodDiscover
	})
}

// probeRefused passes on a starting server's error, so that the client can go on to open it.
func (s *session) probeRefused(probe *request, reply message) {
	if i := slices.Index(s.held, probe); i >= 0 {
		s.held = slices.Delete(s.held, i, i+1)
		s.answer(probe, reply.line)
	}
}
