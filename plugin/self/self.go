// Package self finds a stable path of this program, for a client's config.
package self

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// Name is the program's name on PATH.
const Name = "lcp-configure"

// Path is the path that Stable would return. It writes nothing, so the file may not exist yet.
func Path(h host.Host) (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	return stablePath(h, running), nil
}

// Stable returns a stable path of this program. A temporary binary, such as
// that of "go run", is first copied into the data folder.
func Stable(h host.Host) (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	return copyIfTemporary(h, running)
}

// Copy is where a temporary binary is kept.
func Copy(h host.Host) string {
	name := Name
	if h.OS == host.Windows {
		name += ".exe"
	}
	return filepath.Join(h.DataDir(), "bin", name)
}

func stablePath(h host.Host, running string) string {
	if isTemporary(h, running) {
		return Copy(h)
	}
	// A package manager's link survives an upgrade, unlike its versioned target.
	for _, dir := range h.PathDirs() {
		if path, found := h.ProgramIn(dir, Name); found && host.SameFile(path, running) && !isTemporary(h, path) {
			return path
		}
	}
	return running
}

func copyIfTemporary(h host.Host, running string) (string, error) {
	path := stablePath(h, running)
	if sameBuild(path, running) {
		return path, nil
	}
	program, err := os.ReadFile(running)
	if err != nil {
		return "", err
	}
	if err := safefile.WriteAtomic(path, program, 0o755); err != nil {
		return "", fmt.Errorf("keeping a copy of this temporary binary: %w", err)
	}
	return path, nil
}

// isTemporary is true in Go's build folders and in the system's temporary ones.
// Where the data folder is in one of the latter too, a copy would last no longer.
func isTemporary(h host.Host, path string) bool {
	isBuildDir := func(name string) bool { return strings.TrimRight(name, "0123456789") == "go-build" }
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), isBuildDir) {
		return true
	}
	// "go run" keeps what it links in the build cache, wherever that is, as XX/HASH-d/NAME.
	if hash, cached := strings.CutSuffix(filepath.Base(filepath.Dir(path)), "-d"); cached && len(hash) == 64 {
		return true
	}
	tempDirs := []string{"/tmp", "/private/tmp", "/var/tmp", h.DirFrom("TMPDIR", "/tmp"), h.DirFrom("TEMP", "/tmp")}
	inTempDir := func(path string) bool {
		return slices.ContainsFunc(tempDirs, func(dir string) bool { return host.Within(dir, path) })
	}
	return inTempDir(path) && !inTempDir(h.DataDir())
}

// Is reports whether path is the running binary, or an identical copy of it.
func Is(path string) bool {
	running, _ := os.Executable()
	return sameBuild(path, running)
}

// Starts reports whether a client's command line runs "serve" of any lcp-configure.
func Starts(h host.Host, command string, args []string) bool {
	name := strings.TrimSuffix(command[strings.LastIndexAny(command, `/\`)+1:], ".exe")
	if len(args) == 0 || args[0] != "serve" {
		return false
	}
	own, err := Path(h)
	return name == Name || err == nil && command == own
}

func sameBuild(a, b string) bool {
	if host.SameFile(a, b) {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	dataA, errA := safefile.Read(a, infoA.Size())
	dataB, errB := safefile.Read(b, infoB.Size())
	return errA == nil && errB == nil && bytes.Equal(dataA, dataB)
}
