package hook

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
)

// maxInput is far more than a model can write in one call.
const maxInput = 64 << 20

const reminder = "Blocked once, as a reminder: no library has been looked up with lcp in this conversation. " +
	"If this code uses a third-party library, first verify its API at the installed version: " +
	"resolve_library, then search (search_symbols on lcp 1.0.x), then get_symbol. " +
	"If it uses none, or lcp is not available, just repeat the same call; it will go through."

type toolCall struct {
	Session string `json:"session_id"`
	Tool    string `json:"tool_name"`
	Input   struct {
		Path string `json:"file_path"`
	} `json:"tool_input"`
}

// PreToolUse denies a conversation's first write of a Python file, unless an lcp
// tool came first. It never reads the transcript, which lags and grows.
func PreToolUse(h host.Host, input io.Reader) *Reply {
	var call toolCall
	if err := json.NewDecoder(io.LimitReader(input, maxInput)).Decode(&call); err != nil || call.Session == "" {
		return nil
	}
	switch {
	case call.isLookup():
		mark(h, call.Session)
	case call.writesPython() && mark(h, call.Session):
		return deny(reminder)
	}
	return nil
}

// isLookup is true for the plugin's tools and for those of a server added by hand.
func (c toolCall) isLookup() bool {
	isLCPTool := strings.HasPrefix(c.Tool, "mcp__plugin_lcp_lcp__") || strings.HasPrefix(c.Tool, "mcp__lcp__")
	return isLCPTool && !strings.HasSuffix(c.Tool, "__diagnose_startup")
}

func (c toolCall) writesPython() bool {
	extension := strings.ToLower(filepath.Ext(c.Input.Path))
	return (c.Tool == "Write" || c.Tool == "Edit" || c.Tool == "MultiEdit") &&
		(extension == ".py" || extension == ".pyi" || extension == ".pyw")
}
