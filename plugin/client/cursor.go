package client

import (
	"path/filepath"

	"lcp-configure/config/host"
)

var cursor = Client{
	Name:     "cursor",
	Title:    "Cursor",
	Next:     "Switch lcp on in Cursor's MCP settings, if it asks.",
	settings: cursorHome,
	places: func(h host.Host, dir string) []Place {
		servers := jsonFile{parent: mcpServers}
		return []Place{
			{Scope: Project, Path: filepath.Join(dir, ".cursor", "mcp.json"), format: servers},
			{Scope: User, Path: filepath.Join(cursorHome(h), "mcp.json"), format: servers},
		}
	},
	placeholder:        workspaceFolder,
	projectVariable:    "WORKSPACE_FOLDER_PATHS",
	globalStartsInHome: true,
	expansion:          inBraces,
	environment:        loginShell,
}

func cursorHome(h host.Host) string { return filepath.Join(h.Home(), ".cursor") }
