package safefile

import (
	"errors"
	"os"
	"testing"
)

func TestDelegatedEditIsUndoneOrPutBack(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	edit := func(failure error) func() error {
		return func() error { return errors.Join(os.WriteFile(path, []byte("new"), 0o600), failure) }
	}
	if err := store.Delegate(project, path, []byte("stale"), edit(nil)); !errors.Is(err, ErrChanged) {
		t.Errorf("a changed file gave %v", err)
	}
	if err := store.Delegate(project, path, []byte("old"), edit(os.ErrClosed)); !errors.Is(err, os.ErrClosed) || len(store.Steps()) > 0 {
		t.Errorf("a failed edit gave %v, or left a step", err)
	}
	wantContent(t, path, "old")

	must(t, store.Delegate(project, path, []byte("old"), edit(nil)))
	wantContent(t, path, "new")
	_, err := store.Undo(project, nil)
	must(t, err)
	wantContent(t, path, "old")
}

func TestStepsSpanProjectsNewestFirst(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	must(t, store.Apply(project, change(path, "old", "1"), change(path+".other", absent, "x")))
	must(t, store.Apply(t.TempDir(), change(path, "1", "2")))
	must(t, store.Apply(project, change(path, "2", "3")))
	var got []byte
	for _, step := range store.Steps() {
		got = append(got, step.Changes[0].After...)
	}
	if string(got) != "321" {
		t.Errorf("got %q", got)
	}
}
