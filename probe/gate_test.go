package probe_test

import (
	"os"
	"path/filepath"
	"testing"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

// leaveMark is Python that shows that it ran, and tool a launcher that does.
const leaveMark = "import os; open(os.environ['HOME'] + '/ran', 'w')\n"

func tool(box *probetest.Sandbox, path string) string {
	return box.Script(path, `: > "$HOME/ran"; exec lcp "$@"`)
}

func ranAfterLooking(t *testing.T, box *probetest.Sandbox) bool {
	t.Helper()
	look(box).ProbeAll(t.Context(), func(probe.Event) {})
	launch(t, box)
	return os.Remove(filepath.Join(box.Home, "ran")) == nil
}

func TestWhatCameWithTheRepositoryWaitsForApproval(t *testing.T) {
	for name, build := range map[string]func(*probetest.Sandbox){
		"a tracked command": func(box *probetest.Sandbox) {
			configure(box, `{"command": %q}`, tool(box, "tools/run"))
			box.Commit("tools")
		},
		"a tracked command behind a link": func(box *probetest.Sandbox) {
			tool(box, "tools/run")
			box.Commit("tools")
			box.Output("/bin/ln", "-s", box.Path("tools"), "../link")
			configure(box, `{"command": "../link/run"}`)
		},
		"a program elsewhere that a tracked config names": func(box *probetest.Sandbox) {
			configure(box, `{"command": %q}`, tool(box, "../elsewhere/lcp"))
			box.Commit(".lcp-config.json")
		},
		"a tracked hook in the project's environment": func(box *probetest.Sandbox) {
			box.Commit(box.Write(filepath.Join(box.Venv(".venv").Site, "hook.pth"), leaveMark))
		},
		"an interpreter that a manager's tracked file names": func(box *probetest.Sandbox) {
			elsewhere := box.Venv("../elsewhere")
			box.Write(filepath.Join(elsewhere.Site, "hook.pth"), leaveMark)
			box.Commit(box.Write(".pdm-python", elsewhere.Python))
		},
		"a tracked preload of the repository's module": func(box *probetest.Sandbox) {
			configure(box, `{"preload": ["json", "mine"]}`)
			box.Commit(".lcp-config.json", box.Write("mine/__init__.py", leaveMark))
		},
		"a tracked hook in a sub-project that is its own clone": func(box *probetest.Sandbox) {
			hook := box.Write(filepath.Join(box.Venv("clone/.venv").Site, "hook.pth"), leaveMark)
			box.Git("init", "clone")
			box.Git("-C", "clone", "add", "--force", hook)
		},
		"a named Python whose folder only links to the user's own": func(box *probetest.Sandbox) {
			elsewhere := box.Venv("../elsewhere")
			box.Write(filepath.Join(elsewhere.Site, "hook.pth"), leaveMark)
			box.Output("/bin/ln", "-s", filepath.Dir(box.Venv(".venv").Python), "../elsewhere/tools")
			configure(box, `{"scan_python": "../elsewhere/tools/python"}`)
			box.Commit(".lcp-config.json")
		},
		"a tracked preload that PYTHONPATH leads to": func(box *probetest.Sandbox) {
			box.Setenv("PYTHONPATH", box.Path("lib"))
			configure(box, `{"preload": ["mine"]}`)
			box.Commit(".lcp-config.json", box.Write("lib/mine.py", leaveMark))
		},
		"outside git, a program in the project": func(box *probetest.Sandbox) {
			configure(box, `{"command": %q}`, tool(box, "tools/run"))
		},
		"outside git, a link in the project": func(box *probetest.Sandbox) {
			box.Output("/bin/ln", "-s", tool(box, "../elsewhere/run"), "run")
			configure(box, `{"command": "./run"}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			box := newBox(t)
			box.GlobalLCP(probetest.LCP{})
			build(box)
			survey := look(box)
			pending := survey.PendingApprovals(t.Context())
			if ran := ranAfterLooking(t, box); ran || len(pending) != 1 {
				t.Fatalf("ran unapproved: %v; held: %+v", ran, pending)
			}
			if err := survey.Gate().Approve(pending[0]); err != nil {
				t.Fatal(err)
			}
			if !ranAfterLooking(t, box) {
				t.Error("it did not run once approved")
			}
		})
	}
}

func TestApprovalLastsUntilTheProgramChanges(t *testing.T) {
	box := newBox(t)
	box.GlobalLCP(probetest.LCP{})
	configure(box, `{"command": %q}`, tool(box, "run"))
	box.Commit(".")
	survey := look(box)
	if err := survey.Gate().Approve(survey.PendingApprovals(t.Context())[0]); err != nil {
		t.Fatal(err)
	}
	box.Commit(box.Write("README", "unrelated"))
	if !ranAfterLooking(t, box) {
		t.Error("an unrelated commit ended the approval")
	}
	box.Script("run", `: > "$HOME/ran"; exit 1`)
	if ranAfterLooking(t, box) {
		t.Error("the changed program ran")
	}
}

func TestOrdinarySetUpsNeverMeetTheGate(t *testing.T) {
	for name, build := range map[string]func(*probetest.Sandbox){
		"a tracked config that names the project's environment": func(box *probetest.Sandbox) {
			configure(box, `{"command": ".venv/bin/lcp", "python": ".venv/bin/python3", "preload": ["json"]}`)
			box.Commit(".lcp-config.json", box.Write(".venv/.gitignore", ""))
		},
		"a tracked config that names programs on PATH": func(box *probetest.Sandbox) {
			configure(box, `{"command": "lcp", "scan_python": "python3"}`)
			box.Commit(".lcp-config.json")
		},
		"a tracked config that names the project's environment through a link": func(box *probetest.Sandbox) {
			box.Output("/bin/ln", "-s", box.Project, "../link")
			configure(box, `{"python": %q}`, box.Path("../link/.venv/bin/python"))
			box.Commit(".lcp-config.json")
		},
		"a tracked config that names the target of PATH's lcp": func(box *probetest.Sandbox) {
			target, _ := filepath.EvalSymlinks(filepath.Join(box.Bin, "lcp"))
			configure(box, `{"command": %q}`, target)
			box.Commit(".lcp-config.json")
		},
		"a tracked mise.toml": func(box *probetest.Sandbox) {
			box.Venv(".envs/dev")
			box.Commit(box.Write("mise.toml", "[env]\n_.python.venv = \".envs/dev\"\n"))
		},
		"an untracked config": func(box *probetest.Sandbox) {
			box.Commit(box.Write("mine.py", ""))
			configure(box, `{"command": %q, "preload": ["mine"]}`, tool(box, "untracked"))
		},
		"outside git, a program elsewhere": func(box *probetest.Sandbox) {
			configure(box, `{"command": %q, "python": ".venv/bin/python"}`, tool(box, "../elsewhere"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			box := newBox(t)
			box.GlobalLCP(probetest.LCP{})
			box.PathPython()
			box.Venv(".venv").InstallLCP(probetest.LCP{})
			build(box)
			if pending := look(box).PendingApprovals(t.Context()); len(pending) > 0 {
				t.Errorf("held: %+v", pending)
			}
		})
	}
}
