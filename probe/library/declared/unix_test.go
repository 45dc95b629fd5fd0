//go:build unix

package declared

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipesDoNotBlock(t *testing.T) {
	h, dir := setUp(t, nil)
	for _, name := range []string{"pyproject.toml", "uv.lock", "requirements.txt", "environment.yml", "requirements"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, len(Read(h, dir).Unreadable), 4)
}
