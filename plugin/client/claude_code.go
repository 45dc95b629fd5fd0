package client

import (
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
		places := []Place{{Scope: Local, Path: claude.StateFile(h), format: claudeState{}}}
		for _, path := range claude.TeamFiles(dir) {
			places = append(places, Place{Scope: Project, Path: path, format: claudeJSON, readOnly: true})
		}
		return append(places, Place{Scope: User, Path: claude.StateFile(h), format: claudeState{}})
	},
	localFolder:     claude.ProjectKey,
	entryType:       "stdio",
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
	disabledOutsideEntry: func(p Place) bool {
		return slices.ContainsFunc(claude.ReadState(p.host, p.dir).Servers, func(s claude.Server) bool {
			return s.Name == serverName && s.Scope == claude.Scope(p.Scope) && s.Off
		})
	},
}

var claudeJSON = jsonFile{parent: mcpServers, noComment: true, noTrailingComma: true}
