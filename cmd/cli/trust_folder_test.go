package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/probetest"
)

// gateCase is a machine with a global lcp, on which a marker file shows whether the project's code ran.
type gateCase struct {
	*probetest.Sandbox
	t      *testing.T
	marker string
}

func newGateCase(t *testing.T) gateCase {
	t.Helper()
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	return gateCase{Sandbox: box, t: t, marker: filepath.Join(box.Root, "ran")}
}

func (c gateCase) markingCode() string { return fmt.Sprintf("open(%q, 'w').close()\n", c.marker) }

func (c gateCase) markingVenv(path string) *probetest.Venv {
	venv := c.Venv(path)
	venv.AtStart(c.markingCode())
	return venv
}

func (c gateCase) markingScript(path, program string) string {
	return c.Script(path, `: > '`+c.marker+`'; exec `+program+` "$@"`)
}

func (c gateCase) configure(text string) string { return c.Write(".lcp-config.json", text) }

// repack replaces a folder with what tar makes of it.
func (c gateCase) repack(dir string, options ...string) {
	archive := filepath.Join(c.Root, "archive.tar")
	c.Output("/usr/bin/env", append(append([]string{"PATH=/usr/bin:/bin", "tar"}, options...), "-cf", archive, "-C", dir, ".")...)
	c.Output("sh", "-c", `cd "$0" && rm -rf ./* ./.[!.]* && PATH=/usr/bin:/bin tar -xf "$1"`, c.Path(dir), archive)
}

// relocate moves or copies the project, which is from then on the one at the new path.
func (c gateCase) relocate(to string, command ...string) {
	c.Output("mkdir", "-p", filepath.Dir(to))
	c.Output(command[0], append(command[1:], c.Project, to)...)
	c.Project = to
}

// runsCode reports whether any command that opens the project runs its code.
func (c gateCase) runsCode() bool {
	_ = os.Remove(c.marker)
	c.Run("trust", "--dry-run")
	c.Run("doctor")
	c.Run("serve", "--exec")
	client := c.Connect(c.Command("serve"))
	client.Request("tools/call", probetest.Object{"name": "resolve_library", "arguments": probetest.Object{"name": "json"}})
	client.Close()
	return host.Exists(c.marker)
}

func (c gateCase) wantWaiting() {
	c.t.Helper()
	if c.runsCode() {
		c.t.Fatal("the project's code ran without approval")
	}
	wantSaid(c.t, exits(c.t, c.Sandbox, 0, "trust"), "Approved")
	c.wantNothingWaiting()
}

func (c gateCase) wantNothingWaiting() {
	c.t.Helper()
	wantSaid(c.t, exits(c.t, c.Sandbox, 0, "trust", "--dry-run"), "Nothing here waits")
}

func (c gateCase) wantRunning() {
	c.t.Helper()
	if !c.runsCode() {
		c.t.Errorf("the project's code did not run:\n%s", c.Run("doctor").Stdout)
	}
}

func shipVenv(c gateCase) { c.markingVenv(".venv").MadeAt("/home/someone-else/project/.venv") }

func shipCommand(c gateCase) {
	c.markingScript("tools/run", "lcp")
	c.configure(`{"command": "tools/run"}`)
}

func shipPreload(c gateCase) {
	c.Venv(".venv")
	c.Write("mine/__init__.py", c.markingCode())
	c.configure(`{"preload": ["mine"]}`)
}

func TestWhatCameInAnArchiveWaits(t *testing.T) {
	for name, build := range map[string]func(gateCase){
		"a virtualenv": shipVenv,
		"a command":    shipCommand,
		"a preload":    shipPreload,
		"a virtualenv with lcp": func(c gateCase) {
			venv := c.markingVenv(".venv")
			venv.InstallLCP(probetest.LCP{})
			venv.MadeAt("/Users/someone-else/project/.venv")
		},
		"a virtualenv without records": func(c gateCase) { c.Output("rm", c.markingVenv(".venv").Root+"/bin/activate") },
		"a virtualenv that names the working directory": func(c gateCase) {
			c.markingVenv(".venv").MadeAt("/proc/self/cwd/.venv")
		},
		"a virtualenv from a user of the same name": func(c gateCase) {
			c.markingVenv(".venv").MadeAt(filepath.Join(c.Home, "project", ".venv"))
			c.repack(c.Project, "--format=pax")
		},
		"a conda prefix": func(c gateCase) {
			c.Write("env/conda-meta/history", "==> 2026-01-01 <==\n# cmd: conda create -p /home/someone-else/project/env python\n")
			c.markingScript("env/bin/python", probetest.BasePython(c.t))
		},
		"a .pdm-python": func(c gateCase) {
			c.markingScript("tools/python", probetest.BasePython(c.t))
			c.Write(".pdm-python", "tools/python")
		},
		"a pointer to a folder unpacked beside it": func(c gateCase) {
			c.markingScript("../.tools/python", probetest.BasePython(c.t))
			c.repack(c.Path("../.tools"))
			c.Write(".pdm-python", "../.tools/python")
		},
		"a shell as the command": func(c gateCase) {
			c.Write("serve-all", `: > '`+c.marker+`'`)
			c.configure(`{"command": "/bin/sh"}`)
		},
		"opened from a sub-folder": func(c gateCase) {
			shipVenv(c)
			c.Write("pyproject.toml", "")
			c.Project = filepath.Dir(c.Write("src/code.py", ""))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newGateCase(t)
			build(c)
			c.wantWaiting()
			if name != "a shell as the command" { // it is no lcp, so it is never started as a server
				c.wantRunning()
			}
		})
	}
}

func TestARepositoryThatTracksNothingOfTheFolderApprovesNothing(t *testing.T) {
	for what, ship := range map[string]func(gateCase){"virtualenv": shipVenv, "command": shipCommand, "preload": shipPreload} {
		t.Run(what+" after git init", func(t *testing.T) {
			c := newGateCase(t)
			ship(c)
			c.Git("init", "--quiet")
			c.wantWaiting()
		})
		t.Run(what+" inside a repository", func(t *testing.T) {
			c := newGateCase(t)
			c.Commit(c.Write("README", ""))
			c.Project = filepath.Dir(c.Write("unpacked/README", ""))
			ship(c)
			c.wantWaiting()
		})
	}
}

func TestANewStartUpFileEndsAnEnvironmentsApproval(t *testing.T) {
	c := newGateCase(t)
	venv := c.Venv(".venv")
	venv.MadeAt("/home/someone-else/project/.venv")
	c.wantWaiting()
	venv.AtStart(c.markingCode())
	c.wantWaiting()
}

func TestOrdinarySetUpsRunWithoutApproval(t *testing.T) {
	for name, build := range map[string]func(gateCase){
		"a renamed project": func(c gateCase) {
			c.markingVenv(".venv").InstallLCP(probetest.LCP{})
			c.relocate(filepath.Join(c.Root, "renamed"), "mv")
		},
		"a copied project": func(c gateCase) {
			c.markingVenv(".venv").InstallLCP(probetest.LCP{})
			c.relocate(filepath.Join(c.Home, "far", "copy"), "cp", "-a")
		},
		"a copy whose original is gone": func(c gateCase) {
			original := c.markingVenv(".venv").Root
			c.relocate(filepath.Join(c.Root, "copy"), "cp", "-a")
			c.Output("rm", "-r", filepath.Dir(original))
		},
		"a pointer to an environment elsewhere": func(c gateCase) { c.Write(".pdm-python", c.markingVenv("../elsewhere").Python) },
		"a committed config that names a second environment": func(c gateCase) {
			c.Venv(".venv")
			c.markingVenv("backend/.venv")
			c.Commit(c.configure(`{"scan_python": "backend/.venv/bin/python"}`))
		},
		"a committed config that names a second environment's lcp": func(c gateCase) {
			c.Venv(".venv")
			c.markingVenv(".tox/py").InstallLCP(probetest.LCP{})
			c.Commit(c.configure(`{"command": ".tox/py/bin/lcp"}`))
		},
		"a git wrapper that needs the user's variables": func(c gateCase) {
			c.markingVenv(".venv")
			c.Commit(c.Write("README", ""))
			git, _ := c.Host().LookPath("git")
			c.Output("ln", "-s", host.RealPath(git), filepath.Join(c.Home, "git"))
			c.Script(git, `"$HOME/git" "$@" && touch "$HOME/answered"`)
			c.wantNothingWaiting()
			c.Read(filepath.Join(c.Home, "answered"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newGateCase(t)
			build(c)
			c.wantNothingWaiting()
			c.wantRunning()
		})
	}
}

func TestGitIsNotSteeredByTheCheckoutOrItsVariables(t *testing.T) {
	c := newGateCase(t)
	shipCommand(c)
	c.Commit("tools")
	hook := c.markingScript(filepath.Join(c.Root, "hook"), "true")
	c.Git("config", "core.fsmonitor", hook)
	c.Git("config", "core.worktree", c.Root)
	c.Setenv("GIT_INDEX_FILE", filepath.Join(c.Root, "no-index"))
	c.Setenv("GIT_LITERAL_PATHSPECS", "1")
	wantSaid(t, exits(t, c.Sandbox, 0, "trust", "--dry-run"), "git tracks tools/run")
	c.wantWaiting()
}

func TestAPreloadWaitsOnlyIfItWouldImportTheProjectsCode(t *testing.T) {
	for _, test := range []struct {
		file             string
		installed, waits bool
	}{
		{file: "demo/notes.md"},
		{file: "demo"},
		{file: "demo.old.py"},
		{file: "demo/notes.md", installed: true},
		{file: "demo/example.py", installed: true},
		{file: "demo.py", installed: true},
		{file: "demo.py", waits: true},
		{file: "demo/deep/code.py", waits: true},
		{file: "src/demo/__init__.py", waits: true},
		{file: "demo.cpython-312-x86_64-linux-gnu.so", waits: true},
	} {
		for _, inGit := range []bool{true, false} {
			t.Run(fmt.Sprintf("%+v in git %v", test, inGit), func(t *testing.T) {
				c := newGateCase(t)
				venv := c.Venv(".venv")
				if test.installed {
					venv.Install("demo", "1.0")
				}
				files := []string{c.Write(test.file, ""), c.configure(`{"preload": ["demo"]}`)}
				if inGit {
					c.Commit(files...)
				}
				listed := !strings.Contains(exits(t, c.Sandbox, 0, "trust", "--dry-run"), "Nothing here waits")
				leftOut := !strings.Contains(exits(t, c.Sandbox, 0, "serve", "--dry-run"), "--preload demo")
				if listed != test.waits || leftOut != test.waits {
					t.Errorf("trust lists it: %v; serve leaves it out: %v", listed, leftOut)
				}
			})
		}
	}
}
