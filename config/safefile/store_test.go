package safefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"lcp-configure/config/host"
)

const absent = "(absent)"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scratch returns a store, a project and a file in it that holds "old".
func scratch(t *testing.T) (store Store, project, path string) {
	t.Helper()
	project = t.TempDir()
	path = filepath.Join(project, "config.json")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	return NewStore(host.New(host.Linux, []string{"HOME=" + t.TempDir()})), project, path
}

func change(path, before, after string) Change {
	c := Change{Path: path}
	if before != absent {
		c.Before = []byte(before)
	}
	if after != absent {
		c.After = []byte(after)
	}
	return c
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if Absent(err) {
		data = []byte(absent)
	}
	if string(data) != want {
		t.Errorf("%s holds %q (%v), want %q", filepath.Base(path), data, err, want)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func undo(store Store, project string) error {
	_, err := store.Undo(project, nil)
	return err
}

func TestRepeatedUndoRestoresEachState(t *testing.T) {
	t.Parallel()
	store, project, _ := scratch(t)
	path := filepath.Join(project, "new", "folder", "file")
	states := []string{absent, "", "\xff\x00", absent, "last"}
	for i := range states[1:] {
		must(t, store.Apply(project, change(path, states[i], states[i+1])))
	}
	must(t, store.Apply(project, change(path, "last", "last")))
	wantError(t, undo(store, t.TempDir()), ErrNothingToUndo)
	for i := len(states) - 2; i >= 0; i-- {
		must(t, undo(store, project))
		wantContent(t, path, states[i])
	}
	wantError(t, undo(store, project), ErrNothingToUndo)
	wantContent(t, filepath.Join(project, "new"), absent)
}

func TestAnotherWritersBytesAreNeverOverwritten(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	other := filepath.Join(project, "other")
	for _, stale := range []Change{change(path, "odd", "new"), change(path, "o", "n"), change(path, absent, "new"), change(path, "odd", "old")} {
		wantError(t, store.Apply(project, change(other, absent, "x"), stale), ErrChanged)
	}
	wantContent(t, other, absent)

	must(t, store.Apply(project, change(other, absent, "x"), change(path, "old", "new")))
	must(t, os.WriteFile(other, []byte("edited"), 0o600))
	wantError(t, undo(store, project), ErrChanged)
	wantContent(t, path, "new")
	wantError(t, store.Apply(project, Rename(path, other, []byte("new"), []byte("new"))...), ErrChanged)
	wantContent(t, other, "edited")
}

func TestReadOnlyFilesAreRefused(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	must(t, os.Chmod(path, 0o400))
	wantError(t, store.Apply(project, change(path, "old", "new")), ErrReadOnly)
	wantContent(t, path, "old")
}

func TestAFailedWriteRollsBackTheOthers(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	if store.Apply(project, change(path, "old", "new"), change(filepath.Join(path, "below a file"), absent, "x")) == nil {
		t.Error("a file was created below a file")
	}
	wantContent(t, path, "old")
	wantError(t, undo(store, project), ErrNothingToUndo)
}

func TestNoBackupNoWrite(t *testing.T) {
	t.Parallel()
	_, project, path := scratch(t)
	if (Store{dir: filepath.Join(path, "data")}).Apply(project, change(path, "old", "new")) == nil {
		t.Error("wrote with no backup")
	}
	wantContent(t, path, "old")
}

// killedStep runs a step as a writer that is killed after work, leaving its record pending.
func killedStep(store Store, project string, changes []Change, work func()) {
	defer func() { _ = recover() }()
	_ = store.history(project).add(&record{Moves: movesOf(changes)}, func() error {
		work()
		panic("killed")
	})
}

func TestUndoAfterAKill(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	renamed := filepath.Join(project, "renamed.json")
	must(t, store.Apply(project, change(path, "old", "new")))
	changes := Rename(path, renamed, []byte("new"), []byte("newer"))

	killedStep(store, project, changes, func() { must(t, os.Rename(path, renamed)) })
	must(t, undo(store, project))
	wantContent(t, renamed, absent)
	wantContent(t, path, "new")

	leftover := filepath.Join(project, tempName(path))
	killedStep(store, project, changes, func() { must(t, os.WriteFile(leftover, nil, 0o600)) })
	must(t, undo(store, project))
	wantContent(t, path, "old")
	wantContent(t, leftover, absent)
}

func TestEveryRacingWriterThatSucceedsIsInTheFile(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	const writers = 8
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			err := ErrChanged
			for errors.Is(err, ErrChanged) {
				before, _ := Read(path, 1000)
				err = store.Apply(fmt.Sprint(project, i), change(path, string(before), fmt.Sprintf("%s<%d>", before, i)))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if data, _ := os.ReadFile(path); strings.Count(string(data), "<") != writers {
		t.Errorf("%d writers left %q", writers, data)
	}
}

func TestActionsShareTheHistory(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	failure := errors.New("no")
	must(t, store.Apply(project, change(path, "old", "new")))
	must(t, store.Record(project, "client", []int{1}, func() error { return nil }))
	wantError(t, store.Record(project, "failed", nil, func() error { return failure }), failure)

	_, err := store.Undo(project, func(Action) error { return failure })
	wantError(t, err, failure)
	var got Action
	_, err = store.Undo(project, func(a Action) error { got = a; return nil })
	if err != nil || got.Kind != "client" || string(got.Payload) != "[1]" {
		t.Errorf("reverted %+v, %v", got, err)
	}
	if step, err := store.Last(project); err != nil || string(step.Changes[0].Before) != "old" {
		t.Errorf("the next step is %+v, %v", step, err)
	}
}

func TestHistoryIsBoundedAndVersioned(t *testing.T) {
	t.Parallel()
	store, project, _ := scratch(t)
	for i := range MaxSteps + 2 {
		must(t, store.Record(project, "count", i, func() error { return nil }))
	}
	step, err := store.Last(project)
	must(t, err)
	if names, _ := store.history(project).names(); len(names) != MaxSteps || string(step.Action.Payload) != fmt.Sprint(MaxSteps+1) {
		t.Errorf("kept %d steps, the last being %s", len(names), step.Action.Payload)
	}
	must(t, os.WriteFile(step.Backup, []byte(`{"version": 2}`), 0o600))
	if err := undo(store, project); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("undoing a newer format: %v", err)
	}
}
