package serve

import "maps"

// clientView is what the client has been told about the server, and the notices that it has yet to get.
type clientView struct {
	handshakeReply []byte
	instructions   string               // lcp's, never the rescue server's
	lists          map[string]shownList // by cache key
	hasRescueTools bool                 // its latest tools/list came from the rescue server
	notices        []string
}

// shownList is a list that the client has, and the request that fetched it.
type shownList struct {
	request *request
	reply   message
}

// listMethods have replies that can be cached.
var listMethods = map[string]struct {
	capability string // also names the list's notification and subscription
	field      string // the result's array
}{
	methodListTools:            {capability: "tools", field: "tools"},
	"prompts/list":             {capability: "prompts", field: "prompts"},
	"resources/list":           {capability: "resources", field: "resources"},
	"resources/templates/list": {capability: "resources", field: "resourceTemplates"},
}

func (v *clientView) expectsListChanged(capability string) bool {
	return resultOf(v.handshakeReply).Get("capabilities." + capability + ".listChanged").Bool()
}

// rememberList adds a list that the client was given to its view and to the cache.
func (s *session) rememberList(r *request, reply message) {
	if _, isList := listMethods[r.method]; !isList || !hasFinalResult(reply) {
		return
	}
	key := s.cacheKey(r)
	s.project.cache.put(key, reply)
	if _, known := s.view.lists[key]; known || len(s.view.lists) < maxCached {
		s.view.lists[key] = shownList{request: r, reply: reply}
	}
}

// hasFinalResult is false for an error, and for a result that asks the client for input.
func hasFinalResult(reply message) bool {
	result := resultOf(reply.line)
	return result.IsObject() && result.Get("resultType").Str != "input_required"
}

// refreshLists asks a new server for the lists that the client has, and announces those that differ.
func (s *session) refreshLists(srv *server) {
	for _, shown := range s.view.lists {
		srv.send(shown.request.privateCopy(), func(live message) {
			if srv != s.server() {
				return
			}
			if !hasFinalResult(live) {
				s.project.cache.clear()
			}
			s.rememberList(shown.request, live)
			if !sameResult(shown.reply, live) {
				s.announceListChanged(listMethods[shown.request.method].capability)
			}
		})
	}
}

// toolsReplaced announces a switch between the rescue server's tool and lcp's tools.
func (s *session) toolsReplaced() {
	maps.DeleteFunc(s.view.lists, func(_ string, shown shownList) bool { return shown.request.method == methodListTools })
	s.announceListChanged("tools")
}

// announceListChanged notifies a client that expects it: directly after initialize, else on its subscriptions.
func (s *session) announceListChanged(capability string) {
	method := "notifications/" + capability + "/list_changed"
	if s.handshake().isInitialize() {
		if s.view.expectsListChanged(capability) {
			s.client.send(encode("", object{"method": method}))
		}
		return
	}
	for _, sub := range s.setup.subscriptions {
		if sub.accepted[capability+"ListChanged"] {
			s.client.send(sub.notification(method, object{}))
		}
	}
}
