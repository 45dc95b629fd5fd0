package probetest_test

import (
	"os"
	"path/filepath"
	"testing"

	"lcp-configure/probe/probetest"
)

func TestASandboxStartsWithoutPython(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	if path, found := box.Host().LookPath("python3"); found {
		t.Errorf("found %s", path)
	}
	box.PathPython()
	contains(t, box.Output("python3", "-c", "import os; print(os.environ['HOME'], os.getcwd())"), box.Home+" "+box.Project)
}

func TestAScriptReplacesALinkAndNotItsTarget(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	tool := box.Script("tool", "echo original")
	box.Script(box.Link(tool), "echo replaced")
	contains(t, box.Output("tool")+" "+box.Output(tool), "replaced original")
}

func TestAVirtualenvWorksInAFolderWithASpace(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.Venv("my project/.venv")
	contains(t, box.Output(venv.InstallLCP(probetest.LCP{}), "--version"), "lcp, version")
	contains(t, box.Output(venv.Python, "-c", "import sys; print(sys.prefix)"), venv.Root)
}

func TestUpgradingAndUninstallingLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.Venv(".venv")
	empty := probetest.Snapshot(t, venv.Root)
	venv.InstallPackage(probetest.Package{Name: "Py-Demo", Import: "old"})
	venv.InstallPackage(probetest.Package{Name: "Py-Demo", Import: "demo", Version: "2.0"})
	const list = "import demo, importlib.metadata as m; print([(d.name, d.version) for d in m.distributions()], demo.__version__)"
	contains(t, box.Output(venv.Python, "-c", list), "[('Py-Demo', '2.0')] 2.0")
	if probetest.Snapshot(t, venv.Root) == empty {
		t.Error("the snapshot missed an install")
	}
	venv.Uninstall("py_demo")
	if got := probetest.Snapshot(t, venv.Root); got != empty {
		t.Errorf("left behind:\n%s", got)
	}
}

func TestASnapshotSeesContentAndMode(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	seen := map[string]bool{}
	for _, change := range []string{"echo a >f", "echo b >f", "chmod 600 f", "ln -s f l", "ln -sf g l"} {
		box.Output("sh", "-c", change)
		picture := probetest.Snapshot(t, box.Project)
		if seen[picture] {
			t.Errorf("missed %q", change)
		}
		seen[picture] = true
	}
}

func TestCommitTracksOnlyWhatItIsGiven(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Write("untracked", "")
	box.Commit(box.Write("a/tracked", ""))
	if got := box.Git("ls-files"); got != "a/tracked" {
		t.Errorf("tracked %q", got)
	}
}

func TestStandaloneReportsAFailureAndCleansUp(t *testing.T) {
	t.Parallel()
	root := filepath.Dir(probetest.New(t).Root) // skips where there are no sandboxes
	err := probetest.Standalone(func(t probetest.T) {
		box := probetest.New(t)
		root = box.Root
		box.Read("absent")
	})
	if err == nil {
		t.Error("reading an absent file did not fail")
	}
	if _, err := os.Stat(root); err == nil {
		t.Errorf("%s was left behind", root)
	}
}
