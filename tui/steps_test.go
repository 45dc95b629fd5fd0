package tui

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"lcp-configure/probe/probetest"
	"lcp-configure/probe/repair"
	"lcp-configure/tui/flow"
)

func TestAcceptingEveryDefaultChangesNoByte(t *testing.T) {
	t.Parallel()
	const full = "{\r\n\t\"note\": 1,\r\n\t\"preload\": [\"yaml\"], \"expose\": [\"yaml\", \"absent\", \"weather\"],\r\n" +
		"\t\"registries\": [\"https://me:pw@example.com/a\", \"https://example.com/b\"],\r\n" +
		"\t\"scan_timeout\": 60.0, \"scan_python\": \"./.venv/bin/python\", \"command\": \"lcp\"\r\n}"
	for name, files := range map[string]map[string]string{
		"no file":      {},
		"every key":    {configFile: full},
		"dead command": {configFile: `{"command": "~/gone/lcp"}`},
		"python alone": {configFile: `{"python": ".venv/bin/python"}`},
		"global file":  {"../.lcp/config.json": `{"expose": ["weather"], "command": "lcp"}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := healthy(t)
			for path, text := range files {
				box.Write(path, strings.ReplaceAll(text, "example.com", "127.0.0.1:"+registryPort(t)))
			}
			open(t, box, flow.Options{}).press("s").acceptUntil("Nothing to save")
		})
	}
}

func TestEveryStepWritesItsSetting(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	other := box.Venv("../envs/other")
	other.Install("tides", "2.0")
	url := "http://127.0.0.1:" + registryPort(t) + "/lcp"

	p := open(t, box, flow.Options{}).settle().press("s", "enter").choose("bin/lcp")
	p.choose("Type a path").press("~/envs/ot", "tab", "enter").sees("How many seconds")
	p.press("0", "enter").shows("scan_timeout").press("backspace", "90", "enter")
	p.shows(repair.OfficialRegistry[:40]).choose("Type a URL").press("http://me:hunter2@127.0.0.1").shows("http://***@127").press("enter")
	p.shows("cannot use").press("ctrl+u", url, "enter")
	p.sees("tides 2.0").press("tid", "enter", "remote", "enter").shows("2 ticked", "not installed").press("enter")
	p.settle().press("space", "enter").settle()
	if strings.Contains(p.text(), "hunter2") {
		t.Errorf("the password shows:\n%s", p.text())
	}
	p.saveAndFinish()
	wantFile(t, box, configFile, `{"command": "`+filepath.Join(box.Bin, "lcp")+`", "scan_python": "~/envs/other/bin/python", "scan_timeout": 90,
		"registries": ["`+url+`"], "expose": ["tides", "remote"], "preload": ["tides"]}`)
}

func TestBackKeepsAnswersAndTakingOneBackLeavesNoTrace(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).settle().press("s")
	p.acceptUntil("How many seconds").press("45", "enter").acceptUntil("Save")
	for range 8 {
		p.press("esc").settle()
	}
	p.shows("Launchers").press("s").acceptUntil("How many seconds").shows("❯ 45").press("ctrl+u").acceptUntil("Nothing to save")
}

func TestATypedPathIsProbedBeforeItIsAccepted(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Script("../impostor", "echo hello")
	p := open(t, box, flow.Options{}).press("s", "enter").choose("Type a path")
	p.press("~/impostor", "enter").sees("Where is lcp?", `answered "hello"`)
	p.press("ctrl+u", ".venv/bin/python", "enter").sees("Where is lcp?", "No module named lcp")
}

func TestChangingTheLauncherLeavesTheScanWhereItWas(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Venv("../tool").InstallLCP(probetest.LCP{})
	p := open(t, box, flow.Options{}).press("s", "enter").choose("Type a path").press("~/tool/bin/python", "enter")
	p.acceptUntil("Save").saveAndFinish()
	wantFile(t, box, configFile, `{"python": "~/tool/bin/python", "scan_python": ".venv/bin/python"}`)
}

func TestTheGlobalFileCanBeTheTarget(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	p := open(t, box, flow.Options{Global: true}).press("s").shows("❯ Every project").acceptUntil("How many seconds")
	p.press("45").acceptUntil("Save").saveAndFinish()
	wantFile(t, box, "../.lcp/config.json", `{"scan_timeout": 45}`)
	wantNoFile(t, box.Path(configFile))
}

func TestCancellingAtTheDiffWritesNothing(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	p := open(t, box, flow.Options{}).settle().press("s")
	p.acceptUntil("How many seconds").press("45").acceptUntil("Save").press("ctrl+c", "y")
	if result := p.wizard.Close(); !result.Cancelled {
		t.Errorf("result = %+v", result)
	}
	wantNoFile(t, box.Path(configFile))
}

func TestAKeyRightAfterEscapeIsNotLost(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).press("s", "enter").shows("Launcher 3/6")
	p.Update(tea.KeyPressMsg{Code: tea.KeyEscape, Mod: tea.ModAlt})
	p.shows("Launchers").press("s", "enter")
	p.Update(tea.KeyPressMsg{Code: 'j', Mod: tea.ModAlt})
	p.shows("❯ Every project").press("up").acceptUntil("How many seconds")
	if p.Update(tea.KeyPressMsg{Code: 'c', Mod: tea.ModAlt | tea.ModCtrl}); !p.cancelled {
		t.Error("Ctrl-C was lost")
	}
}

func TestNamesCanBeTypedOrPastedInARow(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).settle().press("s").acceptUntil("Which libraries may")
	p.press("weather", "space", "remote,", "space").shows("2 ticked: weather, remote")
	p.Update(tea.PasteMsg{Content: "pyyaml, weather\nother"})
	p.press("enter").shows("4 ticked: weather, remote, yaml, other")
}

func TestADraggedPathMayHaveEscapedSpaces(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Venv("../my env")
	p := open(t, box, flow.Options{}).press("s").acceptUntil("Whose libraries")
	p.choose("Type a path").press(`~/my\ env `, "enter").sees("How many seconds")
}

func TestEveryQuestionShowsBothRolesWithTheirReasons(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).settle().press("s")
	for range 8 {
		p.sees("lcp (on PATH)", "Scan interpreter today: .venv/bin/python (.venv in the project)").press("enter")
	}
	p.sees("lcp works", "on PATH", ".venv in the project")
}

func TestALongDiffScrollsAndTheButtonsMove(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	broken := "{\n" + strings.Repeat("oops\n", 40) + `"expose": ["weather"]`
	box.Write(configFile, broken)
	p := open(t, box, flow.Options{}).settle().press("enter").sees("❯ Save and prove", "↑↓ scroll")
	p.press("down", "down").shows("↑ 2 more", "❯ Save and prove").press("end").shows(`+ "expose"`)
	p.press("right").shows("❯ Go back").press("enter").shows("Launchers")
	wantFile(t, box, configFile, broken)
}

func TestATypedRegistryMustBeAnAddress(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).press("s").acceptUntil("Which registry").choose("Type a URL")
	p.press("example.com/lcp", "enter").shows("❯ example.com/lcp", "must be an http:// or https:// address")
}

func TestAPasswordIsMaskedWhileItIsTyped(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).press("s").acceptUntil("Which registry").choose("Type a URL")
	p.press("http://me:hunter2").shows("❯ http://me:*** ").press("ctrl+u", "http://example.com:8080").shows("❯ http://example.com:8080")
}

func TestAFailingPythonIsRunOnce(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	runs := box.Write(filepath.Join(box.Root, "runs"), "")
	box.Script("../broken/bin/python", "echo run >>"+runs+"; exit 1")
	box.Write(configFile, `{"scan_python": "~/broken/bin/python"}`)
	p := open(t, box, flow.Options{}).settle()
	p.press("s").acceptUntil("Nothing to save").press("enter").sees("A problem remains").press("esc")
	p.press("s").acceptUntil("How many seconds").press("45").acceptUntil("Which libraries may").shows("cannot be listed")
	p.acceptUntil("Save")
	if got := strings.Count(box.Read(runs), "run"); got != 1 {
		t.Errorf("the Python ran %d times", got)
	}
}

func TestTheCursorEditsTheRealTextBehindAMask(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).press("s").acceptUntil("Which registry").choose("Type a URL")
	p.press("http://me:hunter2@host/ab", "left", "X").shows("❯ http://***@host/aXb")
	if reversed := regexp.MustCompile(`aX(\x1b\[[\d;]*m)*\x1b\[7[\d;]*mb`); !reversed.MatchString(p.View().Content) {
		t.Errorf("the cursor is not on the b: %q", p.View().Content)
	}
}

func TestOneKeyExposesTheDeclaredDependencies(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write("pyproject.toml", "[project]\nname = \"forecast\"\ndependencies = [\"pyyaml\"]\n")
	box.Write(configFile, `{"expose": ["weather"]}`)
	p := open(t, box, flow.Options{}).settle().press("s").acceptUntil("Which libraries may")
	p.shows("❯ [ ] yaml declared, PyYAML 6.0.2 [x] weather").press("+").shows("1 ticked: yaml")
	open(t, box, flow.Options{}).settle().press("e").saveAndFinish()
	wantFile(t, box, configFile, `{"expose": ["yaml"]}`)
}
