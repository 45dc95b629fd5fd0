package serve

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAWatchSparesTheLookOnlyWhileItsFilesAreAtRest(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "file")
	w, now := watch{paths: []string{path}, trust: time.Second}, time.Now()
	for _, step := range []struct {
		why          string
		after        time.Duration
		write, looks bool
	}{
		{why: "at first", looks: true},
		{why: "inside a tick of the file system's clock", after: clockTick / 2, looks: true},
		{why: "once after that tick", after: clockTick, looks: true},
		{why: "at rest", after: clockTick},
		{why: "when the trust has run out", after: time.Second, looks: true},
		{why: "at rest again"},
		{why: "after a change", write: true, looks: true},
	} {
		if step.write {
			if err := os.WriteFile(path, nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if now = now.Add(step.after); w.needsLook(now) != step.looks {
			t.Errorf("%s: want a look: %v", step.why, step.looks)
		}
	}
}
