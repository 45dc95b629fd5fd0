package probetest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const mainPackage = "./cmd/lcp-configure"

// binaryVariable names a finished build, for tests that run where there is no Go, as under Wine.
const binaryVariable = "PROBETEST_BINARY"

// repository is found at start-up, before a test can change directory.
var repository = findModule()

func findModule() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Repository is the root of this source tree.
func Repository() string { return repository }

// Binary returns lcp-configure, built from the present sources. Test runs share
// the build, which is kept under bin/test. If the tests have the race detector, so
// has the binary, and a race in it fails t.
func Binary(t T) string {
	t.Helper()
	path, err := builtBinary()
	check(t, err)
	if raceEnabled() {
		return watchForRaces(t, path)
	}
	return path
}

var builtBinary = sync.OnceValues(func() (string, error) {
	if built := os.Getenv(binaryVariable); built != "" {
		return built, nil
	}
	key, err := hashSources()
	if err != nil {
		return "", err
	}
	builds := filepath.Join(repository, "bin", "test")
	if err := os.MkdirAll(builds, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(builds + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	binary := filepath.Join(builds, key, "lcp-configure")
	if onWindows {
		binary += ".exe"
	}
	if _, err := os.Stat(binary); err == nil {
		return binary, os.Chtimes(filepath.Dir(binary), time.Time{}, time.Now())
	}
	pruneBuilds(builds)
	if err := build(mainPackage, binary+".new"); err != nil {
		return "", err
	}
	return binary, os.Rename(binary+".new", binary)
})

func build(pkg, output string) error {
	args := []string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", output}
	if raceEnabled() {
		overlay, err := writeRaceOverlay(pkg, filepath.Dir(output))
		if err != nil {
			return err
		}
		args = append(args, "-race", "-overlay", overlay)
	}
	_, err := goTool(append(args, pkg)...)
	return err
}

// hashSources reads every source of the binary. Reading them in this process
// also tells `go test` that a cached result depends on them.
func hashSources() (string, error) {
	const ownFiles = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	listing, err := goTool("list", "-buildvcs=false", "-deps", "-f", ownFiles, mainPackage)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.Version(), raceEnabled(), raceSetup, listing)
	for line := range strings.Lines(listing + filepath.Join(repository, "go.mod")) {
		data, err := os.ReadFile(strings.TrimSpace(line))
		if err != nil {
			return "", err
		}
		hash.Write(data)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}

// pruneBuilds spares those that a test run may still be using.
func pruneBuilds(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 30*time.Minute {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func goTool(args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = repository, &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return string(output), nil
}
