package claudetest

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Request is what the model was sent for one turn.
type Request struct{ gjson.Result }

// Tools names the tools on offer.
func (r Request) Tools() (names []string) {
	for _, name := range r.Get("tools.#.name").Array() {
		names = append(names, name.Str)
	}
	return names
}

// Text is all that the model can read: the system prompt, the messages and the tools' results.
func (r Request) Text() string { return textOf(r.Get("system")) + "\n" + textOf(r.Get("messages")) }

// ToolResult is what the model was told of a call.
type ToolResult struct {
	Text    string
	IsError bool
}

// ToolResults are those of the conversation so far, oldest first.
func (r Request) ToolResults() (results []ToolResult) {
	for _, message := range r.Get("messages").Array() {
		for _, block := range message.Get(`content.#(type=="tool_result")#`).Array() {
			results = append(results, ToolResult{Text: textOf(block), IsError: block.Get("is_error").Bool()})
		}
	}
	return results
}

// textOf flattens content, which is a string or blocks that may hold more content.
func textOf(content gjson.Result) string {
	switch {
	case content.IsArray():
		var parts []string
		for _, block := range content.Array() {
			parts = append(parts, textOf(block))
		}
		return strings.Join(parts, "\n")
	case content.IsObject():
		return content.Get("text").Str + textOf(content.Get("content"))
	}
	return content.Str
}
