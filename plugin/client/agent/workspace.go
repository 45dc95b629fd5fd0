package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin/client/claude"
	"lcp-configure/probe/proc"
)

const (
	serverName  = claude.ServerName
	toolPrefix  = "mcp__" + serverName
	resolveTool = toolPrefix + "__resolve_library"
)

func newWorkspace() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", "lcp-configure-agent-")
	return dir, func() { _ = os.RemoveAll(dir) }, err
}

type serverEntry struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	// AlwaysLoad saves the turn that a search for the tool would take.
	AlwaysLoad bool `json:"alwaysLoad"`
}

type settings struct {
	DisableAllHooks bool            `json:"disableAllHooks"`
	EnabledPlugins  map[string]bool `json:"enabledPlugins"`
}

// prompt is "claude -p" with our server and nothing else of the user's. Their
// settings file is still read, since it may say how to sign in and which gateway
// to use, so its hooks and plugins are switched off one by one.
func (r *runner) prompt(ctx context.Context, workspace string) (proc.Command, error) {
	plugins, err := r.cli.Run(ctx, workspace, "plugin", "list", "--json")
	if err != nil {
		return proc.Command{}, err
	}
	isolated := settings{DisableAllHooks: true, EnabledPlugins: map[string]bool{}}
	for _, id := range gjson.Get(plugins, "#.id").Array() {
		if !strings.HasSuffix(id.Str, "@builtin") {
			isolated.EnabledPlugins[id.Str] = false
		}
	}
	server := serverEntry{Command: r.Server[0], Args: r.Server[1:], Env: map[string]string{"PYTHONDONTWRITEBYTECODE": "1"}, AlwaysLoad: true}
	cli := r.cli
	cli.Host = cli.Host.With("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1").With("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
	return cli.Command(workspace,
		"-p", fmt.Sprintf("Call resolve_library once, with the name %s. Then say done.", r.Proof.Library),
		"--system-prompt", "You test an MCP server. Do as you are told, in few words.",
		"--output-format", "stream-json", "--verbose", "--no-session-persistence",
		"--strict-mcp-config", "--mcp-config", asJSON(map[string]map[string]serverEntry{"mcpServers": {serverName: server}}),
		"--setting-sources", "user", "--settings", asJSON(isolated), "--disable-slash-commands",
		"--tools", "", "--allowedTools", toolPrefix, "--permission-mode", "dontAsk",
		"--model", r.Model, "--max-turns", strconv.Itoa(r.MaxTurns), "--max-budget-usd", dollars(r.BudgetUSD),
	), nil
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // strings, lists and booleans always encode
	return string(text)
}
