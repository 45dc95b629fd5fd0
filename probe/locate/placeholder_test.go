package locate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

func (m *machine) listsOnPath(python string) bool {
	return slices.ContainsFunc(locate.PathPythons(m.Host), func(e locate.Env) bool { return e.Python == m.path(python) })
}

// wantVenvBy checks the first program in the fix for a virtualenv that has no interpreter.
func (m *machine) wantVenvBy(program string) {
	m.Helper()
	m.add(files{".venv/pyvenv.cfg": ""})
	if fix := locate.Find(m.Host, m.project).Fault.Repair; fix[0].Argv[0] != program {
		m.Errorf("the fix is %s, want one that starts with %s", fix.Line(m.OS), program)
	}
}

func TestTheStoresAliasIsNoPython(t *testing.T) {
	t.Parallel()
	const aliases, python = "~/AppData/Local/Microsoft/WindowsApps", "~/Python312/python.exe"
	m := newMachine(t, host.Windows, files{aliases + "/python.exe": "", aliases + "/python3.exe": "", python: ""}, nil)
	m.Host = m.With("PATH", m.path(aliases)+string(filepath.ListSeparator)+m.path("~/Python312"))
	if m.listsOnPath(aliases+"/python.exe") || m.listsOnPath(aliases+"/python3.exe") || !m.listsOnPath(python) {
		t.Errorf("listed %+v", locate.PathPythons(m.Host))
	}
	if fault := locate.Inspect(m.Host, m.path(aliases+"/python.exe")).Fault; fault == nil || !strings.Contains(fault.Detail, "Microsoft Store") {
		t.Errorf("when a config names it, the fault is %+v", fault)
	}
	m.wantVenvBy(m.path(python))

	m.add(files{aliases + "/PythonSoftwareFoundation.Python.3.13_qbz5n2kfra8p0/python.exe": ""})
	if fault := locate.Inspect(m.Host, m.path(aliases+"/python.exe")).Fault; fault != nil {
		t.Errorf("with the Store's Python installed: %+v", fault)
	}
}

func TestApplesStubIsNoPythonWithoutTheDeveloperTools(t *testing.T) {
	t.Parallel()
	const stub = "/usr/bin/git" // one of the stubs that Linux has too
	m := newMachine(t, host.MacOS, files{"~/bin/python3": "-> " + stub}, files{"PATH": "$HOME/bin", "DEVELOPER_DIR": "$HOME/tools"})
	if !host.Exists(stub) {
		t.Skip("there is no " + stub)
	}
	if fault := locate.Inspect(m.Host, m.path("~/bin/python3")).Fault; fault == nil || m.listsOnPath("~/bin/python3") {
		t.Errorf("it would be run; its fault is %+v", fault)
	}
	m.wantVenvBy("xcode-select")

	m.add(files{"~/tools" + stub: ""})
	if !m.listsOnPath("~/bin/python3") {
		t.Error("it is left out though the tools are installed")
	}
	m.wantVenvBy("python3")
}
