// Package self finds a stable path of this program, for a client's config.
package self

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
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
// that of "go run" or "uvx", is first copied into the data folder.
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
	defer removeLeftovers(Copy(h))
	if sameBuild(path, running) {
		return path, nil
	}
	program, err := os.ReadFile(running)
	if err != nil {
		return "", err
	}
	if err := replaceProgram(path, program, os.Rename); err != nil {
		return "", fmt.Errorf("keeping a copy of this temporary binary: %w", err)
	}
	return path, nil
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
