package trust

import (
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/probe/probetest"
)

func TestAnApprovalCountsUnderEverySpellingOfTheProject(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	box.Write("tools/run", "first")
	other := strings.ToLower(box.Project)
	if hosttest.OS != host.Windows {
		other = filepath.Join(box.Root, "link")
		hosttest.Symlink(t, box.Project, other)
	}
	pendingIn := func(dir string) *Pending {
		return NewGate(box.Host(), dir).Program(t.Context(), Subject{Path: filepath.Join(dir, "tools", "run")})
	}
	request := pendingIn(other)
	if request == nil {
		t.Fatal("the program does not wait to begin with")
	}
	if err := NewGate(box.Host(), other).Approve(*request); err != nil {
		t.Fatal(err)
	}
	if pendingIn(other) != nil || pendingIn(box.Project) != nil {
		t.Error("it still waits")
	}
	box.Write("tools/run", "second")
	if pendingIn(other) == nil || pendingIn(box.Project) == nil {
		t.Error("the approval outlived a change")
	}
}
