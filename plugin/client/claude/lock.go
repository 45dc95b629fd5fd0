package claude

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"lcp-configure/config/host"
)

const (
	lockTimeout = 5 * time.Minute // one install runs claude several times
	lockRetry   = 50 * time.Millisecond
)

// Lock keeps other installs and uninstalls from running until unlock is called. A plan
// made before the lock was taken may be stale. onWait is called once if another process has the lock.
func Lock(ctx context.Context, h host.Host, onWait func()) (unlock func(), err error) {
	if err := os.MkdirAll(h.DataDir(), 0o700); err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, opening a named pipe in the file's place would block.
	lock := flock.New(filepath.Join(h.DataDir(), "plugin.lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR|syscall.O_NONBLOCK))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		onWait()
		ctx, cancel := context.WithTimeout(ctx, lockTimeout)
		defer cancel()
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was changed: cannot take the lock %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Close() }, nil
}
