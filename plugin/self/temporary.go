package self

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// isTemporary reports whether the program at path may be deleted without the user uninstalling it.
func isTemporary(h host.Host, path string) bool {
	// Where the data folder is in a temporary folder too, a copy would last no longer.
	return inGoBuild(path) || inCache(h, path) || inTempDir(h, path) && !inTempDir(h, h.DataDir())
}

func inGoBuild(path string) bool {
	isBuildDir := func(name string) bool { return strings.TrimRight(name, "0123456789") == "go-build" }
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), isBuildDir) {
		return true
	}
	// "go run" keeps what it links in the build cache, wherever that is, as XX/HASH-d/NAME.
	hash, cached := strings.CutSuffix(filepath.Base(filepath.Dir(path)), "-d")
	return cached && len(hash) == 64
}

// inCache is true in the environments of "uvx" and "pipx run", whose caches are tagged wherever they are.
// The search starts above the program's environment, because uv also tags those that it installs for good.
func inCache(h host.Host, path string) bool {
	environment := filepath.Dir(filepath.Dir(path))
	for dir := filepath.Dir(environment); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if host.Exists(filepath.Join(dir, "CACHEDIR.TAG")) {
			return !host.Within(dir, h.DataDir())
		}
	}
	return false
}

func inTempDir(h host.Host, path string) bool {
	tempDirs := []string{"/tmp", "/private/tmp", "/var/tmp", h.DirFrom("TMPDIR", "/tmp"), h.DirFrom("TEMP", "/tmp")}
	// macOS's TMPDIR is behind a link, which a program's own path may have resolved.
	return slices.ContainsFunc(tempDirs, func(dir string) bool { return host.Within(dir, path) || host.Within(host.RealPath(dir), path) })
}

// WithoutRunnerPath takes out the folder that "uvx" puts first on PATH for this one run. Its
// Python is none of the user's, and a client will not find this program there.
func WithoutRunnerPath(h host.Host) host.Host {
	running, err := os.Executable()
	if err != nil {
		return h
	}
	return withoutRunnerPath(h, running)
}

func withoutRunnerPath(h host.Host, running string) host.Host {
	first, rest, _ := strings.Cut(h.Getenv("PATH"), string(filepath.ListSeparator))
	dir := filepath.Dir(running)
	if host.SameFile(first, dir) && host.Exists(filepath.Join(dir, "..", "pyvenv.cfg")) && isTemporary(h, running) {
		return h.With("PATH", rest)
	}
	return h
}
