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

// maxRecorded bounds a record, whatever cursors and versions clients ask for.
const maxRecorded = 64

// record holds a real server's answers to openings and lists, for one state of
// the project's files. A nil record holds nothing.
type record struct {
	slot    filecache.Slot[map[string]string]
	replies map[string]string
}

func loadRecord(h host.Host, fingerprint string) *record {
	slot := filecache.At[map[string]string](h, "handshakes", fingerprint)
	replies, _ := slot.Load()
	maps.DeleteFunc(replies, func(_, line string) bool { return !isWholeReply([]byte(line)) })
	return &record{slot: slot, replies: replies}
}

// isWholeReply is false of a damaged entry, which would leave a client waiting.
func isWholeReply(line []byte) bool {
	noise, _ := mcpwire.Split(line)
	if len(noise) > 0 || bytes.IndexByte(line, '\n') != len(line)-1 {
		return false
	}
	m := parse(line)
	return m.isReply() && (m.get("result").IsObject() || m.get("error").IsObject())
}

func (rec *record) get(key string) (reply message, found bool) {
	if rec == nil {
		return reply, false
	}
	reply = parse([]byte(rec.replies[key]))
	return reply, reply.isReply()
}

func (rec *record) put(key string, reply message) {
	line := string(reply.withID("0"))
	if rec == nil || rec.replies[key] == line {
		return
	}
	if rec.replies == nil || len(rec.replies) >= maxRecorded {
		rec.replies = map[string]string{}
	}
	rec.replies[key] = line
	rec.slot.Store(rec.replies, time.Now())
}

func (rec *record) drop() {
	if rec != nil {
		rec.replies = nil
		rec.slot.Drop()
	}
}

// recordKey is all that a request's answer depends on, beside the files.
func (s *session) recordKey(r *request) string {
	version, capabilities := r.get(metaPath+"protocolVersion"), r.get(metaPath+"clientCapabilities")
	if opened := s.opening.Load(); opened.isHandshake() && r.method != methodDiscover {
		version, capabilities = opened.request.get("params.protocolVersion"), opened.request.get("params.capabilities")
	}
	return filecache.Hash(r.method, r.isModern(), version.Raw, capabilities.Raw, r.get("params.cursor").Raw)
}

// answerFromRecord answers for a server that is still starting, if it has answered this before.
func (s *session) answerFromRecord(r *request) bool {
	recorded, found := s.record.get(s.recordKey(r))
	if !found {
		return false
	}
	if reply := recorded.withID(r.id.Raw); r.method == methodInitialize || r.method == methodDiscover {
		s.greet(r, reply)
	} else {
		s.answer(r, reply)
		s.showList(r, recorded)
	}
	return true
}

// recordOpenings keeps a server's answers. One that differs from the record
// shows that the server has changed behind the same files, so the rest goes too.
func (s *session) recordOpenings(exchanges []exchange) {
	exchanges = slices.DeleteFunc(slices.Clone(exchanges), func(e exchange) bool {
		return e.opening.request.private != nil || e.isClientsFault()
	})
	for _, e := range exchanges {
		if recorded, found := s.record.get(s.recordKey(e.opening.request)); found && !sameResult(recorded, e.reply) {
			s.record.drop()
		}
	}
	for _, e := range exchanges {
		s.record.put(s.recordKey(e.opening.request), e.reply)
	}
}

func sameResult(a, b message) bool { return resultOf(a.line).Raw == resultOf(b.line).Raw }
