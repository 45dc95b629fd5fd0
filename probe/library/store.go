package library

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

const (
	// MaxStoreSize bounds the store, in bytes. The scans that were used longest ago go first.
	MaxStoreSize = 512 << 20
	// ManifestSuffix ends the name of a scan, as lcp writes it.
	ManifestSuffix = ".lcp.json.gz"

	lockPoll = 50 * time.Millisecond
	// maxLockWait keeps a scan that hangs in another process from holding up this one for ever.
	maxLockWait = 2 * time.Minute
	// maxLitterAge is how long a file that is no scan may stay: a lock, or a copy that was interrupted.
	maxLitterAge = 24 * time.Hour
)

// Store keeps scans by key, for all projects. Any number of processes may use it at once.
// If it is deleted or cannot be written, that costs only time.
type Store struct {
	Dir     string
	MaxSize int64
}

// NewStore returns the user's store.
func NewStore(h host.Host) Store {
	return Store{Dir: filepath.Join(h.CacheDir(), "scans"), MaxSize: MaxStoreSize}
}

func (s Store) path(key string) string { return filepath.Join(s.Dir, key+ManifestSuffix) }

// Has reports whether a scan is stored, and counts that as a use.
func (s Store) Has(key string) bool {
	info, err := os.Lstat(s.path(key))
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now())
	return true
}

// Get copies a scan to a file. A link would not do: lcp overwrites its cache in place.
func (s Store) Get(key, to string) bool { return s.Has(key) && copyFile(s.path(key), to) == nil }

// Put stores a copy of a scan.
func (s Store) Put(key, from string) error {
	defer s.prune()
	return copyFile(from, s.path(key))
}

// Lock keeps others from making the same scan meanwhile. If it cannot, the caller scans all the same.
func (s Store) Lock(ctx context.Context, key string) (unlock func()) {
	path := filepath.Join(s.Dir, key+".lock")
	ctx, cancel := context.WithTimeout(ctx, maxLockWait)
	defer cancel()
	for ctx.Err() == nil {
		release, err := safefile.Lock(path, safefile.Exclusive, lockPoll)
		if err == nil {
			return func() {
				_ = os.Remove(path)
				release()
			}
		}
		if !errors.Is(err, safefile.ErrLocked) {
			break
		}
	}
	return func() {}
}

func (s Store) prune() {
	var scans []fs.FileInfo
	for _, name := range listNames(s.Dir) {
		info, err := os.Lstat(filepath.Join(s.Dir, name))
		switch {
		case err != nil:
		case strings.HasSuffix(name, ManifestSuffix):
			scans = append(scans, info)
		case time.Since(info.ModTime()) > maxLitterAge:
			_ = os.Remove(filepath.Join(s.Dir, name))
		}
	}
	slices.SortFunc(scans, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, info := range scans {
		size += info.Size()
		if size > s.MaxSize {
			_ = os.Remove(filepath.Join(s.Dir, info.Name()))
		}
	}
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return replaceFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// replaceFile streams into a temporary file and renames it, so that no reader meets half a scan.
func replaceFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
