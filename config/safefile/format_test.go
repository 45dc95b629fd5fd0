package safefile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
)

// Users keep these files, so their place and shape are fixed.
func TestABackupInFormat1StillUndoes(t *testing.T) {
	t.Parallel()
	h, project := host.New(host.Linux, []string{"HOME=" + t.TempDir()}), host.RealPath(t.TempDir())
	from, to := filepath.Join(project, "from"), filepath.Join(project, "to")
	must(t, os.WriteFile(to, []byte("new"), 0o600))
	folder := fmt.Sprintf("%x", sha256.Sum256([]byte(project)))[:16]
	must(t, WriteAtomic(filepath.Join(h.DataDir(), "history", folder, "000000001.json"), fmt.Appendf(nil,
		`{"version":1,"project":%q,"time":"2027-01-03T16:00:00Z","files":[{"from":%q,"to":%q,"before":"b2xk","after":"bmV3","mode":384}]}`,
		project, from, to), 0o600))

	_, err := NewStore(h).Undo(project, nil)
	must(t, err)
	if got, err := os.ReadFile(from); string(got) != "old" || host.Exists(to) {
		t.Errorf("restored %q (%v); the new name is still there: %v", got, err, host.Exists(to))
	}
}

func TestStepsKeptUnderAnotherSpellingAreUndoneInOrder(t *testing.T) {
	t.Parallel()
	store, _, path := scratch(t)
	link := filepath.Join(t.TempDir(), "link")
	hosttest.Symlink(t, t.TempDir(), link)
	project := filepath.Join(link, "gone") // RealPath leaves it as it is spelt
	must(t, store.Apply(project, change(path, "old", "first")))
	must(t, os.Rename(store.history(project).dir, store.historyAt(project).dir))
	must(t, store.Apply(project, change(path, "first", "second")))
	for _, want := range []string{"first", "old"} {
		_, err := store.Undo(project, nil)
		must(t, err)
		wantContent(t, path, want)
	}
}
