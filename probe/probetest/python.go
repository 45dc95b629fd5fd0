package probetest

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
)

// interpreter is a Python that virtualenvs can be based on.
type interpreter struct {
	Path    string // the real executable, behind any shim or virtualenv
	Version [3]int
}

const describeInterpreter = `import json, os, sys
path = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
print(json.dumps({"Path": path, "Version": sys.version_info[:3]}))`

func inspect(program string) (interpreter, error) {
	var python interpreter
	output, err := exec.Command(program, "-I", "-B", "-c", describeInterpreter).Output()
	if err != nil {
		return python, fmt.Errorf("running %s: %w", program, err)
	}
	return python, json.Unmarshal(output, &python)
}

var systemPython = sync.OnceValues(func() (interpreter, error) {
	if onWindows {
		return inspect("python")
	}
	return inspect("python3")
})

func basePython(t T) interpreter {
	t.Helper()
	python, err := systemPython()
	if err != nil {
		missing(t, "Python 3.10 or newer is needed: %v", err)
	}
	if python.Version[1] < 10 {
		missing(t, "Python 3.10 or newer is needed, and %s is %s", python.Path, python.version())
	}
	return python
}

func (p interpreter) series() string  { return fmt.Sprintf("%d.%d", p.Version[0], p.Version[1]) }
func (p interpreter) version() string { return fmt.Sprintf("%s.%d", p.series(), p.Version[2]) }

// BasePython is the real executable behind this machine's python3.
func BasePython(t T) string {
	t.Helper()
	return basePython(t).Path
}

// PathPython puts python3 (on Windows, python) on PATH, and returns its path there.
func (b *Sandbox) PathPython() string {
	b.t.Helper()
	if python := BasePython(b.t); onWindows { // it needs the libraries beside it
		b.Setenv("PATH", b.host.Getenv("PATH")+";"+filepath.Dir(python))
		return python
	}
	return b.symlink(BasePython(b.t), filepath.Join(b.Bin, "python3"))
}
