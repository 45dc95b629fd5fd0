package serve

import (
	"bytes"
	"crypto/rand"
	"slices"
	"strconv"
)

// request is a message on its way to a server: a request or a notification.
type request struct {
	message
	tool  string // of a tools/call
	batch *batch
	// private, if set, takes the reply to a request of our own.
	private func(reply message)

	sentAs   idKey // its id on the server
	answered bool  // or cancelled
	waited   bool  // for a launch, so it asks for no other
	vetted   bool  // the project has been checked for changes on its account
}

func newRequest(m message) *request {
	r := &request{message: m}
	if m.method == methodCall {
		r.tool = m.get("params.name").Str
	}
	return r
}

// privateID is raw JSON for an id that no client uses.
func privateID() string { return strconv.Quote("lcp-configure-" + rand.Text()) }

// again repeats a request of the client's as one of our own.
func (r *request) again(take func(reply message)) *request {
	return &request{message: parse(r.withID(privateID())), private: take}
}

// takeRequest removes the client's or our oldest request with this id from a list.
func takeRequest(list *[]*request, key idKey) *request {
	i := slices.IndexFunc(*list, func(r *request) bool { return r.key == key })
	if i < 0 || key == "" {
		return nil
	}
	r := (*list)[i]
	*list = slices.Delete(*list, i, i+1)
	return r
}

// batch gathers the replies to requests that came in one array. They go to the
// server one by one, since lcp ignores a batch.
type batch struct {
	open    int
	replies [][]byte
}

// answer gives a request its one reply, or none if that is nil. Later replies are dropped.
func (s *session) answer(r *request, reply []byte) {
	if r.answered {
		return
	}
	r.answered = true
	switch b := r.batch; {
	case r.private != nil:
	case b != nil:
		if reply != nil {
			b.replies = append(b.replies, bytes.TrimSpace(reply))
		}
		if b.open--; b.open == 0 && len(b.replies) > 0 {
			s.client.send(slices.Concat([]byte("["), bytes.Join(b.replies, []byte(",")), []byte("]\n")))
		}
	case reply != nil:
		s.client.send(reply)
	}
}
