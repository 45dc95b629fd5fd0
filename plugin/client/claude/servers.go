package claude

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
)

// ServerName is the name of lcp's entry, in Claude Code as in every client.
const ServerName = "lcp"

// Server is an MCP server that was added without a plugin.
type Server struct {
	Name    string
	Scope   Scope
	Command string
	Args    []string
	// Off says that the user has disabled it or, in the project scope, declined it.
	Off bool
}

// ServerEntry is the lcp entry of the local or the user's scope in the bytes of
// .claude.json; nil if there is none. It may contain secrets.
func ServerEntry(stateFile []byte, projectDir string, scope Scope) []byte {
	parent := parse(stateFile)
	if scope == ScopeLocal {
		parent = projectIn(parent, projectDir)
	}
	if entry := parent.Get("mcpServers." + ServerName); entry.IsObject() {
		return []byte(entry.Raw)
	}
	return nil
}

// TeamFile is the name of the list of servers that a team commits.
const TeamFile = ".mcp.json"

// TeamFiles are the .mcp.json files that a session in dir reads: that folder's, then those above it.
func TeamFiles(dir string) (paths []string) {
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, TeamFile); host.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func readServers(main, project gjson.Result, dir string, files []settings) (found []Server) {
	declined := stringList(project.Get("disabledMcpjsonServers"))
	for _, file := range files {
		declined = append(declined, stringList(file.Get("disabledMcpjsonServers"))...)
	}
	read := func(parent gjson.Result, scope Scope) {
		for name, entry := range parent.Get("mcpServers").ForEach {
			if name.Str != "" && entry.IsObject() {
				found = append(found, Server{
					Name: name.Str, Scope: scope, Command: entry.Get("command").Str, Args: stringList(entry.Get("args")),
					Off: isDisabled(project, name.Str) || scope == ScopeProject && slices.Contains(declined, name.Str),
				})
			}
		}
	}
	read(project, ScopeLocal)
	for _, path := range TeamFiles(dir) {
		read(readJSON(path), ScopeProject)
	}
	read(main, ScopeUser)
	return found
}

func isDisabled(project gjson.Result, name string) bool {
	return slices.Contains(stringList(project.Get("disabledMcpServers")), name)
}
