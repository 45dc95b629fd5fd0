package serve

import (
	"encoding/json"
	"slices"
	"sync/atomic"
)

// clientSetup is what the client has sent that every new server must receive too.
type clientSetup struct {
	handshake      atomic.Pointer[handshake] // stored by the event loop, read by launches
	handshakeKnown chan struct{}             // closed at the first handshake
	initialized    []byte
	logLevel       *request
	subscriptions  []*subscription // these stay with the session
}

// replay sends a server that has answered the handshake the rest of the setup.
func (setup *clientSetup) replay(srv *server) {
	if setup.initialized != nil {
		srv.stdin.send(setup.initialized)
	}
	if setup.logLevel != nil {
		srv.send(setup.logLevel.privateCopy(), func(message) {})
	}
}

// subscription is an open subscriptions/listen. No server sees it: lcp's lists change only when the server does.
type subscription struct {
	*request
	accepted map[string]bool // the notifications that were acknowledged
}

func (sub *subscription) notification(method string, params object) []byte {
	params["_meta"] = object{metaPrefix + "subscriptionId": json.RawMessage(sub.id.Raw)}
	return encode("", object{"method": method, "params": params})
}

func (s *session) subscribe(r *request) {
	sub := &subscription{request: r, accepted: map[string]bool{}}
	for _, l := range listMethods {
		name := l.capability + "ListChanged"
		if (s.view.handshakeReply == nil || s.view.expectsListChanged(l.capability)) && r.get("params.notifications."+name).Bool() {
			sub.accepted[name] = true
		}
	}
	s.setup.subscriptions = append(s.setup.subscriptions, sub)
	s.client.send(sub.notification(methodAcknowledged, object{"notifications": sub.accepted}))
}

func (s *session) unsubscribe(key idKey) {
	if i := slices.IndexFunc(s.setup.subscriptions, func(sub *subscription) bool { return sub.key == key }); i >= 0 {
		s.answer(s.setup.subscriptions[i].request, nil)
		s.setup.subscriptions = slices.Delete(s.setup.subscriptions, i, i+1)
	}
}
