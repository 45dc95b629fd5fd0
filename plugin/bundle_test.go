package plugin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/plugin"
	"lcp-configure/probe/probetest"
)

func TestEmbeddedMarketplaceMatchesTheRepository(t *testing.T) {
	t.Parallel()
	for name, content := range plugin.Source() {
		if onDisk, _ := os.ReadFile(filepath.Join(probetest.Repository(), name)); string(onDisk) != content {
			t.Errorf("%s differs from the embedded one", name)
		}
	}
}

func TestVersionChangesWithTheBundle(t *testing.T) {
	t.Parallel()
	one, other := plugin.For(host.Linux, "/a"), plugin.For(host.Linux, "/b")
	if one.Version == other.Version || one.Version != plugin.For(host.Linux, "/a").Version {
		t.Errorf("versions %s and %s", one.Version, other.Version)
	}
	if got := gjson.Get(one.Files[plugin.Dir+"/.claude-plugin/plugin.json"], "version").Str; got != one.Version {
		t.Errorf("the manifest says %s, want %s", got, one.Version)
	}
}

func TestWindowsNeedsNoShellForAPlainPath(t *testing.T) {
	t.Parallel()
	files := plugin.For(host.Windows, `C:\Users\Zoë\lcp-configure.exe`).Files
	hooks := gjson.Parse(files[plugin.Dir+"/hooks/hooks.json"])
	for args, entry := range map[string]gjson.Result{
		`["serve"]`:                 gjson.Get(files[plugin.Dir+"/.mcp.json"], "mcpServers.lcp"),
		`["hook", "session-start"]`: hooks.Get("hooks.SessionStart.0.hooks.0"),
		`["hook", "pre-tool-use"]`:  hooks.Get("hooks.PreToolUse.0.hooks.0"),
	} {
		command := strings.ReplaceAll(entry.Get("command").Str, `\`, "/")
		if command != "C:/Users/Zoë/lcp-configure.exe" || entry.Get("args").Raw != args {
			t.Errorf("want %s, got %s", args, entry.Raw)
		}
	}
}

func TestWriteReplacesAnEarlierBundle(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	folder, bundle := plugin.Folder(box.Host()), plugin.For(host.Linux, "/new place/lcp-configure")
	box.Write(filepath.Join(folder, plugin.Dir, "commands", "retired.md"), "old")
	if err := plugin.For(host.Linux, "/old").Write(folder); err != nil || bundle.WrittenIn(folder) {
		t.Fatalf("another bundle passes for this one: %v", err)
	}
	if err := bundle.Write(folder); err != nil || !bundle.WrittenIn(folder) || strings.Contains(probetest.Snapshot(t, folder), "retired") {
		t.Errorf("%v\n%s", err, probetest.Snapshot(t, folder))
	}
	if got := plugin.InstalledBinary(box.Host()); got != "/new place/lcp-configure" {
		t.Errorf("the recorded binary is %q", got)
	}
}
