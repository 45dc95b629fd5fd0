//go:build real

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

// realClient runs body with no outside network, in a project whose lcp works.
func realClient(t *testing.T, program string, body func(box *probetest.Sandbox, run func(args ...string) string)) {
	t.Helper()
	t.Parallel()
	probetest.Offline(t, func() {
		box := probetest.New(t)
		box.GlobalLCP(probetest.LCP{})
		box.Venv(".venv").Install("demo", "1.4")
		box.Link(probetest.Binary(t))
		if program == "claude" {
			claudetest.Install(t, box)
		} else {
			box.Link(probetest.Real(t, "node"))
			box.Link(probetest.Real(t, program))
		}
		body(box, func(args ...string) string {
			result := box.Finish(box.Program(program, args...))
			if result.Code != 0 {
				t.Fatalf("%s %q: %+v", program, args, result)
			}
			return result.Stdout + result.Stderr
		})
	})
}

func wantEntryWorks(t *testing.T, box *probetest.Sandbox) {
	t.Helper()
	if codes, first := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
		t.Errorf("doctor found %s: %s", codes, first)
	}
}

func TestRealClaudeCodeListsOurEntry(t *testing.T) {
	realClient(t, "claude", func(box *probetest.Sandbox, claude func(...string) string) {
		servers := func() string {
			return gjson.Get(box.Read(box.Home+"/.claude.json"), "projects.@values.0.mcpServers|@ugly").Raw
		}
		box.Commit(box.Write("sub/x", ""))
		box.Write(box.Home+"/.claude.json", `{"projects": {"`+box.Project+`": {"hasTrustDialogAccepted": true}}}`)
		claude("mcp", "add-json", "other", `{"command":"/bin/true","env":{"K":"${K}"}}`)
		claude("mcp", "add", "lcp", "--env", "K=hunter2", "--", "uvx", "lcp")
		original := servers()

		said := exits(t, box, 1, "connect", "claude-code") + exits(t, box, 0, "connect", "claude-code", "--yes", "--project", "sub")
		if wantSaid(t, said, "claude mcp add-json --scope local lcp"); strings.Contains(said, "hunter2") {
			t.Error(said)
		}
		wantSaid(t, exits(t, box, 0, "connect", "claude-code"), "already connected")
		wantSaid(t, claude("mcp", "list"), "other: /bin/true", "lcp: "+box.Bin+"/lcp-configure serve - ✔ Connected")
		wantEntryWorks(t, box)
		said = exits(t, box, 0, "disconnect", "claude-code")
		if servers() != original || strings.Contains(said, "hunter2") {
			t.Errorf("after disconnect: %s\n%s", servers(), said)
		}
		exits(t, box, 0, "undo")
		if exits(t, box, 0, "undo"); servers() != original {
			t.Errorf("after undo: %s, want %s", servers(), original)
		}

		box.Git("worktree", "add", "../tree")
		exits(t, box, 0, "connect", "claude-code", "--yes", "--project", "../tree")
		claude("mcp", "remove", "lcp")
		exits(t, box, 0, "connect", "claude-code", "--global")
		wantSaid(t, claude("mcp", "get", "lcp"), "User config", "Connected")
		exits(t, box, 0, "disconnect", "claude-code", "--global")

		exits(t, box, 0, "plugin", "install", "--yes")
		wantSaid(t, exits(t, box, 0, "connect", "claude-code", "--global"), "no second server")
		if gjson.Get(box.Read(box.Home+"/.claude.json"), "mcpServers.lcp").Exists() {
			t.Error("a server was added beside the plugin")
		}
	})
}

func TestRealCodexListsOurEntry(t *testing.T) {
	realClient(t, "codex", func(box *probetest.Sandbox, codex func(...string) string) {
		file := filepath.Join(box.Home, ".codex", "config.toml")
		exits(t, box, 0, "connect", "codex")
		exits(t, box, 0, "disconnect", "codex")
		if _, err := os.Stat(file); err == nil {
			t.Error("the file that connect made is still there")
		}

		const neighbour = "# mine\r\n[mcp_servers.other]\r\ncommand = 'o'   # why\r\nenv = { K = \"${K}\" }\r\n"
		const original = neighbour + "\r\n# old\r\n[mcp_servers.lcp]\r\ncommand = 'uvx'\r\ncwd = '/'"
		box.Write(file, original)
		exits(t, box, 1, "connect", "codex")
		exits(t, box, 0, "connect", "codex", "--yes")
		wantSaid(t, exits(t, box, 0, "connect", "codex"), "already connected")
		wantSaid(t, box.Read(file), neighbour)
		wantSaid(t, codex("mcp", "list", "--json"), `"other"`, box.Bin+"/lcp-configure", `"startup_timeout_sec": 30`, "VIRTUAL_ENV")
		wantEntryWorks(t, box)
		exits(t, box, 0, "disconnect", "codex")
		wantFile(t, box, file, original)

		exits(t, box, 0, "connect", "codex", "--yes")
		exits(t, box, 0, "undo")
		wantFile(t, box, file, original)

		exits(t, box, 0, "connect", "codex", "--yes")
		box.Write(file, "model = 'x'\r\n"+box.Read(file))
		exits(t, box, 0, "disconnect", "codex")
		wantFile(t, box, file, "model = 'x'\r\n"+original)

		box.Write(file, neighbour)
		exits(t, box, 0, "connect", "codex")
		box.Write(file, "model = 'x'\r\n"+box.Read(file))
		exits(t, box, 0, "disconnect", "codex")
		wantFile(t, box, file, "model = 'x'\r\n"+neighbour)

		const inline = `mcp_servers = { other = { command = "o", args = ["serve"] }`
		box.Write(file, inline+" }\n")
		exits(t, box, 0, "connect", "codex")
		wantSaid(t, box.Read(file), inline)
		wantSaid(t, codex("mcp", "get", "lcp", "--json"), `"startup_timeout_sec": 30`)
	})
}

func TestRealGeminiListsOurEntry(t *testing.T) {
	realClient(t, "gemini", func(box *probetest.Sandbox, gemini func(...string) string) {
		const file, original = ".gemini/settings.json", "{\n  // mine\n  \"mcpServers\": {\n    \"other\": {\"command\": \"/bin/true\", \"env\": {\"K\": \"$K\"}}\n  }\n}\n"
		box.Write(file, original)
		box.Write(box.Home+"/.gemini/trustedFolders.json", `{"`+box.Project+`": "TRUST_FOLDER"}`)
		exits(t, box, 0, "connect", "gemini")
		wantSaid(t, gemini("mcp", "list"), "other: /bin/true", "lcp: lcp-configure serve (stdio) - Connected")
		wantEntryWorks(t, box)
		exits(t, box, 0, "disconnect", "gemini")
		wantFile(t, box, file, original)

		exits(t, box, 0, "connect", "gemini", "--global")
		wantSaid(t, gemini("mcp", "list"), box.Bin+"/lcp-configure serve (stdio) - Connected")
	})
}
