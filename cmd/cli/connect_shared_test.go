package cli_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/probe/probetest"
)

func TestASharedEntryCanBeCommitted(t *testing.T) {
	box, _ := clientCase(t)
	above := box.Write("../.mcp.json", `{"mcpServers": {}}`)
	exits(t, box, 0, "connect", "claude-code", "--shared")
	if entry := gjson.Get(box.Read(".mcp.json"), "mcpServers.lcp|@ugly").Raw; entry != `{"type":"stdio","command":"lcp-configure","args":["serve"]}` {
		t.Errorf("got %s", entry)
	}
	wantFile(t, box, above, `{"mcpServers": {}}`)
	box.Commit(".mcp.json")
	if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
		t.Errorf("got %s", codes)
	}
	wantSaid(t, exits(t, box, 0, "disconnect", "claude-code"), "disconnect claude-code --shared")
	exits(t, box, 0, "disconnect", "claude-code", "--shared")
	if host.Exists(box.Path(".mcp.json")) {
		t.Error("the file that connect made is still there")
	}
}

func TestSharedGoesWithThePluginButNotWithEveryClient(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	withPlugin(box, "lcp@lcp-configure", "{}")
	wantSaid(t, exits(t, box, 0, "connect", "claude-code", "--shared"), "two servers", "Connected")
	wantSaid(t, exits(t, box, 0, "connect", "cursor", "--shared"), "project scope")
	wantSaid(t, exits(t, box, 1, "connect", "codex", "--shared"), "leave out --shared")
	exits(t, box, 2, "connect", "claude-code", "--shared", "--global")
}

func TestDoctorFindsAnEntryWhoseCommandLineIsNotSplit(t *testing.T) {
	t.Parallel()
	for _, entry := range []string{
		`{"command": "lcp-configure serve"}`,
		`{"command": "lcp-configure  serve", "args": []}`,
		`{"command": "\"/opt/my tools/lcp-configure\" serve"}`,
		`{"command": "lcp-configure", "args": ["serve --project ."]}`,
		`{"command": "lcp-configure"}`,
	} {
		t.Run(entry, func(t *testing.T) {
			box, _ := clientCase(t)
			box.Write(".mcp.json", `{"mcpServers": {"lcp": `+entry+`}}`)
			codes, finding := clientFindings(t, box, 1)
			if codes != `["client-command-malformed"]` || !strings.Contains(finding.Get("fix").Str, "--shared") {
				t.Fatalf("got %s: %s", codes, finding)
			}
			box.Output("/bin/sh", "-c", finding.Get("fix").Str)
			if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
				t.Errorf("after the fix: %s", codes)
			}
		})
	}
}
