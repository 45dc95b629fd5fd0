package doctor

import (
	"os"
	"path/filepath"
	"testing"

	"lcp-configure/probe/probetest"
)

func TestAServerThatEndsDuringTheCheckIsNoLeftover(t *testing.T) {
	t.Parallel()
	for status, want := range map[string]bool{"State:\tS\nPPid:\t0\n": true, "State:\tZ\nPPid:\t0\n": false, "": false} {
		box := probetest.New(t) // its project stands for the process's folder in /proc
		box.Write("cmdline", "lcp\x00serve-all\x00")
		box.Write("status", status)
		if err := os.Symlink("pipe:[0]", filepath.Join(filepath.Dir(box.Write("fd/1", "")), "0")); err != nil {
			t.Fatal(err)
		}
		if got := isLeftover(box.Project); got != want {
			t.Errorf("with status %q: %v", status, got)
		}
	}
}
