package probetest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Start is one run of the stand-in.
type Start struct {
	PID      int
	Args     []string // without the program
	Dir      string
	Env      map[string]string // the FASTMCP_* variables
	Child    int               // the process that a Stubborn server forked
	Messages []string          // the lines read from stdin so far
}

// log lies outside the project and the home folder, whose snapshots it would spoil.
func (v *Venv) log() string {
	sum := sha256.Sum256([]byte(v.Root))
	return filepath.Join(v.box.Root, fmt.Sprintf("starts-%x.jsonl", sum[:6]))
}

// Starts lists every run of this virtualenv's stand-in, oldest first.
func (v *Venv) Starts() []Start {
	t := v.box.t
	t.Helper()
	data, err := os.ReadFile(v.log())
	if !errors.Is(err, fs.ErrNotExist) {
		check(t, err)
	}
	var starts []Start
	latest := map[int]int{}                                                   // index by process
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) { // the rest is still being written
		var entry struct {
			Start
			Message *string
		}
		check(t, json.Unmarshal(line, &entry))
		switch i := latest[entry.PID]; {
		case entry.Message != nil:
			starts[i].Messages = append(starts[i].Messages, *entry.Message)
		case entry.Child != 0:
			starts[i].Child = entry.Child
		default:
			latest[entry.PID] = len(starts)
			starts = append(starts, entry.Start)
		}
	}
	return starts
}

// Servers is Starts without the runs that only asked for the version or help.
func (v *Venv) Servers() []Start {
	v.box.t.Helper()
	return slices.DeleteFunc(v.Starts(), func(s Start) bool {
		return !slices.Contains(s.Args, "serve-all") || slices.Contains(s.Args, "--help")
	})
}
