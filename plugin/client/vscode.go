package client

import (
	"path/filepath"

	"lcp-configure/config/host"
)

var vsCode = Client{
	Name:     "vscode",
	Title:    "VS Code",
	Next:     `Start lcp from "MCP: List Servers" in VS Code.`,
	program:  "code",
	settings: vsCodeProfile,
	places: func(h host.Host, dir string) []Place {
		servers := jsonFile{parent: "servers"}
		return []Place{
			{Scope: Project, Path: filepath.Join(dir, ".vscode", "mcp.json"), keeper: servers},
			{Scope: User, Path: filepath.Join(vsCodeProfile(h), "mcp.json"), keeper: servers},
		}
	},
	template:    definition{Type: "stdio"},
	placeholder: workspaceFolder,
	expansion:   inBraces,
	environment: loginShell,
}

// vsCodeProfile is the server's on a machine that VS Code only reaches remotely, such as WSL.
func vsCodeProfile(h host.Host) string {
	local, remote := filepath.Join(h.UserConfigDir(), "Code", "User"), filepath.Join(h.Home(), ".vscode-server")
	if !host.Exists(local) && host.Exists(remote) {
		return filepath.Join(remote, "data", "User")
	}
	return local
}
