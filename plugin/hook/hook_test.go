package hook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lcp-configure/probe/probetest"
)

// working is a project in which lcp can start, and that has demo.
func working(t *testing.T) (*probetest.Sandbox, *probetest.Venv) {
	t.Helper()
	box := probetest.Portable(t)
	box.GlobalLCP(probetest.LCP{})
	venv := box.Venv(".venv")
	venv.Install("demo", "1.0")
	return box, venv
}

func denied(box *probetest.Sandbox, session, tool, path string) bool {
	return call(box, session, tool, probetest.Object{"file_path": path, "content": "import demo"}) != ""
}

// call returns the reason for which a tool call is denied; empty if it is not.
func call(box *probetest.Sandbox, session, tool string, input probetest.Object) string {
	event, _ := json.Marshal(probetest.Object{"session_id": session, "tool_name": tool, "tool_input": input})
	if reply := PreToolUse(box.Host(), box.Project, strings.NewReader(string(event))); reply != nil {
		return reply.Denial.Reason
	}
	return ""
}

func TestFirstPythonWriteIsDeniedUnlessALookupCameFirst(t *testing.T) {
	t.Parallel()
	box, _ := working(t)
	for _, c := range []struct {
		tool, path         string
		denied, thenDenied bool
	}{
		{"Write", "/p/a.py", true, false},
		{"Edit", `C:\p\A.PY`, true, false},
		{"MultiEdit", "a.pyi", true, false},
		{"Write", "a.py.md", false, true},
		{"Read", "a.py", false, true},
		{"mcp__plugin_lcp_lcp__resolve_library", "", false, false},
		{"mcp__lcp__search", "", false, false},
		{"mcp__plugin_lcp_lcp__diagnose_startup", "", false, true},
		{"mcp__other__search", "", false, true},
	} {
		session := c.tool + c.path
		if first, then := denied(box, session, c.tool, c.path), denied(box, session, "Write", "b.py"); first != c.denied || then != c.thenDenied {
			t.Errorf("%+v: denied %v, then %v", c, first, then)
		}
	}
}

func TestOnlyOneOfParallelWritesIsDenied(t *testing.T) {
	t.Parallel()
	box, _ := working(t)
	var count atomic.Int32
	var writes sync.WaitGroup
	for range 16 {
		writes.Go(func() {
			if denied(box, "s", "Write", "a.py") {
				count.Add(1)
			}
		})
	}
	writes.Wait()
	if count.Load() != 1 {
		t.Errorf("%d were denied", count.Load())
	}
}

func TestAnySessionIDIsOneMarker(t *testing.T) {
	t.Parallel()
	box, _ := working(t)
	ids := []string{"../../up", "/", ".", "a\x00b", strings.Repeat("x", 5000), "s", "S"}
	for _, id := range ids {
		if !denied(box, id, "Write", "a.py") || denied(box, id, "Write", "a.py") {
			t.Errorf("%.20q was not denied exactly once", id)
		}
	}
	if markers, _ := os.ReadDir(markerDir(box.Host())); len(markers) != len(ids) {
		t.Errorf("%d markers", len(markers))
	}
}

func TestNothingIsDeniedWithoutAMarker(t *testing.T) {
	t.Parallel()
	box, _ := working(t)
	if denied(box, "", "Write", "a.py") {
		t.Error("denied without a session")
	}
	box.Write(box.Host().CacheDir(), "a file in the folder's place")
	if denied(box, "s", "Write", "a.py") {
		t.Error("denied without a marker")
	}
}

func TestOldMarkersArePruned(t *testing.T) {
	t.Parallel()
	box, _ := working(t)
	denied(box, "old", "Write", "a.py")
	markers, _ := filepath.Glob(filepath.Join(markerDir(box.Host()), "*"))
	if err := os.Chtimes(markers[0], time.Time{}, time.Now().Add(-markerTTL-time.Hour)); err != nil {
		t.Fatal(err)
	}
	denied(box, "new", "Write", "a.py")
	SessionStart(box.Host(), box.Project)
	if !denied(box, "old", "Write", "a.py") || denied(box, "new", "Write", "a.py") {
		t.Error("the old marker stayed, or the new one went")
	}
}

func TestGuardReturnsNilOnPanicOrTimeout(t *testing.T) {
	t.Parallel()
	if Guard(time.Hour, func() *Reply { panic("oops") }) != nil {
		t.Error("a panic gave a reply")
	}
	if Guard(time.Millisecond, func() *Reply { <-t.Context().Done(); return deny("late") }) != nil {
		t.Error("a hang gave a reply")
	}
}
