package hook

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// maxInput is far more than a model can write in one call.
const maxInput = 64 << 20

// maxNamed is how many libraries the reminder names.
const maxNamed = 8

// reminderOption holds the plugin's option "reminder", if the user has set it.
const reminderOption = "CLAUDE_PLUGIN_OPTION_REMINDER"

type toolCall struct {
	Session string `json:"session_id"`
	Tool    string `json:"tool_name"`
	Input   struct {
		Path    string `json:"file_path"`
		Content string `json:"content"`
		edit
		Edits []edit `json:"edits"`
	} `json:"tool_input"`
}

type edit struct {
	New string `json:"new_string"`
}

// PreToolUse denies a conversation's first write of Python that imports a library which lcp can
// describe, unless an lcp tool came first. It never reads the transcript, which lags and grows.
func PreToolUse(h host.Host, projectDir string, input io.Reader) *Reply {
	var call toolCall
	if err := json.NewDecoder(io.LimitReader(input, maxInput)).Decode(&call); err != nil || call.Session == "" || !reminderIsOn(h) {
		return nil
	}
	if call.isLookup() {
		mark(h, call.Session)
		return nil
	}
	if !call.writesPython() || isMarked(h, call.Session) {
		return nil
	}
	modules := call.imports()
	if len(modules) == 0 {
		return nil
	}
	names := librariesToLookUp(h, projectDir, host.Abs(projectDir, call.Input.Path), modules)
	if len(names) == 0 || switchedOff(h, projectDir) || !mark(h, call.Session) {
		return nil
	}
	return deny(reminder(names))
}

func reminderIsOn(h host.Host) bool {
	return !slices.Contains([]string{"false", "0", "no", "off"}, strings.ToLower(strings.TrimSpace(h.Getenv(reminderOption))))
}

func reminder(names []string) string {
	list := strings.Join(names[:min(len(names), maxNamed)], ", ")
	if len(names) > maxNamed {
		list += fmt.Sprintf(" and %d more", len(names)-maxNamed)
	}
	return "Blocked once, as a reminder: this code imports " + list + ", and nothing has been looked up with lcp in this conversation. " +
		"Call resolve_library for each, check what you use with get_symbol, and then write the file again. It will go through."
}

// imports lists the modules that the written text imports.
func (c toolCall) imports() []string {
	modules := importedModules(c.Input.Content)
	for _, change := range append(c.Input.Edits, c.Input.edit) {
		modules = append(modules, importedModules(change.New)...)
	}
	return modules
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
