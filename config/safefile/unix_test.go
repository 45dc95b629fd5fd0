//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if got := info.Mode(); got != want && got.Type()&want != fs.ModeSymlink {
		t.Errorf("%s has mode %v, want %v", filepath.Base(path), got, want)
	}
}

func TestReadRefusesWithoutBlocking(t *testing.T) {
	t.Parallel()
	_, project, path := scratch(t)
	pipe := filepath.Join(project, "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	for path, want := range map[string]error{pipe: ErrNotRegular, project: ErrNotRegular, os.DevNull: ErrNotRegular, path: ErrTooLarge} {
		_, err := Read(path, 2)
		wantError(t, err, want)
	}
	wantError(t, WriteAtomic(pipe, nil, 0o600), ErrNotRegular)
}

func TestUndoFindsAPathThatIsNotUTF8(t *testing.T) {
	t.Parallel()
	store, project, _ := scratch(t)
	dir := filepath.Join(project, "caf\xe9")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	path := filepath.Join(dir, "config.json")
	must(t, store.Apply(project, Change{Path: path, After: []byte("new")}))
	_, err := store.Undo(project, nil)
	must(t, err)
	wantContent(t, path, absent)
}

func TestRenameKeepsLinkAndMode(t *testing.T) {
	t.Parallel()
	store, project, target := scratch(t)
	from, to := filepath.Join(project, "from"), filepath.Join(project, "to")
	must(t, os.Chmod(target, 0o660))
	must(t, os.Symlink("config.json", from))

	must(t, store.Apply(project, Rename(from, to, []byte("old"), []byte("new"))...))
	wantContent(t, from, absent)
	wantContent(t, target, "new")
	wantMode(t, to, fs.ModeSymlink)
	wantMode(t, target, 0o660)
	step, err := store.Last(project)
	must(t, err)
	wantMode(t, step.Backup, 0o600)
	wantMode(t, filepath.Dir(step.Backup), fs.ModeDir|0o700)

	must(t, undo(store, project))
	wantContent(t, to, absent)
	wantContent(t, target, "old")
	wantMode(t, from, fs.ModeSymlink)
}

func TestUndoRestoresWhatKindOfFileItWas(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	link, dangling := filepath.Join(project, "link"), filepath.Join(project, "dangling")
	must(t, os.Symlink(path, link))
	must(t, os.Symlink("target", dangling))
	for _, c := range []Change{change(link, "old", absent), change(path, "old", absent), change(dangling, absent, "new")} {
		must(t, store.Apply(project, c))
		must(t, undo(store, project))
	}
	wantMode(t, link, fs.ModeSymlink)
	wantMode(t, dangling, fs.ModeSymlink)
	wantMode(t, path, 0o600)
	wantContent(t, dangling, absent)
}

func TestAWriteThatCannotBeFlushedLeavesTheOldFile(t *testing.T) {
	t.Parallel()
	_, project, path := scratch(t)
	fullDisk := writer{flush: func(*os.File) error { return syscall.ENOSPC }}
	wantError(t, fullDisk.write(path, []byte("new"), 0o644), syscall.ENOSPC)
	wantContent(t, path, "old")
	if entries, _ := os.ReadDir(project); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}
