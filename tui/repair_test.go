package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/probe/probetest"
	"lcp-configure/tui/flow"
)

func TestAllIsWellFinishesOnOneKey(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	before := probetest.Snapshot(t, box.Project)
	p := open(t, box, flow.Options{}).shows("Launchers", "Scan interpreters", "waiting")
	if strings.Contains(p.text(), "All is well") {
		t.Error("the verdict came before doctor's")
	}
	result := p.sees("All is well").press("enter").wizard.Close()
	if !p.wizard.Done() || result.Cancelled || !result.Report.OK || probetest.Snapshot(t, box.Project) != before {
		t.Errorf("result = %+v", result)
	}
}

func TestTheRecommendedRepairIsTwoKeysAway(t *testing.T) {
	t.Parallel()
	for name, broken := range map[string]string{
		"dead command":        `{"command": "~/gone/lcp", "expose": ["weather"]}`,
		"deleted interpreter": `{"scan_python": "~/gone/bin/python", "expose": ["weather"]}`,
		"dead and misspelt":   `{"command": "~/gone/lcp", "expsoe": ["weather"]}`,
		"three faults":        `{"command": "~/gone/lcp", "scan_timeout": "soon", "scan_python": "~/gone/bin/python", "expose": ["weather"]}`,
		"malformed JSON":      "{\n  \"expose\": [\"weather\"]\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := healthy(t)
			box.Write(configFile, broken)
			p := open(t, box, flow.Options{})
			summary := p.sees("recommended").press("enter").saveAndFinish().Summary(p.wizard.Page(0))
			wantFile(t, box, configFile, `{"expose": ["weather"]}`)
			if !strings.Contains(summary, "Saved "+configFile) {
				t.Errorf("summary:\n%s", summary)
			}
		})
	}
}

func TestALostAllowListIsAskedFor(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, "{\n  \"scan_timeout\": 90,\n  \"expose\": [\"wea")
	p := open(t, box, flow.Options{}).settle().press("s", "enter")
	p.sees("cannot be read as JSON", `3 | "expose": ["wea`).press("enter")
	p.sees("could not be read").press("enter").settle().press("enter").shows("Nothing is ticked")
	p.press("weather", "enter", "enter").acceptUntil("Save").saveAndFinish()
	wantFile(t, box, configFile, `{"scan_timeout": 90, "expose": ["weather"]}`)
}

func TestAFileChangedMeanwhileIsRefusedAndTheAnswersKept(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"command": "~/gone/lcp"}`)
	p := open(t, box, flow.Options{}).settle().press("enter").settle()
	const theirs = `{"command": "~/gone/lcp", "scan_timeout": 5}`
	box.Write(configFile, theirs)
	p.press("y").sees("changed the file meanwhile")
	wantFile(t, box, configFile, theirs)
	p.press("enter").saveAndFinish()
	wantFile(t, box, configFile, `{"scan_timeout": 5}`)
}

func TestAProgramFromTheRepositoryRunsOnlyOnceApproved(t *testing.T) {
	t.Parallel()
	box, _ := project(t)
	ran := filepath.Join(box.Root, "ran")
	lcp := box.Venv(filepath.Join(box.Root, "elsewhere")).InstallLCP(probetest.LCP{})
	box.Script("tools/lcp", ": >"+ran+"\nexec "+lcp+` "$@"`)
	box.Write(configFile, `{"command": "tools/lcp"}`)
	box.Commit("tools/lcp", configFile)

	p := open(t, box, flow.Options{}).settle().press("s").acceptUntil("Nothing to save")
	p.press("enter").choose("Review what came").sees("tools/lcp", "git tracks").press("enter").settle()
	wantNoFile(t, ran)
	p.choose("Review what came").settle().press("y").sees("lcp works")
	box.Read(ran)
}

func TestInstallingShowsItsOutputAndProbesAgain(t *testing.T) {
	t.Parallel()
	box, _ := project(t)
	lcp := box.Venv(filepath.Join(box.Root, "tool")).InstallLCP(probetest.LCP{})
	gate, asked := filepath.Join(box.Root, "go-on"), filepath.Join(box.Root, "asked")
	box.Script(filepath.Join(box.Bin, "pipx"), `[ "$1" = install ] || exit 1
: >`+asked+`
printf 'fetching https://me:hunter2@example.com/lcp \033[2J\n'
while [ ! -e `+gate+` ]; do /bin/sleep 0.02; done
/bin/ln -s `+lcp+" "+box.Bin)

	p := open(t, box, flow.Options{}).sees("❯ Install lcp with pipx").press("enter").shows("pipx install")
	wantNoFile(t, asked)
	p.press("y").until("its output", func() bool { return strings.Contains(p.text(), "fetching") })
	p.shows(`https://***@example.com/lcp \x1b[2J`)
	box.Write(gate, "")
	p.sees("lcp works")
}

func TestLibraryOpensOnTheStepThatFixesIt(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"expose": ["weather"]}`)
	open(t, box, flow.Options{Library: "yaml"}).sees("Which libraries may", "[x] yaml").press("enter").saveAndFinish()
	wantFile(t, box, configFile, `{"expose": ["weather", "yaml"]}`)
}

func TestSubProjectsNeedNoChoice(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	for _, part := range []string{"api", "worker"} {
		box.Write(part+"/pyproject.toml", "")
		box.Venv(part+"/.venv").Install(part, "1.0")
	}
	open(t, box, flow.Options{}).sees("All is well", "for 2 sub-projects", "✓ api Python", "✓ worker Python", "❯ Finish")
}

func TestTiedEnvironmentsAreAskedAboutEvenWhenTheFirstWorks(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Venv("venv").Install("tides", "2.0")
	open(t, box, flow.Options{}).sees("equal claim", "❯ Choose among the 2").press("enter").settle().press("enter").saveAndFinish()
	wantFile(t, box, configFile, `{"scan_python": ".venv/bin/python"}`)
}

func TestRepairingAtOnceKeepsWhatMayBeDeliberate(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"command": "~/gone/lcp", "scan_python": "~/gone/bin/python", "team": "a", "expose": ["weather", "remote"]}`)
	open(t, box, flow.Options{}).sees("❯ Remove \"scan_python\" and remove \"command\"").press("enter").saveAndFinish()
	wantFile(t, box, configFile, `{"team": "a", "expose": ["weather", "remote"]}`)
}

func TestOutsideAProjectAFolderCanBePicked(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	p := open(t, box, flow.Options{Dir: box.Home}).sees("~ is not a Python project", "Set up the global file")
	p.choose("Pick a project folder").press("nowhere", "enter").shows("is not a folder")
	p.press("ctrl+u", "~/fore", "tab").shows("~/forecast/").press("enter").sees("All is well", "weather 1.4.2")
}

func TestAFailedCandidateOpensAndCanBeProbedAgain(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	wrapper := box.Script(filepath.Join(box.Home, "bin/lcp"), `printf 'first line\n\033]0;title\007boom\n' >&2; exit 3`)
	box.Write(configFile, `{"command": "~/bin/lcp"}`)
	p := open(t, box, flow.Options{}).choose("~/bin/lcp").shows("bin/lcp --version", "exit status 3", "first line", `\x1b]0;title\aboom`)
	if strings.Contains(p.View().Content, "\x1b]") {
		t.Error("the program's escape sequence reached the terminal")
	}
	if err := os.Remove(wrapper); err != nil {
		t.Fatal(err)
	}
	box.Script(wrapper, "exec "+filepath.Join(box.Bin, "lcp")+` "$@"`)
	p.press("esc", "r").sees("All is well")
}

func TestAClientEntryCanBeApproved(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	ran := filepath.Join(box.Root, "ran")
	box.Script("tools/lcp-configure", ": >"+ran+"; exec "+probetest.Binary(t)+` "$@"`)
	box.Write(".cursor/mcp.json", `{"mcpServers": {"lcp": {"command": "${workspaceFolder}/tools/lcp-configure", "args": ["serve"]}}}`)
	box.Commit("tools", ".cursor")

	p := open(t, box, flow.Options{}).sees("until you approve it").choose("Review what came").sees(".cursor/mcp.json")
	wantNoFile(t, ran)
	p.settle().press("y").sees("All is well")
	box.Read(ran)
	if said := box.Run("trust", "--dry-run").Stdout; !strings.Contains(said, "Nothing here waits") {
		t.Error(said)
	}
}

func TestAnUnreadableAllowListIsNeverDroppedByDefault(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"expose": 7}`)
	p := open(t, box, flow.Options{}).settle().press("s", "enter").sees("❯ List the libraries again")
	p.choose("Allow every library").acceptUntil("Save").saveAndFinish()
	wantFile(t, box, configFile, `{}`)
}

func TestATypedProgramThatGitTracksNeedsApproval(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	ran := filepath.Join(box.Root, "ran")
	box.Script("tools/lcp", ": >"+ran+`; exec lcp "$@"`)
	box.Commit("tools/lcp")
	p := open(t, box, flow.Options{}).press("s", "enter").choose("Type a path").press("tools/lcp", "enter").sees("Let these run")
	wantNoFile(t, ran)
	p.press("y").shows("❯ tools/lcp").press("enter").acceptUntil("Save").saveAndFinish()
	wantFile(t, box, configFile, `{"command": "tools/lcp"}`)
}

func TestQuittingDuringASaveReportsWhetherItSaved(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"command": "~/gone/lcp"}`)
	p := open(t, box, flow.Options{}).settle().press("enter").settle().press("y", "q")
	result := p.wizard.Close()
	summary, saved := result.Summary(p.wizard.Page(0)), !strings.Contains(box.Read(configFile), "command")
	if !result.Cancelled || strings.Contains(summary, "Saved") != saved {
		t.Errorf("saved: %v, result: %+v, summary:\n%s", saved, result, summary)
	}
}

func TestEnterBeforeTheVerdictDoesNothing(t *testing.T) {
	t.Parallel()
	open(t, healthy(t), flow.Options{}).press("enter").shows("Launchers").sees("❯ Finish")
}

func TestBothRolesAreNamedWhileTheConfigStopsTheStart(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"expsoe": ["weather"]}`)
	open(t, box, flow.Options{}).sees("chosen: on PATH", "chosen: .venv in the project").press("s").shows("today: .venv/bin/python")
}

func TestTheVerdictSaysWhenNoScanWasProven(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"expose": ["yaml"]}`)
	open(t, box, flow.Options{}).sees("No fault was found: the server answers, but no scan was proven", "❯ Finish")
}

func TestAFileCutOffInItsAllowListIsOfferedARebuild(t *testing.T) {
	t.Parallel()
	for _, path := range []string{configFile, "../.lcp/config.json"} {
		box := healthy(t)
		box.Write(path, `{"scan_timeout": 90, "expose": ["wea`)
		p := open(t, box, flow.Options{}).sees("❯ Rebuild the file from what can be read recommended").press("enter")
		p.acceptUntil("Which libraries were").press("weather", "space", "enter").saveAndFinish()
		wantFile(t, box, path, `{"scan_timeout": 90, "expose": ["weather"]}`)
	}
}

func TestTheDetailViewGivesDoctorsFix(t *testing.T) {
	t.Parallel()
	box, _ := project(t)
	box.GlobalLCP(probetest.LCP{})
	bad := box.Script(filepath.Join(box.Home, "first", "lcp"), "echo Linear Chain Parser 3")
	box.Setenv("PATH", filepath.Dir(bad)+":"+box.Bin)
	result, heard := talk(t, box, "L2", "")
	for _, finding := range result.Report.Findings {
		if finding.Code == "launcher-not-lcp" && strings.Contains(words(heard), "Fix: "+finding.FixLine) {
			return
		}
	}
	t.Errorf("doctor found %+v, and the wizard said:\n%s", result.Report.Findings, heard)
}
