package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/config"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/project"
	"lcp-configure/probe/probetest"
)

func TestSeedingCanBeUndone(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	before := probetest.Snapshot(t, box.Project)
	command := hosttest.Path(`/opt/my "env"/lcp`)
	box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", command)
	box.Setenv("CLAUDE_PLUGIN_OPTION_REGISTRIES", "https://a.example.com, https://b.example.com")
	if reply := SessionStart(box.Host(), box.Project); reply == nil || reply.SystemMessage == "" {
		t.Error("the person was not told")
	}
	want := config.Settings{Command: command, Registries: []string{"https://a.example.com", "https://b.example.com"}}
	if diff := cmp.Diff(want, config.Find(box.Host(), box.Project).Active.Settings); diff != "" {
		t.Error(diff)
	}
	if _, err := safefile.NewStore(box.Host()).Undo(box.Project, nil); err != nil || probetest.Snapshot(t, box.Project) != before {
		t.Errorf("undo: %v", err)
	}
}

func TestSeededPythonLeavesTheScanAsItWas(t *testing.T) {
	t.Parallel()
	for name, own := range map[string]func(*probetest.Sandbox) (python string){
		"no environment": func(*probetest.Sandbox) string { return "" },
		"a .venv":        func(b *probetest.Sandbox) string { return b.Venv(".venv").Python },
		"an activated one": func(b *probetest.Sandbox) string {
			active := b.Venv(filepath.Join(b.Home, "activated"))
			b.Setenv("VIRTUAL_ENV", active.Root)
			return active.Python
		},
	} {
		box := probetest.Portable(t)
		python, own := box.Venv(filepath.Join(box.Home, "tools")).Python, own(box)
		box.Setenv("CLAUDE_PLUGIN_OPTION_PYTHONPATH", python)
		before := project.Open(box.Host(), box.Project)
		SessionStart(box.Host(), box.Project)
		after := project.Open(box.Host(), box.Project)
		if after.Config.Active.Scope != config.ScopeProject || after.Settings.Python != python ||
			(after.Settings.ScanPython == "") != (own == "") || after.Scan.Python != before.Scan.Python {
			t.Errorf("%s: scans %s with %+v", name, after.Scan.Python, after.Settings)
		}
	}
}

func TestWhenNothingIsSeeded(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*probetest.Sandbox) (dir string){
		"a project file": func(b *probetest.Sandbox) string { b.Write(".lcp-config.json", "{ broken"); return b.Project },
		"a legacy file":  func(b *probetest.Sandbox) string { b.Write(".lcp.json", "{}"); return b.Project },
		"a global file":  func(b *probetest.Sandbox) string { b.Write(config.GlobalPath(b.Host()), "{}"); return b.Project },
		"a file above": func(b *probetest.Sandbox) string {
			b.Write(".git/HEAD", "")
			b.Write(".lcp-config.json", "{}")
			return filepath.Dir(b.Write("sub/a.py", ""))
		},
		"an environment that is yet to be made": func(b *probetest.Sandbox) string {
			b.Setenv("CLAUDE_PLUGIN_OPTION_PYTHONPATH", "/opt/python")
			b.Write("pyproject.toml", "[project]\nname = 'app'\n")
			b.Write("uv.lock", "version = 1\n")
			return b.Project
		},
		"the home folder": func(b *probetest.Sandbox) string { return b.Home },
		"no option":       func(b *probetest.Sandbox) string { b.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", " "); return b.Project },
	} {
		box := probetest.Portable(t)
		box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "/opt/lcp")
		dir := prepare(box)
		box.Write(filepath.Join(filepath.Dir(box.Host().CacheDir()), "other"), "")
		before := probetest.Snapshot(t, box.Root)
		reply := SessionStart(box.Host(), dir)
		_ = os.RemoveAll(box.Host().CacheDir())
		if reply != nil && strings.Contains(reply.SystemMessage, seededMessage) || probetest.Snapshot(t, box.Root) != before {
			t.Errorf("%s: something was written", name)
		}
	}
}
