package plugin

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

const maxFile = 1 << 20

// Folder is where the bundle is written out, for Claude Code to read in place.
func Folder(h host.Host) string { return filepath.Join(h.DataDir(), "marketplace") }

// InstalledBinary is the binary that the bundle in Folder runs; empty if there is none.
func InstalledBinary(h host.Host) string {
	record, _ := safefile.Read(filepath.Join(Folder(h), BinaryRecord), maxFile)
	return strings.TrimSuffix(string(record), "\n")
}

// WrittenIn reports whether dir holds this bundle and no other.
func (b Bundle) WrittenIn(dir string) bool { return maps.Equal(readTree(dir), b.Files) }

// Write makes dir hold this bundle. It goes file by file, so that a session
// which is running from there never finds one missing.
func (b Bundle) Write(dir string) error {
	old := readTree(dir)
	for name, content := range b.Files {
		mode := fs.FileMode(0o644)
		if name == ShimFile { // embedding loses run bits
			mode = 0o755
		}
		if old[name] != content {
			if err := safefile.WriteAtomic(filepath.Join(dir, name), []byte(content), mode); err != nil {
				return err
			}
		}
		delete(old, name)
	}
	for name := range old {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func readTree(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, err := safefile.Read(filepath.Join(dir, name), maxFile); err == nil && filepath.Base(name) != ".DS_Store" {
			files[name] = string(content)
		}
		return nil
	})
	return files
}
