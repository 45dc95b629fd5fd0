package client

import (
	"path/filepath"

	"lcp-configure/config/host"
)

// Gemini CLI reads a project's file in the folder where it starts, and starts servers there.
var gemini = Client{
	Name:     "gemini",
	Title:    "Gemini CLI",
	Next:     "Start gemini again. It starts servers only in a folder that you trust.",
	settings: geminiHome,
	places: func(h host.Host, dir string) []Place {
		servers := jsonFile{parent: mcpServers, noBOM: true, noTrailingComma: true}
		return []Place{
			{Scope: Project, Path: filepath.Join(dir, ".gemini", "settings.json"), format: servers},
			{Scope: User, Path: filepath.Join(geminiHome(h), "settings.json"), format: servers},
		}
	},
	expansion:   asInShell,
	environment: inherited,
}

func geminiHome(h host.Host) string {
	return filepath.Join(h.DirFrom("GEMINI_CLI_HOME", h.Home()), ".gemini")
}
