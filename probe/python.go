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
	"lcp-configure/probe/library"
	"lcp-configure/probe/proc"
)

//go:embed python.py
var pythonScript string

const pythonMarker = "\x00lcp-configure\x00"

// PythonTimeout is for an interpreter that imports nothing. Only tests change it.
var PythonTimeout = 15 * time.Second

// Python is what an interpreter says of itself.
type Python struct {
	Version    string   `json:"version"`
	Executable string   `json:"executable"`
	Prefix     string   `json:"prefix"` // its environment
	SearchPath []string `json:"searchPath"`
	UserSite   string   `json:"userSite"` // the folder that "pip install --user" fills
	// LCPDir is where "import lcp" leads; empty without lcp.
	LCPDir string `json:"lcpDir"`
	// Noise is what it printed unasked, as a sitecustomize may.
	Noise string `json:"noise"`
	// Unset names the variables that it only runs without.
	Unset []string `json:"-"`
}

// Packages lists what is installed.
func (p *Python) Packages() []*library.Distribution { return library.Distributions(p.SearchPath) }

// lcpVersion is the version of the lcp that it imports; empty if there is none
// or its files do not say.
func (p *Python) lcpVersion() string {
	if p.LCPDir == "" {
		return ""
	}
	version, _ := library.InstalledVersion([]string{filepath.Dir(p.LCPDir)}, "lcp")
	return version
}

// PythonAtLeast compares a version such as "3.12.4"; an unknown one is too low.
func PythonAtLeast(version string, major, minor int) bool {
	var has [2]int
	_, _ = fmt.Sscanf(version, "%d.%d", &has[0], &has[1])
	return slices.Compare(has[:], []int{major, minor}) >= 0
}

// pythonProbes runs each interpreter once for a survey, so that one which hangs is waited for once.
type pythonProbes struct {
	mu     sync.Mutex
	byPath map[string]*pythonProbe
}

// pythonProbe caches one interpreter's result. Its lock is a channel, which can be waited for under a context.
type pythonProbe struct {
	lock    chan struct{}
	python  *Python
	failure *Failure
}

func (p *pythonProbes) of(path string) *pythonProbe {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byPath == nil {
		p.byPath = map[string]*pythonProbe{}
	}
	if p.byPath[path] == nil {
		p.byPath[path] = &pythonProbe{lock: make(chan struct{}, 1)}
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
	if request := s.gateInterpreter(ctx, interpreter); request != nil {
		return nil, unapprovedFailure(request)
	}
	return s.askPython(ctx, interpreter.Python)
}

func (s *Survey) askPython(ctx context.Context, path string) (*Python, *Failure) {
	cached := s.pythons.of(path)
	select {
	case cached.lock <- struct{}{}:
		defer func() { <-cached.lock }()
	case <-ctx.Done():
		return nil, Explain(proc.Result{Command: proc.Command{Argv: []string{path}}, StartError: ctx.Err()})
	}
	if cached.python != nil || cached.failure != nil {
		return cached.python, cached.failure
	}
	python, unset, failure := withoutHarmfulVariables(s.Host, func(h host.Host) (*Python, *Failure) {
		return runPython(ctx, h, s.Dir, path)
	})
	if failure == nil {
		python.Unset = unset
	}
	if failure == nil || ctx.Err() == nil {
		cached.python, cached.failure = python, failure
	}
	return python, failure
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
	run := proc.Run(ctx, command, proc.Options{Timeout: PythonTimeout})
	python, answered := parsePython(run)
	if !answered {
		return nil, Explain(run)
	}
	if python.Executable == path && python.Noise == "" { // otherwise it is a shim, or about to be repaired
		slot.Store(python, asked, append([]string{path, filepath.Join(python.Prefix, "pyvenv.cfg"), python.UserSite}, python.SearchPath...)...)
	}
	return python, nil
}

// parsePython reads the output of python.py.
func parsePython(run proc.Result) (python *Python, answered bool) {
	noise, answer, _ := strings.Cut(run.Stdout, pythonMarker)
	fields := strings.Split(answer, "\x00")
	if !run.OK() || len(fields) < 6 {
		return nil, false
	}
	return &Python{
		Version: fields[0], Executable: fields[1], Prefix: fields[2], LCPDir: fields[3], UserSite: fields[4],
		SearchPath: fields[5 : len(fields)-1], Noise: noise + fields[len(fields)-1],
	}, true
}
