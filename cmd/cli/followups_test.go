package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

func TestFollowUpsOfferAWayToStartLCPUntilThereIsOne(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Script(filepath.Join(box.Bin, "claude"), "exit 1")
	box.Write(filepath.Join(box.Home, ".cursor", "mcp.json"), "{}")
	app := &App{Host: box.Host(), Out: io.Discard, Err: io.Discard}
	want := func(labels ...string) {
		t.Helper()
		var got []string
		for _, offer := range app.followUps(t.Context(), box.Project) {
			got = append(got, offer.Label)
		}
		if !slices.Equal(got, labels) {
			t.Fatalf("offered %q, want %q", got, labels)
		}
	}
	onPath := box.Script(filepath.Join(box.Bin, "lcp-configure"), "exit 1")
	want("Install the Claude Code plugin", "Connect Claude Code", "Connect Cursor")
	if err := os.Remove(onPath); err != nil {
		t.Fatal(err)
	}
	want("Install the Claude Code plugin", "Connect Claude Code", "Connect Cursor for every project")
	if err := app.followUps(t.Context(), box.Project)[2].Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if entry := box.Read(filepath.Join(box.Home, ".cursor", "mcp.json")); !filepath.IsAbs(gjson.Get(entry, "mcpServers.lcp.command").String()) {
		t.Errorf("Cursor could not start %s", entry)
	}
	want()

	box.Write(box.Home+"/.claude/settings.json", `{"enabledPlugins": {"lcp@lcp": true}}`)
	box.Write(box.Home+"/.claude/plugins/installed_plugins.json", `{"version": 2, "plugins": {"lcp@lcp": [{"scope": "user"}]}}`)
	want("Switch Claude Code from lcp's own plugin to this one")
}
