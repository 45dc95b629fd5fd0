package client

import (
	"path/filepath"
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
		places := []Place{
			{Scope: Local, Path: claude.StateFile(h), format: claudeState{}},
			{Scope: Project, Path: filepath.Join(dir, claude.TeamFile), format: claudeJSON},
		}
		for _, path := range claude.TeamFiles(filepath.Dir(dir)) {
			places = append(places, Place{Scope: Project, Path: path, format: claudeJSON, readOnly: true})
		}
		return append(places, Place{Scope: User, Path: claude.StateFile(h), format: claudeState{}})
	},
	withFile: func(h host.Host, path string) host.Host {
		if h = h.Without("CLAUDE_CONFIG_DIR"); claude.StateFile(h) == path {
			return h
		}
		return h.With("CLAUDE_CONFIG_DIR", filepath.Dir(path))
	},
	localFolder:     claude.ProjectKey,
	otherSpellings:  claude.OtherSpellings,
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
