package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// LockMode says whether others may hold a lock at the same time.
type LockMode int

// The lock modes.
const (
	Exclusive LockMode = iota
	Shared
)

const lockRetry = 10 * time.Millisecond

// ErrLocked means that another process held the lock for the whole timeout.
var ErrLocked = errors.New("another lcp-configure holds it")

// Lock locks the file at path, creating it and its folders. It waits no longer
// than timeout; with 0 it tries once. A pipe, device, link or empty folder in
// the file's place is replaced. The holder of an exclusive lock may delete the file.
func Lock(path string, mode LockMode, timeout time.Duration) (unlock func(), err error) {
	deadline := time.Now().Add(timeout)
	for {
		unlock, err = tryLock(path, mode)
		if !errors.Is(err, ErrLocked) || time.Now().After(deadline) {
			return unlock, err
		}
		time.Sleep(lockRetry)
	}
}

func tryLock(path string, mode LockMode) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() && os.Remove(path) != nil {
		return nil, &fs.PathError{Op: "lock", Path: path, Err: ErrNotRegular}
	}
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK))
	try := lock.TryLock
	if mode == Shared {
		try = lock.TryRLock
	}
	locked, err := try()
	if err != nil {
		return nil, err
	}
	// A lock on a file that its last holder deleted excludes nobody.
	held, _ := lock.Stat()
	current, _ := os.Stat(path)
	if !locked || !os.SameFile(held, current) {
		_ = lock.Close()
		return nil, &fs.PathError{Op: "lock", Path: path, Err: ErrLocked}
	}
	return func() { _ = lock.Close() }, nil
}
