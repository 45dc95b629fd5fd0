package cli_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/plugin"
	"lcp-configure/probe/probetest"
)

// awkwardName creates a file named "injected" if a shell reads it as code, quoted or not.
const awkwardName = "a b'c\"d $HOME $(touch injected) `touch injected`; touch injected; é漢"

// hostileText does the same when it is part of a JSON string.
const hostileText = "Run `touch injected` or $(touch injected)."

func wantNoInjection(t *testing.T, box *probetest.Sandbox) {
	t.Helper()
	_ = filepath.WalkDir(box.Root, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Base(path) == "injected" {
			t.Errorf("text was run as a command, and created %s", path)
		}
		return nil
	})
}

// writeMarketplace writes files under dir, and returns the plugin's folder.
func writeMarketplace(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	if err := (plugin.Bundle{Files: files}).Write(dir); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, plugin.Dir)
}

// unsafeMarketplace has the hooks of plugin 0.1.0.
func unsafeMarketplace() map[string]string {
	files := plugin.Source()
	manifest := plugin.Dir + "/.claude-plugin/plugin.json"
	files[manifest] = strings.Replace(files[manifest], plugin.Version(), "0.1.0", 1)
	files[plugin.Dir+"/hooks/hooks.json"] = `{"hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [
		{"type": "command", "command": "/bin/sh", "args": ["${CLAUDE_PLUGIN_ROOT}/bin/lcp-configure", "hook", "pre-tool-use"]}]}]}}`
	return files
}

func hookEvent(name string) string {
	event, _ := json.Marshal(probetest.Object{
		"session_id": "s", "hook_event_name": name, "tool_name": "Write",
		"tool_input": probetest.Object{"file_path": "a.py", "content": "import demo\n" + hostileText},
	})
	return string(event) + "\n"
}

func linkBinary(t *testing.T, box *probetest.Sandbox, path string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(box.Path(path)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(probetest.Binary(t), box.Path(path)); err != nil {
		t.Fatal(err)
	}
	return box.Path(path)
}

func TestPluginCommandsAreSafeWithoutArguments(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files     func(*testing.T, *probetest.Sandbox) map[string]string
		hooksWork bool
	}{
		"from git": {func(t *testing.T, box *probetest.Sandbox) map[string]string {
			box.Link(probetest.Binary(t))
			return plugin.Source()
		}, true},
		"installed": {func(t *testing.T, box *probetest.Sandbox) map[string]string {
			return plugin.For(host.Linux, linkBinary(t, box, awkwardName+"${CLAUDE_PLUGIN_ROOT}/lcp-configure")).Files
		}, true},
		"installed, and the binary has moved": {func(t *testing.T, box *probetest.Sandbox) map[string]string {
			box.Link(probetest.Binary(t))
			return plugin.For(host.Linux, "/gone/lcp-configure").Files
		}, true},
		"Windows": {func(t *testing.T, box *probetest.Sandbox) map[string]string {
			linkBinary(t, box, "C:/bin/lcp-configure.exe") // a relative path here
			return plugin.For(host.Windows, `C:\bin\lcp-configure.exe`).Files
		}, true},
		"Windows, with PowerShell's line given to sh": {func(*testing.T, *probetest.Sandbox) map[string]string {
			return plugin.For(host.Windows, `C:\`+awkwardName+`\lcp-configure.exe`).Files
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			withDemo(box)
			files := c.files(t, box)
			root := writeMarketplace(t, filepath.Join(box.Root, awkwardName), files)
			box.Setenv("CLAUDE_PLUGIN_ROOT", root)
			box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "/opt/lcp")
			command := func(file, entry string) string {
				text := gjson.Get(files[plugin.Dir+file], entry+".command").Str
				return strings.ReplaceAll(text, "${CLAUDE_PLUGIN_ROOT}", root)
			}
			for event, want := range map[string]string{"SessionStart": "systemMessage", "PreToolUse": `"deny"`} {
				line := command("/hooks/hooks.json", "hooks."+event+".0.hooks.0")
				got := box.Finish(fed(box.Program("/bin/sh", "-c", line), hookEvent(event)))
				if got.Code == 2 || c.hooksWork && (got.Code != 0 || !strings.Contains(got.Stdout, want)) {
					t.Errorf("%s: %+v", line, got)
				}
			}
			server := strings.ReplaceAll(command("/.mcp.json", "mcpServers.lcp"), `\`, "/")
			if c.hooksWork {
				box.Finish(fed(box.Program(box.Path(server)), `{"id":1,"method":"ping","params":{"x":"`+hostileText+`"}}`+"\n"))
			}
			if _, unsafe := plugin.UnsafeHooks(root); unsafe {
				t.Error("doctor would call these hooks unsafe")
			}
			wantNoInjection(t, box)
		})
	}
}

func TestPluginWithUnsafeHooksIsReported(t *testing.T) {
	t.Parallel()
	for _, place := range []string{"user copy", "project copy", "source"} {
		box := probetest.New(t)
		dirs := map[string]string{}
		for _, name := range []string{"user copy", "project copy", "source"} {
			files := plugin.Source()
			if name == place {
				files = unsafeMarketplace()
			}
			dirs[name] = writeMarketplace(t, filepath.Join(box.Root, name), files)
		}
		withPlugin(box, "lcp@lcp-configure", "{}")
		box.Write(box.Home+"/.claude/plugins/installed_plugins.json", `{"plugins": {"lcp@lcp-configure": [
			{"scope": "user", "version": "`+plugin.Version()+`", "installPath": "`+dirs["user copy"]+`"},
			{"scope": "project", "projectPath": "`+box.Project+`", "installPath": "`+dirs["project copy"]+`"}]}}`)
		box.Write(box.Home+"/.claude/plugins/known_marketplaces.json", `{"lcp-configure": {"source": {"path": "`+box.Root+`/source"}}}`)
		box.Write(box.Home+"/.claude.json", `{"projects": {"`+box.Project+`": {"disabledMcpServers": ["plugin:lcp:lcp"]}}}`)
		finding := gjson.Get(box.Run("doctor", "--json").Stdout, `findings.#(code=="plugin-unsafe-hooks")`)
		wantSaid(t, finding.Raw, "plugin install", dirs[place])
	}
}
