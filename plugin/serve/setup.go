package serve

import (
	"encoding/json"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// clientSetup is what the client has sent that every new server must receive too.
type clientSetup struct {
	handshake      atomic.Pointer[handshake] // stored by the event loop, read by launches
	handshakeKnown chan struct{}             // closed at the first handshake
	initialized    []byte
	logLevel       *request
	subscriptions  []*subscription
}

// replay sends a server that has answered the handshake the rest of the setup.
func (setup *clientSetup) replay(srv *server) {
	if setup.initialized != nil {
		srv.stdin.send(setup.initialized)
	}
	if setup.logLevel != nil {
		srv.send(setup.logLevel.privateCopy(), func(message) {})
	}
	for _, sub := range setup.subscriptions {
		srv.stdin.send(sub.line)
	}
}

// subscription is an open subscriptions/listen. It outlives servers, and the client gets one acknowledgement.
type subscription struct {
	*request
	accepted gjson.Result // the notifications that were acknowledged; absent until then
}

func (sub *subscription) notification(method string, params object) []byte {
	params["_meta"] = object{metaPrefix + "subscriptionId": json.RawMessage(sub.id.Raw)}
	return encode("", object{"method": method, "params": params})
}

// subscribe acknowledges a subscription itself if there is no server to do so.
func (s *session) subscribe(r *request) {
	sub := &subscription{request: r}
	s.setup.subscriptions = append(s.setup.subscriptions, sub)
	if srv := s.server(); srv != nil {
		srv.stdin.send(r.line)
		return
	}
	accepted := object{}
	for _, l := range listMethods {
		name := l.capability + "ListChanged"
		if (s.view.handshakeReply == nil || s.view.expectsListChanged(l.capability)) && r.get("params.notifications."+name).Bool() {
			accepted[name] = true
		}
	}
	sub.accepted = gjson.ParseBytes(marshal(accepted))
	s.client.send(sub.notification(methodAcknowledged, object{"notifications": accepted}))
}

// relayAcknowledgement passes on a server's acknowledgement, unless the client has had one.
func (s *session) relayAcknowledgement(m message) {
	sub := s.setup.findSubscription(keyOf(m.get(metaPath + "subscriptionId")))
	if sub != nil && !sub.accepted.Exists() {
		sub.accepted = m.get("params.notifications")
		s.client.send(m.line)
	}
}

func (setup *clientSetup) findSubscription(key idKey) *subscription {
	for _, sub := range setup.subscriptions {
		if sub.key == key {
			return sub
		}
	}
	return nil
}

// removeSubscription returns what it removed, or nil.
func (setup *clientSetup) removeSubscription(key idKey) *subscription {
	sub := setup.findSubscription(key)
	setup.subscriptions = slices.DeleteFunc(setup.subscriptions, func(other *subscription) bool { return other == sub })
	return sub
}
