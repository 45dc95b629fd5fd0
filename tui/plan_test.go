//go:build unix

package tui

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"lcp-configure/probe/probetest"
	"lcp-configure/tui/flow"
)

// clone is a uv project with no environment, on a machine with Cursor and no lcp. Its uv logs each sync and install.
type clone struct {
	*probetest.Sandbox
	log string
}

// freshClone takes shell commands to run at the start of a sync and of an install.
func freshClone(t *testing.T, beforeSync, beforeInstall string) clone {
	box := probetest.New(t)
	box.Project = filepath.Join(box.Home, "forecast")
	box.Write("pyproject.toml", "[project]\nname = \"forecast\"\ndependencies = [\"weather\"]\n")
	box.Write("uv.lock", "version = 1\n")
	box.Write("../.cursor/mcp.json", "{}")
	box.PathPython()
	box.Link(probetest.Binary(t)) // or the client's entry would name the test's own binary
	ready := box.Venv(filepath.Join(box.Root, "ready"))
	ready.Install("weather", "1.4.2")
	lcp := box.Venv(filepath.Join(box.Root, "tool")).InstallLCP(probetest.LCP{})
	log := box.Write(filepath.Join(box.Root, "log"), "")
	box.Script(filepath.Join(box.Bin, "uv"), `case $1 in
sync) echo sync >>`+log+"\n"+beforeSync+"\nrm -rf "+box.Path(".venv")+"; cp -R "+ready.Root+" "+box.Path(".venv")+`;;
tool) echo install >>`+log+"\n"+beforeInstall+"\nln -s "+lcp+" "+box.Bin+`;;
*) echo 'lcp was not found in the cache; network connectivity is disabled' >&2; exit 1;;
esac`)
	return clone{Sandbox: box, log: log}
}

func TestEnterAloneLeadsFromAFreshCloneToAConnectedAgent(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "", "")
	p := open(t, box.Sandbox, flow.Options{}).sees("❯ Set it all up in 3 steps", "And 1 more problem").press("enter")
	p.sees("$ uv sync --project ~/forecast", "$ uv tool install lcp", "Connect Cursor")
	wantFile(t, box.Sandbox, box.log, "")
	result := p.press("enter").sees("lcp works: a real scan found weather 1.4.2").press("enter").wizard.Close()
	if !p.wizard.Done() || !result.Report.OK || !strings.Contains(result.Next(p.wizard.Page(0)), "Cursor") {
		t.Errorf("result = %+v", result)
	}
	wantFile(t, box.Sandbox, box.log, "sync install")
	wantNoFile(t, box.Path(configFile))
	if entry := box.Read(".cursor/mcp.json"); !strings.Contains(entry, `"serve"`) {
		t.Errorf("Cursor has %s", entry)
	}
}

func TestTheLineByLineModeHasTheSamePlan(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "echo Resolved 1 package", "")
	result, heard := talk(t, box.Sandbox, "", "", "y", "")
	for _, want := range []string{"Command: uv sync", "This question has no default", "Resolved 1 package", "lcp works"} {
		if !strings.Contains(heard, want) || !result.Report.OK {
			t.Fatalf("%q was not said:\n%s", want, heard)
		}
	}
}

func TestThePlanSeesPastABrokenConfig(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "", "")
	box.Write(configFile, `{"expsoe": ["weather"]}`)
	p := open(t, box.Sandbox, flow.Options{}).resize(80, 40).sees("❯ Set it all up in 4 steps").press("enter")
	p.sees("uv sync", `+{"expose": ["weather"]}`).press("enter").sees("Saved. lcp works")
}

func TestAFailedStepStopsThePlanAndIsNotRecommendedAgain(t *testing.T) {
	t.Parallel()
	box := freshClone(t, `i=0; while [ $i -lt 60 ]; do i=$((i+1)); echo "line $i."; done; echo no solution found >&2; exit 1`, "")
	p := open(t, box.Sandbox, flow.Options{}).settle().press("enter", "enter").sees("line 60.", "failed: ", "no solution found")
	p.press("pgup", "pgup", "pgup", "pgup", "pgup", "pgup", "pgup").shows("line 1.")
	p.press("enter").sees("❯ Check again", "tried already")
	if strings.Contains(p.text(), "recommended") || strings.Contains(p.text(), "Cursor") {
		t.Errorf("it offers:\n%s", p.text())
	}
	wantFile(t, box.Sandbox, box.log, "sync")
}

func TestAfterAFailedInstallAnotherInstallerIsRecommended(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "", "exit 1")
	box.Script(filepath.Join(box.Bin, "pipx"), "exit 1")
	p := open(t, box.Sandbox, flow.Options{}).settle().press("enter", "enter").sees("Step 2 of 3", "failed")
	p.press("enter").sees("lcp is not installed.", "recommended install lcp with pipx, connect Cursor")
}

func TestAStepCanBeReplacedOrLeftOut(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "", "")
	box.Script(filepath.Join(box.Bin, "claude"), "exit 1")
	p := open(t, box.Sandbox, flow.Options{}).settle().press("enter").sees("Install the Claude Code plugin", "a plain connection is")
	p.choose("Choose another").choose("Connect Cursor").sees("3. Connect Cursor")
	p.choose("Choose another").shows("Install the Claude Code plugin").choose("Connect no client").sees("Run these 2 steps?")
	p.press("enter").sees("lcp works", "No agent is connected yet")
}

func TestDeletingAnEnvironmentIsAskedAboutOnItsOwn(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "", "")
	broken := box.Venv(".venv")
	if err := os.Remove(broken.Python); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("/gone/python", broken.Python); err != nil {
		t.Fatal(err)
	}
	p := open(t, box.Sandbox, flow.Options{}).settle().press("enter", "enter").sees("This deletes an environment", "❯ No").press("enter")
	wantFile(t, box.Sandbox, box.log, "")
	p.settle().press("enter", "enter", "y").sees("lcp works")
}

func TestEnterNeverApprovesAProgram(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "", "")
	ran := filepath.Join(box.Root, "ran")
	box.Script("tools/lcp", ": >"+ran)
	box.Write(configFile, `{"command": "tools/lcp"}`)
	box.Commit("tools/lcp", configFile)
	p := open(t, box.Sandbox, flow.Options{})
	for range 8 {
		p.settle().press("enter")
	}
	p.wizard.Close()
	wantNoFile(t, ran)
	wantNoFile(t, filepath.Join(box.Host().DataDir(), "approvals"))
}

func TestAMissingManagerIsNamedAndNothingElseIsRecommended(t *testing.T) {
	t.Parallel()
	box := freshClone(t, "", "")
	if err := os.Remove(filepath.Join(box.Bin, "uv")); err != nil {
		t.Fatal(err)
	}
	open(t, box.Sandbox, flow.Options{}).sees("The fix needs uv, which is not on PATH", "❯ Check again")
}

func TestTerminalCancelEndsTheRunningStepsTree(t *testing.T) {
	t.Parallel()
	box := freshClone(t, `sleep 300 & echo $! >"$HOME/pid"; echo building; wait`, "")
	box.Setenv("TERM", "xterm-256color")
	x := box.Terminal(box.Command(), probetest.TerminalOptions{}).Await("recommended").Type("\r").Await("Run these").Type("\r")
	wantExit(t, x.Await("building").Type("\x03"), 130, "Interrupted: Create")
	pid, _ := strconv.Atoi(strings.TrimSpace(box.Read("../pid")))
	probetest.Eventually(t, "the build to end", func() bool { return syscall.Kill(pid, 0) != nil })
	wantFile(t, box.Sandbox, box.log, "sync")
}

func TestThePlanCoversFiftySubProjects(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Script(filepath.Join(box.Bin, "uv"), "exit 1")
	for n := range 50 {
		dir := "services/s" + strconv.Itoa(100+n)
		box.Write(dir+"/pyproject.toml", "[project]\nname = \"s\"\ndependencies = [\"weather\"]\n")
		box.Write(dir+"/uv.lock", "version = 1\n")
		if n%5 == 0 {
			box.Venv(dir+"/.venv").Install("weather", "1.0")
		}
	}
	p := open(t, box, flow.Options{}).sees("And 39 more problems", "set up 40 environments", "for 50 sub-projects")
	if rows := p.screen.Sections[len(p.screen.Sections)-1].Rows; len(rows) != 50 {
		t.Errorf("there are %d rows", len(rows))
	}
	p.press("enter").sees("Run these 40 steps?", "services/s101").press("end").shows("services/s149")
}

func TestTheListOfProblemsFollowsAnApproval(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Script("tools/lcp", `exec lcp "$@"`)
	box.Write(configFile, `{"command": "tools/lcp", "team": 1}`)
	box.Commit("tools/lcp", configFile)
	p := open(t, box, flow.Options{}).choose("See the 2 problems").sees("until you approve it", `"team"`)
	p.choose("Review what came").press("y").sees("1 problem")
}
