package probe

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
)

//go:embed python.py
var pythonScript string

const (
	pythonMarker = "\x00lcp-configure\x00"
	// pythonTimeout is for an interpreter that imports nothing.
	pythonTimeout = 15 * time.Second
)

// Python is what an interpreter says of itself.
type Python struct {
	Version    string   `json:"version"`
	Executable string   `json:"executable"`
	Prefix     string   `json:"prefix"` // its environment
	SearchPath []string `json:"searchPath"`
	// LCPDir is where "import lcp" leads; empty without lcp.
	LCPDir string `json:"lcpDir"`
	// Noise is what it printed unasked, as a sitecustomize may.
	Noise string `json:"noise"`
	// Unset names the variables that it only runs without.
	Unset []string `json:"-"`
}

// Packages lists what is installed.
func (p *Python) Packages() []locate.Package { return locate.Packages(p.SearchPath) }

// lcpVersion is the version of the lcp that it imports; empty if there is none
// or its files do not say.
func (p *Python) lcpVersion() string {
	if p.LCPDir == "" {
		return ""
	}
	version, _ := locate.Installed([]string{filepath.Dir(p.LCPDir)}, "lcp")
	return version
}

// PythonAtLeast compares a version such as "3.12.4"; an unknown one is too low.
func PythonAtLeast(version string, major, minor int) bool {
	var has [2]int
	_, _ = fmt.Sscanf(version, "%d.%d", &has[0], &has[1])
	return slices.Compare(has[:], []int{major, minor}) >= 0
}

// pythonProbes lets the launcher and the scan share the probe of one interpreter.
type pythonProbes struct {
	mu     sync.Mutex
	byPath map[string]chan *Python
}

// turn holds an interpreter's answer so far, or nil. Whoever takes that out may
// ask, and puts it back; unlike a mutex, it can be waited for under a context.
func (p *pythonProbes) turn(path string) chan *Python {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byPath[path] == nil {
		p.byPath[path] = make(chan *Python, 1)
		p.byPath[path] <- nil
	}
	return p.byPath[path]
}

// ProbeInterpreter asks an interpreter about itself, if the trust gate lets it run.
func (s *Survey) ProbeInterpreter(ctx context.Context, interpreter Interpreter) (*Python, *Failure) {
	if interpreter.Fault != nil {
		return nil, envFailure(interpreter.Fault)
	}
	if flaw := programFlaw(s.Host, interpreter.Python); flaw != nil {
		return nil, flaw
	}
	if hold := s.holdInterpreter(ctx, interpreter); hold != nil {
		return nil, holdFailure(hold)
	}
	return s.askPython(ctx, interpreter.Python)
}

func (s *Survey) askPython(ctx context.Context, path string) (python *Python, failure *Failure) {
	turn := s.pythons.turn(path)
	select {
	case python = <-turn:
		defer func() { turn <- python }()
	case <-ctx.Done():
		return nil, Explain(proc.Result{Command: proc.Command{Argv: []string{path}}, StartError: ctx.Err()})
	}
	if python != nil {
		return python, nil
	}
	python, unset, failure := withoutHarmfulVariables(s.Host, func(h host.Host) (*Python, *Failure) {
		return runPython(ctx, h, s.Dir, path)
	})
	if failure != nil {
		return nil, failure
	}
	python.Unset = unset
	return python, nil
}

// runPython runs in the project directory, by which a shim chooses its Python.
func runPython(ctx context.Context, h host.Host, dir, path string) (*Python, *Failure) {
	h = LookingEnv(h, dir)
	slot := filecache.At[*Python](h, "pythons", path, pythonVariables(h), pythonScript)
	if python, found := slot.Load(); found && python != nil {
		return python, nil
	}
	asked := time.Now()
	command := proc.Command{Argv: []string{path, "-B", "-c", pythonScript}, Env: h.Environ(), Dir: dir}
	run := proc.Run(ctx, command, proc.Options{Timeout: pythonTimeout})
	noise, answer, _ := strings.Cut(run.Stdout, pythonMarker)
	fields := strings.Split(answer, "\x00")
	if !run.OK() || len(fields) < 6 {
		return nil, Explain(run)
	}
	python := &Python{
		Version: fields[0], Executable: fields[1], Prefix: fields[2], LCPDir: fields[3],
		SearchPath: fields[5 : len(fields)-1], Noise: noise + fields[len(fields)-1],
	}
	if python.Executable == path && python.Noise == "" { // otherwise it is a shim, or about to be mended
		slot.Store(python, asked, append([]string{path, filepath.Join(python.Prefix, "pyvenv.cfg"), fields[4]}, python.SearchPath...)...)
	}
	return python, nil
}
