package serve

import "github.com/tidwall/gjson"

// list is a method whose answer can be recorded.
type list struct {
	capability string // also names its notification and its subscription
	field      string // holds the items
}

var lists = map[string]list{
	methodListTools:            {"tools", "tools"},
	"prompts/list":             {"prompts", "prompts"},
	"resources/list":           {"resources", "resources"},
	"resources/templates/list": {"resources", "resourceTemplates"},
}

// shownList is a list that the client holds.
type shownList struct {
	request *request
	reply   message
}

// showList remembers a list that the client was given, for this session and the next.
func (s *session) showList(r *request, reply message) {
	if _, isList := lists[r.method]; !isList || !isComplete(reply) {
		return
	}
	key := s.recordKey(r)
	s.record.put(key, reply)
	if _, known := s.shown[key]; known || len(s.shown) < maxRecorded {
		s.shown[key] = shownList{r, reply}
	}
}

// isComplete is false for an error, and for a result that asks the client for input.
func isComplete(reply message) bool {
	result := resultOf(reply.line)
	return result.IsObject() && result.Get("resultType").Str != "input_required"
}

// checkShownLists asks a new server for the lists that the client holds, and announces those that differ.
func (s *session) checkShownLists() {
	for _, shown := range s.shown {
		s.server.ask(shown.request.again(func(live message) {
			if !isComplete(live) {
				s.record.drop()
			}
			s.showList(shown.request, live)
			if !sameResult(shown.reply, live) {
				s.announce(lists[shown.request.method].capability)
			}
		}))
	}
}

// toolsReplaced announces the change between the rescue's tool and the server's.
func (s *session) toolsReplaced() {
	for key, shown := range s.shown {
		if shown.request.method == methodListTools {
			delete(s.shown, key)
		}
	}
	s.announce("tools")
}

// announce tells the client to list again, in the way of its era, if it was promised that.
func (s *session) announce(capability string) {
	method := "notifications/" + capability + "/list_changed"
	if s.opening.Load().isHandshake() {
		if gjson.GetBytes(s.greeting, "result.capabilities."+capability+".listChanged").Bool() {
			s.client.send(encode("", object{"method": method}))
		}
		return
	}
	for _, sub := range s.subscriptions {
		if sub.accepted.Get(capability + "ListChanged").Bool() {
			s.client.send(sub.notification(method, object{}))
		}
	}
}
