//go:build race && unix

package probetest

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestARaceInASpawnedBinaryFailsItsTest(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "a folder", "racy")
	check(t, build("./probe/probetest/testdata/racy", binary))
	run := func(args ...string) (err error) {
		defer func() { // Standalone does not catch a failure in a clean-up
			if failure := recover(); failure != nil {
				err = failure.(stopped)
			}
		}()
		return Standalone(func(t T) {
			box := New(t)
			box.Finish(box.Program(watchForRaces(t, binary), args...))
		})
	}
	if err := run("race"); err == nil || !strings.Contains(err.Error(), "DATA RACE") {
		t.Errorf("a run with a race ended with %v", err)
	}
	if err := run(); err != nil {
		t.Errorf("a run without a race ended with %v", err)
	}
}
