package serve

import (
	"bytes"
	"crypto/rand"
	"slices"
	"strconv"

	"lcp-configure/probe/mcpwire"
	"lcp-configure/probe/resolver"
)

// request is a message from the client, or a private request of our own.
type request struct {
	message
	batch *batch // nil unless it came in an array

	private   bool           // the client never sees its reply
	answered  bool           // or cancelled, or needs no reply
	wasQueued bool           // it has waited for one launch, and causes no other
	staleCost int            // of the servers that it has found stale
	call      *resolver.Call // of a tool call that went through the resolver
	checked   bool           // the project has been checked for changes on its account
}

// batch collects the replies to one array. Its requests go to the server one by one, since lcp ignores a batch.
type batch struct {
	remaining int
	replies   [][]byte
}

// parseRequests reads a line of valid JSON from the client.
func parseRequests(line []byte) (requests []*request) {
	messages := parseAll(line)
	if len(messages) == 0 {
		return []*request{{}} // an empty batch is one invalid request
	}
	var b *batch
	if mcpwire.IsBatch(line) {
		b = &batch{remaining: len(messages)}
	}
	for _, m := range messages {
		requests = append(requests, &request{message: m, batch: b})
	}
	return requests
}

// privateID is raw JSON for an id that no client uses.
func privateID() string { return strconv.Quote("lcp-configure-" + rand.Text()) }

func privateRequest(method string, params object) *request {
	return &request{message: parse(encode(privateID(), object{"method": method, "params": params})), private: true}
}

func (r *request) privateCopy() *request {
	return &request{message: parse(r.withID(privateID())), private: true}
}

// answer gives a request its one reply, or none if that is nil. Later replies are dropped.
func (s *session) answer(r *request, reply []byte) {
	if r.answered || r.private {
		return
	}
	r.answered = true
	s.queue.remove(r)
	if r.call != nil {
		r.call.Finish()
	}
	if r.method == methodListTools && reply != nil {
		reply = s.asOffered(reply)
	}
	if r.batch != nil {
		reply = r.batch.add(reply)
	}
	if reply != nil {
		s.client.send(reply)
	}
}

// add returns the array of replies once it is complete, and nil until then.
func (b *batch) add(reply []byte) []byte {
	if reply != nil {
		b.replies = append(b.replies, bytes.TrimSpace(reply))
	}
	b.remaining--
	if b.remaining > 0 || len(b.replies) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(b.replies, []byte(",")), []byte("]\n"))
}

// unanswered is every request that is queued or in flight, and not cancelled.
func (s *session) unanswered() []*request {
	requests := slices.Clone(s.queue.pending)
	for _, srv := range s.servers {
		requests = append(requests, srv.owed()...)
	}
	return slices.DeleteFunc(requests, func(r *request) bool { return r.answered })
}

// owed are the client's requests that wait for this server.
func (srv *server) owed() []*request {
	requests := slices.Clone(srv.working)
	for _, c := range srv.inFlight {
		requests = append(requests, c.request)
	}
	return slices.DeleteFunc(requests, func(r *request) bool { return r.answered || r.private })
}
