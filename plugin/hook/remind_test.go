package hook

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/probetest"
)

func TestImportedModules(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"print(1)":                                      "",
		"import a, b.c as d\r\n":                        "a b.c",
		"\ufeffimport a; import b":                      "a b",
		"try: import a\nexcept E: pass":                 "a",
		"def f():\n\tfrom a.b import c as d, e":         "a.b.c a.b.e",
		"from a import (  # why\n  b,\n  c,\n)\nx = 1":  "a.b a.c",
		"from a import *\nimport b, \\\n c":             "a b c",
		"from . import a\nfrom .b import c":             "",
		"# import a\nx = 'import b'\nimportant = 1":     "",
		"'''\nimport a\n'''\nimport b # it's\nimport c": "b c",
		"f(x,\nimport a":                                "a",
	} {
		if got := strings.Join(importedModules(source), " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestAnyTextYieldsOnlyImportNames(t *testing.T) {
	t.Parallel()
	pieces := []string{"import ", "from ", " import", "a", ".", "..", "/", ",", "(", ")", "\n", "\\", `"`, `'''`, "#", "*", "\xff", ";", " "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var source strings.Builder
		for range random.IntN(12) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		if modules := importedModules(source.String()); slices.ContainsFunc(modules, func(m string) bool { return !library.IsImportName(m) }) {
			t.Fatalf("%q gave %q", source.String(), modules)
		}
	}
}

// named is the list of libraries in the reminder for a write, in a new conversation.
func named(box *probetest.Sandbox, content string) string {
	reason := call(box, time.Now().String()+content, "Write", probetest.Object{"file_path": box.Path("tools/a.py"), "content": content})
	_, list, _ := strings.Cut(reason, "imports ")
	list, _, _ = strings.Cut(list, ", and nothing")
	return list
}

func TestTheReminderNamesOnlyInstalledThirdPartyLibraries(t *testing.T) {
	t.Parallel()
	box, venv := working(t)
	venv.InstallPackage(probetest.Package{Name: "PyYAML", Import: "yaml"})
	for _, name := range []string{"dataclasses", "shop", "helpers"} {
		venv.Install(name, "1.0")
	}
	box.Write(filepath.Join(project.Open(box.Host(), box.Project).Scan.SitePackages()[0], "google/protobuf/__init__.py"), "")
	box.Write("src/shop/__init__.py", "")
	box.Write("tools/helpers.py", "")
	for content, want := range map[string]string{
		"print(1)":                                     "",
		"import os, sys, dataclasses":                  "",
		"import shop, helpers, absent, PyYAML":         "",
		"import yaml, demo.sub\nfrom demo import a, b": "demo, yaml",
		"from google import protobuf":                  "google.protobuf",
	} {
		if got := named(box, content); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
	box.Write(".lcp-config.json", `{"expose": ["yaml"]}`)
	if hidden, both := named(box, "import demo"), named(box, "import demo, yaml"); hidden != "" || both != "yaml" {
		t.Errorf("with an allow-list: %q and %q", hidden, both)
	}
}

func TestAWriteWithNoLibraryDoesNotUseUpTheReminder(t *testing.T) {
	t.Parallel()
	box, _ := working(t)
	for tool, input := range map[string]probetest.Object{
		"Edit":      {"file_path": "a.py", "old_string": "x", "new_string": "import demo"},
		"MultiEdit": {"file_path": "a.py", "edits": []probetest.Object{{"new_string": "'''"}, {"new_string": "import demo"}}},
	} {
		removal := probetest.Object{"file_path": "a.py", "old_string": "import demo", "new_string": "import os"}
		if first, then := call(box, tool, "Edit", removal), call(box, tool, tool, input); first != "" || then == "" {
			t.Errorf("%s: %q, then %q", tool, first, then)
		}
	}
}

func TestTheReminderGoesByTheSubProjectOfTheFile(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	for dir, name := range map[string]string{"api": "flask", "tools": "click"} {
		box.Write(dir+"/pyproject.toml", "[project]\nname = '"+dir+"'\n")
		box.Venv(dir+"/.venv").Install(name, "1.0")
	}
	box.Commit("api/pyproject.toml", "tools/pyproject.toml")
	if got := named(box, "import flask, click"); got != "click" {
		t.Errorf("got %q", got)
	}
}

func TestACachedVerdictEndsWithAnyChangeThatStopsAStart(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*probetest.Sandbox, *probetest.Venv){
		"a new config":    func(box *probetest.Sandbox, _ *probetest.Venv) { box.Write(".lcp-config.json", "{oops") },
		"a global config": func(box *probetest.Sandbox, _ *probetest.Venv) { box.Write(box.Home+"/.lcp/config.json", "{oops") },
		"no lcp":          func(box *probetest.Sandbox, _ *probetest.Venv) { _ = os.RemoveAll(box.Bin) },
		"no interpreter":  func(_ *probetest.Sandbox, venv *probetest.Venv) { _ = os.RemoveAll(filepath.Dir(venv.Python)) },
		"another PATH":    func(box *probetest.Sandbox, _ *probetest.Venv) { box.Setenv("PATH", box.Home) },
	} {
		box, venv := working(t)
		probetest.Eventually(t, "the verdict to be cached", func() bool {
			return SessionStart(box.Host(), box.Project) == nil && project.KnownGood(box.Host(), box.Project)
		})
		spoil(box, venv)
		if SessionStart(box.Host(), box.Project) == nil || named(box, "import demo") != "" {
			t.Errorf("%s went unnoticed", name)
		}
	}
}

func switchOff(box *probetest.Sandbox) {
	box.Write(box.Home+"/.claude.json", `{"projects": {"`+filepath.ToSlash(box.Project)+`": {"disabledMcpServers": ["plugin:lcp:lcp"]}}}`)
}

func TestNothingIsDeniedIfLCPCannotAnswerOrTheReminderIsOff(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*probetest.Sandbox){
		"the option is off":     func(box *probetest.Sandbox) { box.Setenv(reminderOption, "false") },
		"the server is off":     switchOff,
		"the last start failed": func(box *probetest.Sandbox) { probe.LastStart{Time: time.Now()}.Save(box.Host(), box.Project) },
		"lcp is yet to be downloaded": func(box *probetest.Sandbox) {
			_ = os.Remove(filepath.Join(box.Bin, "lcp"))
			box.Script(filepath.Join(box.Bin, "uvx"), "exit 1")
		},
	} {
		box, _ := working(t)
		before := named(box, "import demo")
		change(box)
		if after := named(box, "import demo"); before != "demo" || after != "" {
			t.Errorf("%s: %q before, %q after", name, before, after)
		}
	}
}

func TestAFailedStartIsReportedUntilSomethingChanges(t *testing.T) {
	t.Parallel()
	box, venv := working(t)
	record := func(failure string) {
		probe.LastStart{Time: time.Now(), Failure: failure}.Save(box.Host(), box.Project)
	}
	record("")
	if reply := SessionStart(box.Host(), box.Project); reply != nil {
		t.Errorf("a slow start: %s", reply.SystemMessage)
	}
	record("Cause: c\nFix: f")
	if reply := SessionStart(box.Host(), box.Project); reply == nil || !strings.Contains(reply.SystemMessage, "Cause: c\nFix: f\nOr") {
		t.Errorf("a failed start: %+v", reply)
	}
	venv.InstallLCP(probetest.LCP{})
	if err := os.Chtimes(venv.LCP(), time.Time{}, time.Now()); err != nil { // the file system's clock is coarser
		t.Fatal(err)
	}
	if reply := SessionStart(box.Host(), box.Project); reply != nil {
		t.Errorf("after a repair: %s", reply.SystemMessage)
	}
	box.Write(".lcp-config.json", "{oops")
	switchOff(box)
	if reply := SessionStart(box.Host(), box.Project); reply != nil {
		t.Errorf("with the server switched off: %s", reply.SystemMessage)
	}
}
