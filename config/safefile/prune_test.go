package safefile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"lcp-configure/config/host"
)

func addStep(t *testing.T, store Store, project string) {
	t.Helper()
	must(t, store.Record(project, "step", nil, func() error { return nil }))
}

func TestHistoryOfAMissingProjectIsPrunedOnlyAfterALongTime(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		missing                           time.Duration
		unmounted, keep, returned, pruned bool
	}{
		"recently deleted":  {missing: 89 * day},
		"long deleted":      {missing: 91 * day, pruned: true},
		"unmounted":         {missing: 364 * day, unmounted: true},
		"never mounted":     {missing: 366 * day, unmounted: true, pruned: true},
		"a displaced entry": {missing: 999 * day, keep: true},
		"back again":        {missing: 999 * day, returned: true},
	} {
		t.Run(name, func(t *testing.T) {
			store, other, _ := scratch(t)
			project := filepath.Join(host.RealPath(other), "gone")
			if c.unmounted {
				project = filepath.Join(host.RealPath(t.TempDir()), "gone")
			}
			addStep(t, store.WithLabel(Label{Keep: c.keep}), project)
			dir := store.history(project).dir
			must(t, os.Chtimes(filepath.Join(dir, missingMarker), time.Time{}, time.Now().Add(-c.missing)))
			if c.returned {
				must(t, os.Mkdir(project, 0o700))
			}
			addStep(t, store, other)
			if _, err := store.Last(project); (err != nil) != c.pruned || host.Exists(dir) == c.pruned {
				t.Errorf("the last step: %v; the folder exists: %v", err, host.Exists(dir))
			}
		})
	}
}

func TestAWriteRemovesTheTempFilesOfKilledWriters(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	other := filepath.Join(t.TempDir(), "other.json")
	leftover, usersFile := filepath.Join(filepath.Dir(other), tempName(other)), filepath.Join(project, "notes.lcp-tmp-0123456789")
	must(t, os.WriteFile(usersFile, []byte("mine"), 0o600))
	killedStep(store, project, []Change{change(other, absent, "x")}, func() { must(t, os.WriteFile(leftover, nil, 0o600)) })
	must(t, store.Apply(project, change(path, "old", "new")))
	wantContent(t, leftover, absent)
	wantContent(t, usersFile, "mine")
}
