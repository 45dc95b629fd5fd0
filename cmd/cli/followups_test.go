package cli

import (
	"io"
	"path/filepath"
	"slices"
	"testing"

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
	want("Install the Claude Code plugin", "Connect Claude Code", "Connect Cursor")
	if err := app.followUps(t.Context(), box.Project)[2].Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	want()

	box.Write(box.Home+"/.claude/settings.json", `{"enabledPlugins": {"lcp@lcp": true}}`)
	box.Write(box.Home+"/.claude/plugins/installed_plugins.json", `{"version": 2, "plugins": {"lcp@lcp": [{"scope": "user"}]}}`)
	want("Switch Claude Code from lcp's own plugin to this one")
}
