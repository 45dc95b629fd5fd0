package claude

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"lcp-configure/probe/probetest"
)

type object = probetest.Object

// save writes one of Claude Code's files, named from the home folder.
func save(box *probetest.Sandbox, name string, content object) {
	data, _ := json.Marshal(content)
	box.Write(filepath.Join(box.Home, name), string(data))
}

// install records plugins as installed and enabled for the user.
func install(box *probetest.Sandbox, ids ...string) {
	installs, enabled := object{}, object{}
	for _, id := range ids {
		installs[id], enabled[id] = []object{{"scope": "user", "installPath": filepath.Join(box.Root, id)}}, true
	}
	save(box, ".claude/plugins/installed_plugins.json", object{"version": 2, "plugins": installs})
	save(box, ".claude/settings.json", object{"enabledPlugins": enabled})
}

func TestNarrowestSettingsDecide(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	install(box, PluginID, "other@lcp")
	for _, step := range []struct {
		file, value string
		scope       Scope
	}{{"settings.json", "false", ScopeProject}, {"settings.local.json", "true", ScopeLocal}} {
		box.Write(".claude/"+step.file, `{"enabledPlugins": {"lcp@lcp-configure": `+step.value+`}}`)
		got := ReadState(box.Host(), box.Project).Plugins
		if len(got) != 1 || got[0].Enabled != (step.value == "true") || got[0].DecidedBy != step.scope {
			t.Errorf("with %s: %+v", step.file, got)
		}
	}
}

func TestProjectKeyIsTheMainCheckout(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	box.Commit(box.Write("sub/a.py", ""))
	worktree := filepath.Join(box.Root, "worktree")
	box.Git("worktree", "add", "--detach", worktree)
	box.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(box.Home, "elsewhere"))
	save(box, "elsewhere/.claude.json", object{"projects": object{box.Project: object{"mcpServers": object{"lcp": object{"command": "x"}}}}})
	save(box, "elsewhere/plugins/installed_plugins.json", object{"plugins": object{PluginID: []object{{"scope": "user"}}}})
	box.Write(".claude/settings.local.json", `{"enabledPlugins": {"lcp@lcp-configure": false}}`)
	for _, dir := range []string{box.Project, box.Path("sub"), filepath.Join(worktree, "sub")} {
		state := ReadState(box.Host(), dir)
		if len(state.Servers) != 1 || state.Servers[0].Command != "x" || state.Servers[0].Scope != ScopeLocal {
			t.Errorf("from %s: %+v", dir, state.Servers)
		}
		if ours, _ := state.Plugin(PluginID); ours.DecidedBy != ScopeLocal {
			t.Errorf("from %s, the local settings do not count", dir)
		}
	}
}

func TestOnlyTheUsersOptionsCount(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	install(box, PluginID)
	save(box, ".claude/settings.json", object{
		"enabledPlugins": object{PluginID: true},
		"pluginConfigs":  object{PluginID: object{"options": object{"lcpCommand": "/a=b/lcp"}}},
	})
	box.Write(".claude/settings.json", `{"pluginConfigs": {"lcp@lcp-configure": {"options": {"lcpCommand": "./theirs", "pythonPath": "./theirs"}}}}`)
	if got := PluginOptions(box.Host(), box.Project).Settings; got.Command != "/a=b/lcp" || got.Python != "" {
		t.Errorf("%+v", got)
	}
}

func TestMalformedFilesCountAsEmpty(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "null", "[1]", "\x00\xff", `{"plugins": {"lcp@lcp": 7}, "mcpServers": [{}], "projects": 3, "plugin:lcp:lcp": []`} {
		box := probetest.Portable(t)
		for _, name := range []string{".claude.json", ".claude/settings.json", ".claude/plugins/installed_plugins.json", ".claude/mcp-needs-auth-cache.json"} {
			box.Write(filepath.Join(box.Home, name), text)
		}
		if state := ReadState(box.Host(), box.Project); len(state.Plugins)+len(state.Servers) > 0 || !state.FailedAt.IsZero() {
			t.Errorf("%q gave %+v", text, state)
		}
	}
}
