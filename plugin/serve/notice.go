package serve

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/probe"
)

// noticeField carries a notice in structured content.
const noticeField = "lcp_configure_notice"

// notify has the agent told something, once, with the next tool result.
func (s *session) notify(notice string) {
	if !slices.Contains(s.notices, notice) {
		s.notices = append(s.notices, notice)
	}
}

func (s *session) takeNotices() string {
	text := strings.Join(s.notices, "\n")
	s.notices = nil
	return text
}

// noticeStart tells what the agent cannot know of a new server.
func (s *session) noticeStart(greeting message, outcome probe.Outcome) {
	if instructions := greeting.get("result.instructions").Str; s.greeting != nil && instructions != s.instructions {
		if s.instructions = instructions; instructions != "" {
			s.notify("The lcp server's instructions: " + instructions)
		}
	}
	for _, note := range preloadNotes(outcome) {
		s.notify(oneLine("The lcp server " + note + ". Libraries still load through resolve_library."))
	}
}

func (s *session) noticeRestart(srv *server, because string) {
	if len(srv.loaded) > 0 {
		s.notify("The lcp server was restarted because " + because + ". It forgot the libraries loaded until then (" +
			shorten(oneLine(strings.Join(srv.loaded, ", ")), maxLine) + "): call resolve_library again for those you still need.")
	}
	srv.loaded = nil
}

// noteLoaded keeps track of what a restart would lose. A failed resolve is no tool error.
func (srv *server) noteLoaded(r *request, reply message) {
	if r.tool != resolveTool {
		return
	}
	name, result := r.get("params.arguments.name").Str, resultOf(reply.line)
	failed := !result.Exists() || result.Get("isError").Bool() || result.Get("structuredContent.error").Exists()
	if !failed && !slices.Contains(srv.loaded, name) {
		srv.loaded = append(srv.loaded, name)
	}
}

// withNotices adds what the agent has yet to hear to a tool's result, and
// removes nothing. Claude Code shows the model only the structured content if
// there is any, so that gets the notice too, where its schema has room.
func (s *session) withNotices(tool string, reply message) []byte {
	if len(s.notices) == 0 || !reply.get("result.content").IsArray() {
		return reply.line
	}
	notice := s.takeNotices()
	line := appendTo(reply.line, reply.get("result.content"), marshal(textContent("lcp-configure: "+notice)))
	if structured := gjson.GetBytes(line, "result.structuredContent"); structured.IsObject() && s.hasRoomForNotice(tool) {
		line = appendTo(line, structured, slices.Concat(marshal(noticeField), []byte(":"), marshal(notice)))
	}
	return line
}

// hasRoomForNotice reports whether one more field is sure to pass the tool's output schema, as the client holds it.
func (s *session) hasRoomForNotice(tool string) bool {
	listed := false
	for _, shown := range s.shown {
		for _, definition := range shown.reply.get("result.tools").Array() {
			if definition.Get("name").Str != tool {
				continue
			}
			if listed = true; !isOpen(definition.Get("outputSchema")) {
				return false
			}
		}
	}
	return listed
}

// openKeywords are those of JSON Schema that say nothing about further fields.
var openKeywords = []string{"type", "properties", "required", "title", "description", "$defs", "$schema"}

func isOpen(schema gjson.Result) bool {
	for keyword, value := range schema.Map() {
		allows := keyword == "additionalProperties" && value.Type == gjson.True
		if !allows && !slices.Contains(openKeywords, keyword) && !strings.HasPrefix(keyword, "x-") {
			return false
		}
	}
	return true
}

// appendTo adds a last item to an array or object of a line.
func appendTo(line []byte, container gjson.Result, item []byte) []byte {
	last := len(container.Raw) - 1
	if strings.TrimSpace(container.Raw[1:last]) != "" {
		item = slices.Concat([]byte(","), item)
	}
	return slices.Concat(line[:container.Index+last], item, line[container.Index+last:])
}
