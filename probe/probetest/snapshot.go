package probetest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Snapshot pictures a tree as one line for each entry: its name, its mode, and
// its content's hash or its link's target. Compare two with == or cmp.Diff.
func Snapshot(t T, dir string) string {
	t.Helper()
	var picture strings.Builder
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, err := fingerprint(path, info.Mode())
		fmt.Fprintf(&picture, ".%s %v %s\n", strings.TrimPrefix(path, dir), info.Mode(), content)
		return err
	}))
	return picture.String()
}

func fingerprint(path string, mode fs.FileMode) (string, error) {
	switch {
	case mode.IsRegular():
		data, err := os.ReadFile(path)
		return fmt.Sprintf("%.8x", sha256.Sum256(data)), err
	case mode&fs.ModeSymlink != 0:
		return os.Readlink(path)
	default:
		return "", nil
	}
}
