package probetest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
)

// raceSetup is added to a binary that has the race detector. The detector reads its options
// only from GORACE, which tests and clients clear, so the binary sets that and restarts.
// It reports to a file, since an exit code is lost when a server is killed or calls exec.
const raceSetup = `package main

import (
	"os"
	"syscall"
)

func init() {
	self, err := os.Executable()
	options := "atexit_sleep_ms=0 log_path=\"" + self + ".race\""
	if err == nil && os.Getenv("GORACE") != options {
		os.Setenv("GORACE", options)
		panic(syscall.Exec(self, os.Args, os.Environ()))
	}
}
`

// raceEnabled is false on Windows, where raceSetup cannot restart the binary.
var raceEnabled = sync.OnceValue(func() bool {
	info, found := debug.ReadBuildInfo()
	return found && !onWindows && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
})

// writeRaceOverlay writes, in dir, the file for "go build -overlay" that adds raceSetup to a package.
func writeRaceOverlay(pkg, dir string) (string, error) {
	source, overlay := filepath.Join(dir, "race_setup.txt"), filepath.Join(dir, "overlay.json")
	data, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(repository, pkg, "a_race_setup.go"): source}})
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if err := os.WriteFile(source, []byte(raceSetup), 0o644); err != nil {
		return "", err
	}
	return overlay, os.WriteFile(overlay, data, 0o644)
}

var (
	raceLinksMu sync.Mutex
	raceLinks   = map[T]string{}
)

// watchForRaces gives a test its own hard link to the binary, so that the reports beside it are that test's.
func watchForRaces(t T, binary string) string {
	t.Helper()
	raceLinksMu.Lock()
	defer raceLinksMu.Unlock()
	if link, found := raceLinks[t]; found {
		return link
	}
	dir, err := os.MkdirTemp(filepath.Dir(binary), "run")
	check(t, err)
	link := filepath.Join(dir, filepath.Base(binary))
	check(t, os.Link(binary, link))
	raceLinks[t] = link
	t.Cleanup(func() {
		defer os.RemoveAll(dir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); path != link {
				report, _ := os.ReadFile(path)
				t.Fatalf("the race detector reported on %s:\n%s", filepath.Base(binary), report)
			}
		}
	})
	return link
}
