package serve

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/mcpwire"
)

// maxCached bounds the cache, whatever cursors and versions clients ask for.
const maxCached = 64

// replyCache stores a server's replies to handshakes and lists on disk, for one fingerprint of the project.
type replyCache struct {
	slot    filecache.Slot[map[string]string]
	replies map[string]string
}

func loadCache(h host.Host, fingerprint string) replyCache {
	slot := filecache.At[map[string]string](h, "handshakes", fingerprint)
	replies, _ := slot.Load()
	maps.DeleteFunc(replies, func(_, line string) bool { return !isIntact([]byte(line)) })
	return replyCache{slot: slot, replies: replies}
}

// isIntact is false for a damaged entry, which would leave a client waiting.
func isIntact(line []byte) bool {
	noise, _ := mcpwire.Split(line)
	if len(noise) > 0 || bytes.IndexByte(line, '\n') != len(line)-1 {
		return false
	}
	m := parse(line)
	return m.isReply() && (m.get("result").IsObject() || m.get("error").IsObject())
}

func (c *replyCache) get(key string) (reply message, found bool) {
	reply = parse([]byte(c.replies[key]))
	return reply, reply.isReply()
}

func (c *replyCache) put(key string, reply message) {
	line := string(reply.withID("0"))
	if c.replies[key] == line {
		return
	}
	if c.replies == nil || len(c.replies) >= maxCached {
		c.replies = map[string]string{}
	}
	c.replies[key] = line
	c.slot.Store(c.replies, time.Now())
}

func (c *replyCache) clear() {
	c.replies = nil
	c.slot.Drop()
}

// cacheKey is all that a request's reply depends on, apart from the project.
func (s *session) cacheKey(r *request) string {
	version, capabilities := r.get(metaPath+"protocolVersion"), r.get(metaPath+"clientCapabilities")
	if h := s.handshake(); h.isInitialize() && r.method != methodDiscover {
		version, capabilities = h.request.get("params.protocolVersion"), h.request.get("params.capabilities")
	}
	return filecache.Hash(r.method, r.isModern(), version.Raw, capabilities.Raw, r.get("params.cursor").Raw)
}

func (s *session) answerFromCacheOrEnqueue(r *request) {
	switch cached, found := s.project.cache.get(s.cacheKey(r)); {
	case !found:
		s.enqueue(r)
	case r.method == methodInitialize || r.method == methodDiscover:
		s.answerHandshake(r, cached.withID(r.id.Raw))
	default:
		s.answer(r, cached.withID(r.id.Raw))
		s.rememberList(r, cached)
	}
}

// cacheHandshakes stores a server's replies. If one differs from the cached reply, the server
// has changed although the fingerprint has not, so the whole cache is stale.
func (s *session) cacheHandshakes(handshakes []answeredHandshake) {
	handshakes = slices.DeleteFunc(slices.Clone(handshakes), func(h answeredHandshake) bool { return !h.isCacheable() })
	for _, h := range handshakes {
		if cached, found := s.project.cache.get(s.cacheKey(h.request)); found && !sameResult(cached, h.reply) {
			s.project.cache.clear()
		}
	}
	for _, h := range handshakes {
		s.project.cache.put(s.cacheKey(h.request), h.reply)
	}
}

// isCacheable is false for a reply that would mislead the next connection, whose server is bound to no era yet.
func (h answeredHandshake) isCacheable() bool {
	switch {
	case h.request.private, h.isMalformed():
		return false
	case h.isInitialize():
		return resultOf(h.reply.line).Exists()
	}
	return !h.translated
}

func sameResult(a, b message) bool { return resultOf(a.line).Raw == resultOf(b.line).Raw }
