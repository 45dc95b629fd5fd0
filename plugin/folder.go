package plugin

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

const maxFileSize = 1 << 20

// Folder is where the bundle is written, for Claude Code to install from.
func Folder(h host.Host) string { return filepath.Join(h.DataDir(), "marketplace") }

// InstalledBinary is the binary that the bundle in Folder runs; empty if there is none.
func InstalledBinary(h host.Host) string {
	record, _ := safefile.Read(filepath.Join(Folder(h), BinaryRecord), maxFileSize)
	return strings.TrimSuffix(string(record), "\n")
}

// WrittenIn reports whether dir contains this bundle and nothing else.
func (b Bundle) WrittenIn(dir string) bool {
	files, unusable := readTree(dir)
	return len(unusable) == 0 && maps.Equal(files, b.Files)
}

// Write replaces the contents of dir with this bundle. It goes file by file, so that
// a session running from there never finds one missing. Callers must not overlap.
func (b Bundle) Write(dir string) error {
	old, unusable := readTree(dir)
	for _, name := range unusable {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for name := range old {
		if _, wanted := b.Files[name]; wanted {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for name, content := range b.Files {
		if old[name] == content {
			continue
		}
		mode := fs.FileMode(0o644)
		if name == ShimFile { // embedding loses the executable bit
			mode = 0o755
		}
		if err := safefile.WriteAtomic(filepath.Join(dir, name), []byte(content), mode); err != nil {
			return err
		}
	}
	return nil
}

// readTree reads the files under dir. Links, pipes, unreadable files and a shim that is not executable are unusable.
func readTree(dir string) (files map[string]string, unusable []string) {
	files = map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == ".DS_Store" {
			return nil
		}
		content, err := safefile.Read(filepath.Join(dir, name), maxFileSize)
		if err != nil || !entry.Type().IsRegular() || name == ShimFile && !executable(entry) {
			unusable = append(unusable, name)
		} else {
			files[name] = string(content)
		}
		return nil
	})
	return files, unusable
}

func executable(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && (info.Mode()&0o100 != 0 || host.OS(runtime.GOOS) == host.Windows)
}
