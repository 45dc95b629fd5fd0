package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// Within reports whether path is dir or lies below it, going by the names alone.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// RepositoryRoot returns the nearest folder, from dir upwards, that holds .git
// (a folder, or a file in a worktree or submodule).
func RepositoryRoot(dir string) (root string, found bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// CanBeProject is false for the folders that a program starts in when there is
// no project: the home folder, a file system's root and Windows's System32.
func (h Host) CanBeProject(dir string) bool {
	if filepath.Dir(dir) == dir || h.OS == Windows && strings.EqualFold(filepath.Base(dir), "System32") {
		return false
	}
	info, err := os.Stat(dir)
	home, homeErr := os.Stat(h.Home())
	return err != nil || homeErr != nil || !os.SameFile(info, home)
}
