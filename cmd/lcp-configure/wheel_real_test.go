//go:build real && linux

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// release is one build of lcp-configure, as a wheel for this machine.
type release struct{ version, wheel string }

// TestRealWheel uses the wheel through each installer, on a machine with no Go and no checkout.
func TestRealWheel(t *testing.T) {
	uv, uvx, pipx := probetest.Real(t, "uv"), probetest.Real(t, "uvx"), probetest.Real(t, "pipx")
	older, newer := buildWheel(t, "0.0.1-dev.1+gabc"), buildWheel(t, "0.0.1")

	// Each installs or upgrades, and returns the command that then runs lcp-configure.
	for name, install := range map[string]func(m machine, wheel string) []string{
		"uv tool install": func(m machine, wheel string) []string {
			m.run(uv, "tool", "install", wheel)
			return []string{"lcp-configure"}
		},
		"pipx install": func(m machine, wheel string) []string {
			m.run(pipx, "install", "--force", wheel)
			return []string{"lcp-configure"}
		},
		"uvx": func(_ machine, wheel string) []string { return []string{uvx, "--from", wheel, "lcp-configure"} },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			command := install(m, older.wheel)
			m.run(append(command, "doctor")...)
			m.lookUp(append(command, "serve"))
			m.run(append(command, "plugin", "install")...)
			m.run(append(command, "connect", "cursor", "--global", "--yes")...)
			m.run(uv, "cache", "clean")
			m.checkClientsRun(older)

			command = install(m, newer.wheel)
			if name == "uvx" { // it installs nothing, so the kept copy is renewed by this
				m.run(append(command, "plugin", "install")...)
			}
			m.run(append(command, "doctor")...)
			m.run(uv, "cache", "clean")
			m.checkClientsRun(newer)
		})
	}
}

func buildWheel(t *testing.T, version string) release {
	t.Helper()
	dir, source := t.TempDir(), probetest.Repository()
	run, binary := builder(t, dir), filepath.Join(dir, "binary")
	run(source, "env", "CGO_ENABLED=0", "go", "build", "-buildvcs=false", "-trimpath",
		"-ldflags=-s -w -X lcp-configure/cmd/cli.version="+version, "-o", binary, "./cmd/lcp-configure")
	wheel := run(source, "go", "run", "./cmd/wheel", binary, version, dir)
	run(dir, "cmp", wheel, run(source, "go", "run", "./cmd/wheel", binary, version, filepath.Join(dir, "again")))
	if err := os.Remove(binary); err != nil {
		t.Fatal(err)
	}
	return release{version: version, wheel: wheel}
}

type machine struct {
	t   *testing.T
	box *probetest.Sandbox
}

func newMachine(t *testing.T) machine {
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Venv(".venv").Install("demo", "1.4")
	box.PathPython()
	box.Link(probetest.Real(t, "claude"))
	box.Write(filepath.Join(box.Home, ".claude.json"), `{"projects": {"`+box.Project+`": {"hasTrustDialogAccepted": true}}}`)
	box.Setenv("PATH", box.Bin+":"+filepath.Join(box.Home, ".local", "bin"))
	box.Setenv("UV_OFFLINE", "1")
	// pipx would fetch a pip for itself. It takes the one that comes with Python instead.
	box.Setenv("PIP_NO_INDEX", "1")
	box.Setenv("PIP_FIND_LINKS", box.Output("python3", "-c", "import ensurepip; print(ensurepip.__path__[0] + '/_bundled')"))
	return machine{t: t, box: box}
}

// run runs a command that must succeed, with no network.
func (m machine) run(argv ...string) string {
	m.t.Helper()
	cmd := m.box.Program(argv[0], argv[1:]...)
	m.box.Isolate(cmd)
	result := m.box.Finish(cmd)
	if result.Code != 0 {
		m.t.Fatalf("%q: %+v", argv, result)
	}
	return result.Stdout
}

func (m machine) lookUp(serve []string) {
	m.t.Helper()
	client := m.box.Connect(m.box.Program(serve[0], serve[1:]...))
	defer client.Close()
	if got := client.Resolve("demo"); got.Get("version").Str != "1.4" {
		m.t.Errorf("%q resolved %s", serve, got.Raw)
	}
}

// checkClientsRun starts the programs that Claude Code and Cursor were given.
func (m machine) checkClientsRun(want release) {
	m.t.Helper()
	plugin := gjson.Get(m.run("claude", "plugin", "list", "--json"), `#(id=="lcp@lcp-configure").installPath`).Str
	connected := gjson.Get(m.box.Read(filepath.Join(m.box.Home, ".cursor", "mcp.json")), "mcpServers.lcp.command").Str
	for _, program := range []string{filepath.Join(plugin, "bin", "lcp-configure"), connected} {
		if got := m.run(program, "--version"); !slices.Contains(strings.Fields(got), want.version) {
			m.t.Errorf("%s is %s, want %s", program, got, want.version)
		}
		m.lookUp([]string{program, "serve"})
	}
	if servers := m.run("claude", "mcp", "list"); !strings.Contains(servers, "Connected") {
		m.t.Errorf("Claude Code lists %s", servers)
	}
}
