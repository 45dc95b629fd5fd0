//go:build unix

package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"lcp-configure/probe/probetest"
)

// Each entry of a used cache and data folder is replaced in turn. A command that hangs fails at the sandbox's deadline.
func TestIrregularFilesInOurFoldersHangNoCommand(t *testing.T) {
	t.Parallel()
	for kind, create := range map[string]func(path string) error{
		"pipe":          func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"device":        func(path string) error { return os.Symlink("/dev/zero", path) },
		"folder":        func(path string) error { return os.Mkdir(path, 0o700) },
		"dangling link": func(path string) error { return os.Symlink(path+"-gone/x", path) },
	} {
		t.Run(kind, func(t *testing.T) {
			box, _ := clientCase(t)
			use := func() {
				client := box.Connect(box.Command("serve"))
				if version := client.Resolve("demo").Get("version").Str; version != "1.4" || client.Close() != 0 {
					t.Errorf("serve gave version %q:\n%s", version, client.Stderr())
				}
				box.Run("connect", "gemini")
				box.Run("undo")
			}
			exits(t, box, 0, "connect", "vscode")
			use()
			for _, path := range ownEntries(box) {
				saved := filepath.Join(box.Root, "saved")
				if os.Rename(path, saved) != nil { // pruned meanwhile
					continue
				}
				t.Log(path)
				noError(t, create(path))
				use()
				noError(t, os.RemoveAll(path))
				noError(t, os.MkdirAll(filepath.Dir(path), 0o700))
				noError(t, os.Rename(saved, path))
			}
		})
	}
}

func ownEntries(box *probetest.Sandbox) (paths []string) {
	for _, root := range []string{box.Host().CacheDir(), box.Host().DataDir()} {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			paths = append(paths, path)
			return nil
		})
	}
	return paths
}
