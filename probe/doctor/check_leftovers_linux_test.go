package doctor

import (
	"os"
	"path/filepath"
	"testing"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func TestAServerThatEndsDuringTheCheckIsNoLeftover(t *testing.T) {
	t.Parallel()
	for status, want := range map[string]bool{"State:\tS\nPPid:\t0\n": true, "State:\tZ\nPPid:\t0\n": false, "": false} {
		box := probetest.New(t) // its project stands for the process's folder in /proc
		box.Write("status", status)
		if err := os.Symlink("pipe:[0]", filepath.Join(filepath.Dir(box.Write("fd/1", "")), "0")); err != nil {
			t.Fatal(err)
		}
		if got := isLeftover(box.Project); got != want {
			t.Errorf("with status %q: %v", status, got)
		}
	}
}

func TestAServerOfASubProjectIsNotThisProjects(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	sub := filepath.Dir(box.Write("sub/app.py", ""))
	process := filepath.Dir(box.Write("process/environ", "A=b\x00"+probe.ProjectVariable+"="+sub+":"+box.Project+"\x00"))
	if !servesProject(process, sub) || servesProject(process, box.Project) {
		t.Error("only the first folder is the project")
	}
}
