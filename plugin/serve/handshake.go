package serve

import (
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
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
	// mayReject is for a server/discover that has no result yet: after an error, the client falls back to initialize.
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
	s.setHandshake(privateRequest(methodInitialize, ownInitializeParams()), mustAccept)
	s.queue.timeout = time.After(s.timeouts.Request)
}

func ownInitializeParams() object {
	return object{"protocolVersion": legacyVersions[0], "capabilities": object{}, "clientInfo": identity()}
}

// legacyVersionFor is the version with which to answer an initialize.
func legacyVersionFor(initialize message) string {
	if version := initialize.get("params.protocolVersion").Str; slices.Contains(legacyVersions, version) {
		return version
	}
	return legacyVersions[0]
}

// withChangingTools declares that the tools may change, as they do when the rescue server comes or goes.
// FastMCP 4 denies it, and a client would then never listen for the new list.
func withChangingTools(reply []byte) []byte {
	declared := gjson.GetBytes(reply, "result.capabilities.tools.listChanged")
	if declared.Raw != "false" {
		return reply
	}
	return slices.Concat(reply[:declared.Index], []byte("true"), reply[declared.Index+len(declared.Raw):])
}

// answerHandshake answers initialize or server/discover. Once the client has a result, later servers must accept the same request.
func (s *session) answerHandshake(r *request, reply []byte) {
	reply = withChangingTools(reply)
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
