package client

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/plugin/client/claude"
)

var claudeCode = Client{
	Name:     "claude-code",
	Title:    "Claude Code",
	Next:     "Start a new Claude Code session.",
	program:  "claude",
	settings: claude.StateFile,
	places: func(h host.Host, dir string) []Place {
		places := []Place{{Scope: Local, Path: claude.StateFile(h), keeper: claudeState{}}}
		for _, path := range claude.TeamFiles(dir) {
			places = append(places, Place{Scope: Project, Path: path, keeper: claudeJSON, readOnly: true})
		}
		return append(places, Place{Scope: User, Path: claude.StateFile(h), keeper: claudeState{}})
	},
	template:        definition{Type: "stdio"},
	projectVariable: "CLAUDE_PROJECT_DIR",
	expansion:       inBraces,
	environment:     inherited,
	plugin: func(h host.Host, dir string) string {
		state := claude.ReadState(h, dir)
		if enabled := state.EnabledPlugins(); len(enabled) > 0 && !state.PluginServerOff {
			return enabled[0].ID
		}
		return ""
	},
	switchedOff: func(p Place) bool {
		return slices.ContainsFunc(claude.ReadState(p.host, p.dir).Servers, func(s claude.Server) bool {
			return s.Name == serverName && s.Scope == claude.Scope(p.Scope) && s.Off
		})
	},
}

var claudeJSON = jsonFile{parent: mcpServers, noComment: true, noTrailingComma: true}

// PluginError means that a plugin already starts lcp, so that an entry would make two servers.
type PluginError struct{ ID string }

func (e PluginError) Error() string {
	return fmt.Sprintf("The plugin %s is enabled and already starts lcp, so no second server is added.", e.ID)
}

// claudeState keeps entries in the file that Claude Code rewrites while it runs.
// It is only read here; "claude mcp" changes it.
type claudeState struct{}

func (claudeState) entry(p Place, file []byte) (Entry, error) {
	// Claude Code would set a broken file aside and start afresh.
	if !json.Valid(file) {
		doc, err := parseJSON(p.Path, file)
		if err == nil {
			err = claudeJSON.objection(p, doc)
		}
		if err != nil {
			return nil, err
		}
	}
	return claude.ServerEntry(file, p.dir, claude.Scope(p.Scope)), nil
}

func (claudeState) prepare(plan *Plan) error {
	if plan.Before.equal(plan.After) {
		return nil
	}
	if _, found := claude.Find(plan.host); !found {
		return claude.ErrNotFound
	}
	swap := Swap{Scope: plan.Scope, Dir: plan.dir, Before: plan.Before, After: plan.After}
	for _, args := range swap.commands(swap.Before, swap.After) {
		plan.Commands = append(plan.Commands, append([]string{"claude"}, args...))
	}
	plan.apply = func(ctx context.Context) error { return swap.apply(ctx, plan.Place) }
	return nil
}
