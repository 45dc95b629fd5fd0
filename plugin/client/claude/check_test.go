package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/plugin"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
)

type sandbox = *probetest.Sandbox

func discover(box sandbox) *probe.Survey {
	return probe.Discover(probe.Request{Host: box.Host(), Dir: box.Project, Config: config.Find(box.Host(), box.Project)})
}

func runCheck(t *testing.T, box sandbox) (codes string, findings []doctor.Finding) {
	findings = Check(t.Context(), discover(box))
	for _, finding := range findings {
		codes += " " + string(finding.Code)
	}
	return strings.TrimSpace(codes), findings
}

func installRunning(t *testing.T, box sandbox, binary string) {
	install(box, PluginID)
	folder := plugin.Folder(box.Host())
	save(box, ".claude/plugins/known_marketplaces.json", object{marketplaceName: object{"source": object{"path": folder}}})
	if err := plugin.For(host.Linux, binary).Write(folder); err != nil {
		t.Fatal(err)
	}
}

func failedAgo(box sandbox, ago time.Duration) {
	install(box, PluginID)
	save(box, ".claude/mcp-needs-auth-cache.json", object{PluginServerID: object{"timestamp": time.Now().Add(-ago).UnixMilli()}})
}

func TestCheck(t *testing.T) {
	t.Parallel()
	running, _ := os.Executable()
	byHand := func(b sandbox) {
		save(b, ".claude.json", object{"mcpServers": object{"docs": object{"command": "lcp", "args": []string{"serve-all"}}}})
	}
	disable := func(b sandbox) {
		install(b, PluginID)
		save(b, ".claude/settings.json", object{})
	}
	for name, c := range map[string]struct {
		prepare func(sandbox)
		want    string
	}{
		"no Claude Code":          {func(sandbox) {}, ""},
		"no plugin":               {func(b sandbox) { save(b, ".claude.json", object{}) }, "plugin-missing"},
		"connected by hand":       {byHand, ""},
		"healthy":                 {func(b sandbox) { installRunning(t, b, running) }, ""},
		"disabled":                {disable, "plugin-disabled"},
		"disabled, but connected": {func(b sandbox) { disable(b); byHand(b) }, ""},
		"its server switched off": {func(b sandbox) {
			install(b, PluginID)
			save(b, ".claude.json", object{"projects": object{b.Project: object{"disabledMcpServers": []string{PluginServerID}}}})
		}, "plugin-disabled"},
		"its binary gone": {func(b sandbox) { installRunning(t, b, "/gone") }, "plugin-outdated"},
		"another binary":  {func(b sandbox) { installRunning(t, b, "/bin/sh") }, "plugin-outdated"},
		"other files": {func(b sandbox) {
			installRunning(t, b, running)
			b.Write(filepath.Join(plugin.Folder(b.Host()), plugin.ShimFile), "old")
		}, "plugin-outdated"},
		"another version": {func(b sandbox) {
			install(b, PluginID)
			save(b, ".claude/plugins/installed_plugins.json", object{"plugins": object{PluginID: []object{{"version": "0.0.1"}}}})
		}, "plugin-outdated"},
		"beside upstream's":     {func(b sandbox) { install(b, PluginID, UpstreamID) }, "plugin-clash"},
		"beside one by hand":    {func(b sandbox) { install(b, PluginID); byHand(b) }, "plugin-doubled"},
		"beside the team's":     {func(b sandbox) { install(b, PluginID); b.Write(".mcp.json", `{"mcpServers":{"lcp":{}}}`) }, "plugin-doubled"},
		"beside one from above": {func(b sandbox) { install(b, PluginID); b.Write("../.mcp.json", `{"mcpServers":{"lcp":{}}}`) }, "plugin-doubled"},
		"the team's declined": {func(b sandbox) {
			install(b, PluginID)
			b.Write(".mcp.json", `{"mcpServers":{"lcp":{}}}`)
			b.Write(".claude/settings.local.json", `{"disabledMcpjsonServers":["lcp"]}`)
		}, ""},
		"a fresh failure":    {func(b sandbox) { failedAgo(b, time.Minute) }, "plugin-failure-cached"},
		"an expired failure": {func(b sandbox) { failedAgo(b, 16*time.Minute) }, ""},
	} {
		box := probetest.New(t)
		c.prepare(box)
		before := probetest.Snapshot(t, box.Root)
		if got, _ := runCheck(t, box); got != c.want || probetest.Snapshot(t, box.Root) != before {
			t.Errorf("%s: got %q, want %q and nothing written", name, got, c.want)
		}
	}
}

func TestLastFailureIsQuotedUntilAStartSucceeds(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	install(box, PluginID)
	logs := filepath.Join(box.Host().UserCacheDir(), "claude-cli-nodejs", slug(box.Project), "mcp-logs-plugin-lcp-lcp")
	box.Write(logs+"/1.jsonl", `{"error":"Server stderr: line 1\nline 2\n"}
junk
{"error":"Connection failed (CONNECTION_CLOSED): Connection closed","event":"dial_failed"}`)
	box.Write(logs+"/2.jsonl", `{"debug":"Skipping connection"}`)
	if codes, found := runCheck(t, box); codes != "plugin-last-failure" || strings.Join(found[0].Evidence[:2], "|") != "line 1|line 2" {
		t.Errorf("%+v", found)
	}
	box.Write(logs+"/3.jsonl", `{"debug":"Successfully connected (transport: stdio) in 9ms"}`)
	if codes, _ := runCheck(t, box); codes != "" {
		t.Error(codes)
	}
}

func TestSlug(t *testing.T) {
	t.Parallel()
	if got := slug("/My_app 2/é😀[@`{"); got != "-My-app-2--------" {
		t.Error(got)
	}
}
