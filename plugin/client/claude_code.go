package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
	"lcp-configure/plugin/client/claude"
)

var claudeCode = Client{
	Name:     "claude-code",
	Title:    "Claude Code",
	Next:     "Start a new Claude Code session.",
	program:  "claude",
	settings: claude.StateFile,
	places: func(h host.Host, dir string) []Place {
		return []Place{
			{Scope: Local, Path: claude.StateFile(h), keeper: claudeState{}},
			{Scope: Project, Path: filepath.Join(dir, ".mcp.json"), keeper: mcpServers, readOnly: true},
			{Scope: User, Path: claude.StateFile(h), keeper: claudeState{}},
		}
	},
	template:        definition{Type: "stdio"},
	projectVariable: "CLAUDE_PROJECT_DIR",
	expansion:       inBraces,
	environment:     inherited,
}

var errNoClaude = errors.New("the claude command was not found, and only it may change Claude Code's servers")

// PluginError means that a plugin already starts lcp, so that an entry would make two servers.
type PluginError struct{ ID string }

func (e PluginError) Error() string {
	return fmt.Sprintf("The plugin %s is enabled and already starts lcp, so no second server is added.", e.ID)
}

// plugin is the id of an enabled plugin that starts lcp in this client, if there is one.
func (c *Client) plugin(h host.Host, dir string) string {
	if c.Name == "claude-code" {
		for _, plugin := range claude.ReadState(h, dir).EnabledPlugins() {
			return plugin.ID
		}
	}
	return ""
}

// claudeState keeps entries in the file that Claude Code rewrites while it runs.
// It is only read here; "claude mcp" changes it.
type claudeState struct{}

func (claudeState) entry(p Place, file []byte) (Entry, error) {
	// Claude Code would set a broken file aside and start afresh.
	if len(file) > 0 && !json.Valid(bytes.TrimPrefix(file, []byte("\ufeff"))) {
		doc, err := parseJSON(p.Path, file)
		if err != nil {
			return nil, err
		}
		comment, _ := doc.FirstComment()
		comma, _ := doc.FirstTrailingComma()
		return nil, malformedAt(p.Path, cmp.Or(comment, comma, jsonc.Position{Line: 1, Column: 1}), "Claude Code reads only strict JSON")
	}
	server, _ := claude.ReadState(p.host, p.dir).Server(serverName, claude.Scope(p.Scope))
	return Entry(server.Entry), nil
}

func (claudeState) prepare(plan *Plan) error {
	if plan.Before.equal(plan.After) {
		return nil
	}
	if _, found := claude.Find(plan.host); !found {
		return errNoClaude
	}
	swap := Swap{Scope: plan.Scope, Dir: plan.dir, Before: plan.Before, After: plan.After}
	for _, args := range swap.commands(swap.Before, swap.After) {
		plan.Commands = append(plan.Commands, append([]string{"claude"}, args...))
	}
	plan.apply = func(ctx context.Context) error { return swap.apply(ctx, plan.Place) }
	return nil
}
