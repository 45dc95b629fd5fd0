package serve

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/probe"
)

// noticeField carries a notice in structured content.
const noticeField = "lcp_configure_notice"

// addNotice tells the agent something, once, with the next tool result.
func (v *clientView) addNotice(notice string) {
	if !slices.Contains(v.notices, notice) {
		v.notices = append(v.notices, notice)
	}
}

func (v *clientView) takeNotices() string {
	text := strings.Join(v.notices, "\n")
	v.notices = nil
	return text
}

// addStartNotices tells the agent how a new server differs from the handshake that the client has.
func (v *clientView) addStartNotices(handshakeReply message, outcome probe.Outcome) {
	if instructions := handshakeReply.get("result.instructions").Str; v.handshakeReply != nil && instructions != v.instructions {
		v.instructions = instructions
		if instructions != "" {
			v.addNotice("The lcp server's instructions: " + instructions)
		}
	}
	for _, note := range preloadNotes(outcome) {
		v.addNotice(oneLine("The lcp server " + note + ". Libraries still load through resolve_library."))
	}
}

// withNotices adds the pending notices to a tool's result, and
// removes nothing. Claude Code shows the model only the structured content if
// there is any, so that gets the notice too, where its schema allows.
func (v *clientView) withNotices(tool string, reply message) []byte {
	if len(v.notices) == 0 || !reply.get("result.content").IsArray() {
		return reply.line
	}
	notice := v.takeNotices()
	line := appendTo(reply.line, reply.get("result.content"), marshal(textContent("lcp-configure: "+notice)))
	if structured := gjson.GetBytes(line, "result.structuredContent"); structured.IsObject() && v.allowsExtraField(tool) {
		line = appendTo(line, structured, slices.Concat(marshal(noticeField), []byte(":"), marshal(notice)))
	}
	return line
}

// allowsExtraField reports whether one more field is sure to pass the tool's output schema, as the client has it.
func (v *clientView) allowsExtraField(tool string) bool {
	listed := false
	for _, shown := range v.lists {
		for _, definition := range shown.reply.get("result.tools").Array() {
			if definition.Get("name").Str != tool {
				continue
			}
			listed = true
			if !isOpenSchema(definition.Get("outputSchema")) {
				return false
			}
		}
	}
	return listed
}

// openKeywords are those of JSON Schema that say nothing about further fields.
var openKeywords = []string{"type", "properties", "required", "title", "description", "$defs", "$schema"}

func isOpenSchema(schema gjson.Result) bool {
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
