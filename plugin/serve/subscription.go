package serve

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// subscription is a modern client's open subscriptions/listen. It outlives
// servers: each hears of it, and the client gets one acknowledgement.
type subscription struct {
	request  *request
	accepted gjson.Result // the notifications that were acknowledged; absent until then
}

func (sub *subscription) notification(method string, params object) []byte {
	params["_meta"] = object{metaPrefix + "subscriptionId": json.RawMessage(sub.request.id.Raw)}
	return encode("", object{"method": method, "params": params})
}

func (s *session) subscribe(r *request) {
	sub := &subscription{request: r}
	s.subscriptions = append(s.subscriptions, sub)
	if s.server != nil {
		s.server.in.send(r.line)
		return
	}
	accepted := object{}
	for _, l := range lists {
		name := l.capability + "ListChanged"
		advertised := s.greeting == nil || resultOf(s.greeting).Get("capabilities."+l.capability+".listChanged").Bool()
		if advertised && r.get("params.notifications."+name).Bool() {
			accepted[name] = true
		}
	}
	sub.accepted = gjson.ParseBytes(marshal(accepted))
	s.client.send(sub.notification(methodAcknowledged, object{"notifications": accepted}))
}

func (s *session) findSubscription(key idKey) int {
	return slices.IndexFunc(s.subscriptions, func(sub *subscription) bool { return sub.request.key == key })
}

// acknowledge reports whether a server's acknowledgement is news to the client.
func (s *session) acknowledge(m message) bool {
	i := s.findSubscription(keyOf(m.get(metaPath + "subscriptionId")))
	if i < 0 || s.subscriptions[i].accepted.Exists() {
		return false
	}
	s.subscriptions[i].accepted = m.get("params.notifications")
	return true
}

// unsubscribe returns the request of the subscription that it removes, or nil.
func (s *session) unsubscribe(key idKey) *request {
	i := s.findSubscription(key)
	if i < 0 {
		return nil
	}
	r := s.subscriptions[i].request
	s.subscriptions = slices.Delete(s.subscriptions, i, i+1)
	return r
}
