package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"lcp-configure/config/host"
)

// moduleIn is the file that "import name" would run in a folder; empty if there is none.
func moduleIn(dir, name string) string {
	for _, file := range []string{filepath.Join(name, "__init__.py"), name + ".py", name + ".pyc"} {
		if path := filepath.Join(dir, file); name != "" && filepath.IsLocal(file) && host.Exists(path) {
			return path
		}
	}
	return ""
}

func isForbidden(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// emptyDir is a working directory for code that may write, or import, where it runs.
func emptyDir() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", programName+"-")
	return dir, func() { _ = os.RemoveAll(dir) }, err
}
