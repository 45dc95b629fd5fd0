package hook

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/config"
	"lcp-configure/config/safefile"
	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func TestSeedingCanBeUndone(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	before := probetest.Snapshot(t, box.Project)
	box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", `/opt/my "env"/lcp`)
	box.Setenv("CLAUDE_PLUGIN_OPTION_REGISTRIES", "https://a.example.com, https://b.example.com")
	if reply := SessionStart(box.Host(), box.Project); reply == nil || reply.SystemMessage == "" {
		t.Error("the person was not told")
	}
	want := config.Settings{Command: `/opt/my "env"/lcp`, Registries: []string{"https://a.example.com", "https://b.example.com"}}
	if diff := cmp.Diff(want, config.Find(box.Host(), box.Project).Active.Settings); diff != "" {
		t.Error(diff)
	}
	if _, err := safefile.NewStore(box.Host()).Undo(box.Project, nil); err != nil || probetest.Snapshot(t, box.Project) != before {
		t.Errorf("undo: %v", err)
	}
}

func TestSeededPythonNeverOutranksTheProjectsEnvironment(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	python := box.Venv(filepath.Join(box.Home, "tools")).Python
	box.Setenv("CLAUDE_PLUGIN_OPTION_PYTHONPATH", python)
	box.Setenv("VIRTUAL_ENV", box.Venv(filepath.Join(box.Home, "activated")).Root)
	if SessionStart(box.Host(), box.Project) != nil {
		t.Error("seeded before the project had an environment")
	}
	own := box.Venv(".venv")
	SessionStart(box.Host(), box.Project)
	survey := probe.Look(box.Host(), box.Project)
	if survey.Config.Active.Scope != config.ScopeProject || survey.Settings.Python != python || survey.Scan.Python != own.Python {
		t.Errorf("scans %s with %+v", survey.Scan.Python, survey.Settings)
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
		"the home folder": func(b *probetest.Sandbox) string { return b.Home },
		"no option":       func(b *probetest.Sandbox) string { b.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", " "); return b.Project },
	} {
		box := probetest.New(t)
		box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "/opt/lcp")
		dir := prepare(box)
		before := probetest.Snapshot(t, box.Root)
		if SessionStart(box.Host(), dir) != nil || probetest.Snapshot(t, box.Root) != before {
			t.Errorf("%s: something was written", name)
		}
	}
}
