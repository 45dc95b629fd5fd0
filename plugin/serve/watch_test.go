package serve

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAWatchSkipsTheCheckOnlyWhileItsFilesAreUnchanged(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "file")
	w, now := watch{paths: []string{path}, maxAge: time.Second}, time.Now()
	for _, step := range []struct {
		why           string
		after         time.Duration
		write, checks bool
	}{
		{why: "at first", checks: true},
		{why: "inside a tick of the file system's clock", after: clockTick / 2, checks: true},
		{why: "once after that tick", after: clockTick, checks: true},
		{why: "unchanged", after: clockTick},
		{why: "after maxAge", after: time.Second, checks: true},
		{why: "unchanged again"},
		{why: "after a change", write: true, checks: true},
	} {
		if step.write {
			if err := os.WriteFile(path, nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		now = now.Add(step.after)
		if w.needsCheck(now) != step.checks {
			t.Errorf("%s: want a check: %v", step.why, step.checks)
		}
	}
}
