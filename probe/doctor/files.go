package doctor

import (
	"errors"
	"io/fs"
	"os"
)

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
