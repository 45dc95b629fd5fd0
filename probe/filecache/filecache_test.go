//go:build unix

package filecache

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"lcp-configure/config/host"
)

func TestIrregularFilesAreReplaced(t *testing.T) {
	t.Parallel()
	outside := filepath.Join(t.TempDir(), "outside")
	for kind, create := range map[string]func(path string) error{
		"pipe":          func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"device":        func(path string) error { return os.Symlink(os.DevNull, path) },
		"folder":        func(path string) error { return os.MkdirAll(path+"/inner", 0o700) },
		"dangling link": func(path string) error { return os.Symlink(outside, path) },
	} {
		slot := At[string](host.New(host.Linux, []string{"HOME=" + t.TempDir()}), "kind")
		slot.Store("first", time.Now())
		for _, path := range []string{slot.path, filepath.Dir(slot.path)} {
			_ = os.RemoveAll(path)
			if err := create(path); err != nil {
				t.Fatal(err)
			}
			_, foundBefore := slot.Load()
			slot.Store("second", time.Now())
			if value, _ := slot.Load(); foundBefore || value != "second" || host.Exists(outside) {
				t.Errorf("with a %s at %s: found %v, then %q", kind, path, foundBefore, value)
			}
		}
	}
}
