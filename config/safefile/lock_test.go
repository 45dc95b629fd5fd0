//go:build unix

package safefile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestLockReplacesAPipeAndExcludesOthers(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "lock")
	must(t, syscall.Mkfifo(path, 0o600))
	first, err := Lock(path, Shared, 0)
	must(t, err)
	second, err := Lock(path, Shared, 0)
	must(t, err)
	first()
	_, err = Lock(path, Exclusive, 2*lockRetry)
	wantError(t, err, ErrLocked)
	second()
	unlock, err := Lock(path, Exclusive, 0)
	must(t, err)
	unlock()

	must(t, os.MkdirAll(path+"-folder/inner", 0o700))
	_, err = Lock(path+"-folder", Exclusive, 0)
	wantError(t, err, ErrNotRegular)
}
