package serve

import (
	"encoding/json"
	"sync/atomic"
	"time"
)

// handshake is the first request that every server gets: initialize, server/discover or ping.
// The client's later requests may replace it.
type handshake struct {
	request   *request // nil until the client has sent one
	rule      handshakeRule
	replaced  chan struct{}
	succeeded atomic.Bool // the client has a result, and can no longer be given an error
}

// handshakeRule says which replies count as a successful start.
type handshakeRule int

const (
	// mayReject is for server/discover: after an error, the client falls back to initialize.
	mayReject handshakeRule = iota
	mustAccept
	// mustReply is for a client that skipped the handshake. An error shows that the server is up too.
	mustReply
)

func (h *handshake) isInitialize() bool {
	return h.request != nil && h.request.method == methodInitialize
}

func (s *session) handshake() *handshake { return s.setup.handshake.Load() }

func (s *session) setHandshake(r *request, rule handshakeRule) {
	old := s.setup.handshake.Swap(&handshake{request: r, rule: rule, replaced: make(chan struct{})})
	close(old.replaced)
	if old.request == nil {
		close(s.setup.handshakeKnown)
	}
}

// updateHandshake learns from a request which handshake the client uses.
func (s *session) updateHandshake(r *request) {
	switch current := s.handshake(); {
	case current.isInitialize():
	case r.method == methodInitialize:
		s.rejectDiscovers()
		s.view.handshakeReply = nil
		s.setHandshake(r, mustAccept)
		if s.server() != nil { // its first request may have fixed its protocol version
			s.replaceServer()
		}
	case current.rule != mayReject:
	case r.method == methodDiscover:
		if cached, found := s.project.cache.get(s.cacheKey(r)); !found {
			s.setHandshake(r, mayReject)
		} else if resultOf(cached.line).Exists() {
			s.setHandshake(r, mustAccept)
		}
	case r.isModern():
		s.setHandshake(privateRequest(methodDiscover, object{"_meta": json.RawMessage(r.get("params._meta").Raw)}), mustReply)
	case r.method != methodPing:
		s.setHandshake(privateRequest(methodPing, object{}), mustReply)
	}
}

// handshakeWithoutClient tests whether the server works when stdin had no message.
func (s *session) handshakeWithoutClient() {
	params := object{"protocolVersion": legacyVersions[0], "capabilities": object{}, "clientInfo": identity()}
	s.setHandshake(privateRequest(methodInitialize, params), mustAccept)
	s.queue.timeout = time.After(s.timeouts.Request)
}

// answerHandshake answers initialize or server/discover. Once the client has a result, later servers must accept the same request.
func (s *session) answerHandshake(r *request, reply []byte) {
	s.answer(r, reply)
	if !resultOf(reply).Exists() {
		if r.method == methodInitialize { // until the client tries again
			s.setHandshake(privateRequest(methodPing, object{}), mustReply)
		}
		return
	}
	s.view.handshakeReply = reply
	s.handshake().succeeded.Store(true)
	if !s.isRescuing() {
		s.view.instructions = resultOf(reply).Get("instructions").Str
	}
	if s.handshake().rule == mayReject {
		s.setHandshake(r, mustAccept)
	}
}
