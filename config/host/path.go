package host

import (
	"os"
	"path/filepath"
	"slices"
)

// PathDirs lists the folders on PATH, each once. Relative entries are left out:
// they would let the working directory supply a program.
func (h Host) PathDirs() []string {
	var dirs []string
	for _, dir := range filepath.SplitList(h.Getenv("PATH")) {
		if dir = filepath.Clean(dir); filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// LookPath finds the first program of that name on PATH.
func (h Host) LookPath(name string) (path string, found bool) {
	for _, dir := range h.PathDirs() {
		if path, found := h.ProgramIn(dir, name); found {
			return path, true
		}
	}
	return "", false
}

// ProgramIn finds a runnable program of that name in dir.
func (h Host) ProgramIn(dir, name string) (path string, found bool) {
	suffixes := []string{""}
	if h.OS == Windows && filepath.Ext(name) != ".exe" {
		suffixes = []string{".exe", ".cmd", ".bat"}
	}
	for _, suffix := range suffixes {
		path := filepath.Join(dir, name+suffix)
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() && (h.OS == Windows || info.Mode()&0o111 != 0) {
			return path, true
		}
	}
	return "", false
}
