package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/config/host/hosttest"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safefile"
)

func (m machine) draft(target Scope) *Draft {
	return NewDraft(m.host, m.project, Find(m.host, m.project), target)
}

// save writes a draft, checks that it predicted the result, and returns the active file.
func (m machine) save(d *Draft) *File {
	m.Helper()
	m.must(safefile.NewStore(m.host).Apply(m.project, d.Changes()...))
	found := Find(m.host, m.project)
	if !slices.Equal(m.names(found), m.names(d.Lookup())) || string(found.Active.Raw) != string(d.Lookup().Active.Raw) {
		m.Errorf("the draft predicted %v, but there is %v", m.names(d.Lookup()), m.names(found))
	}
	return found.Active
}

// wantJSON reads the paths in want as this system's.
func (m machine) wantJSON(f *File, want string) {
	m.Helper()
	doc, err := jsonc.Parse(f.Raw)
	m.must(err)
	want = strings.NewReplacer("HOME", filepath.ToSlash(m.host.Home()), `"/`, `"`+filepath.ToSlash(hosttest.Path("/"))).Replace(want)
	if got := strings.ReplaceAll(doc.Root().String(), `\\`, "/"); got != want {
		m.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSetRebasesPaths(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for typed, want := range map[string]string{
		m.path(".venv/bin/python"): ".venv/bin/python",
		"~/project/.venv":          ".venv/bin/python",
		m.path("python"):           "./python",
		m.path("~/python"):         "./~/python",
		"python3":                  "python3",
		"~/env/bin/python":         "~/env/bin/python",
		"../env/bin/python":        "HOME/env/bin/python",
	} {
		d := m.draft(ScopeProject)
		m.must(d.Set(KeyScanPython, typed))
		m.wantJSON(d.File(), `{"scan_python":"`+want+`"}`)
	}
	d := m.draft(ScopeGlobal)
	m.must(errors.Join(d.Set(KeyCommand, ".venv/bin/python"), d.Set(KeyScanTimeout, "90s"), d.Set(KeyExpose, "a,b"), d.Set(KeyPreload)))
	m.wantJSON(m.save(d), `{"python":"HOME/project/.venv/bin/python","scan_timeout":90,"expose":["a","b"]}`)
}

func TestSetRefusesWhatCannotBeUsed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(ProjectFileName, `{"expose": ["a"]}`)
	d := m.draft(ScopeProject)
	for _, c := range [][]string{{"expose", ""}, {"expose", "*"}, {"scan_timeout", "-1"}, {"command", "uvx lcp"}, {"python", "a", "b"}, {"python", "\xff"}, {"other", "x"}} {
		if _, refused := errors.AsType[*Problem](d.Set(Key(c[0]), c[1:]...)); !refused || len(d.Changes()) > 0 {
			t.Errorf("%q was accepted", c)
		}
	}
}

func TestSetAndUnsetCoverEverySpelling(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(ProjectFileName, `{"expose": ["a"], "token": "secret", "exposed": 1, "expose": [], "pythonPath": "/p", "registry": "https://u:secret@example.com"}`)
	d := m.draft(ScopeProject)
	m.must(errors.Join(d.Set(KeyExpose, "b"), d.Unset("token"), d.Set(KeyPython, "/q"), d.Unset(KeyRegistries), d.Unset(KeyPreload)))
	m.wantJSON(d.File(), `{"expose":["b"],"python":"/q"}`)
	if report := fmt.Sprint(d.Edits()); len(d.Edits()) != 5 || strings.Contains(report, "secret") {
		t.Errorf("reported %s", report)
	}
}

func TestAPythonGivenAsCommandIsEditedThroughEitherKey(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(ProjectFileName, `{"command": "/x/python"}`)
	d := m.draft(ScopeProject)
	m.must(d.Set(KeyCommand, "/x/lcp"))
	m.wantJSON(d.File(), `{"command":"/x/lcp"}`)
	d = m.draft(ScopeProject)
	m.must(d.Unset(KeyPython))
	m.wantJSON(d.File(), `{}`)
}

func TestNewProjectFileCarriesOverWhatItHides(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(globalName, `{"python": "env/bin/python", "exposed": "a", "registries": ["https://u:secret@example.com"], "mine": 1}`)
	d := m.draft(ScopeProject)
	m.must(errors.Join(d.SetProjectEnv(m.path(".venv/bin/python")), d.Repair(), d.Set(KeyExpose, "a")))
	if len(d.Changes()) > 0 || len(d.Edits()) > 0 || d.Lookup().Active.Scope != ScopeGlobal {
		t.Errorf("a file that says nothing new would be created: %v", d.Edits())
	}
	m.must(d.Set(KeyScanTimeout, "5"))
	m.wantJSON(d.File(), `{"python":"HOME/.lcp/env/bin/python","expose":["a"],"scan_python":".venv/bin/python","scan_timeout":5}`)
	m.must(d.Set(KeyPython, "/chosen/python"))
	m.wantJSON(m.save(d), `{"python":"/chosen/python","expose":["a"],"scan_timeout":5}`)
}

func TestSeedingKeepsTheProjectsEnvironmentScanned(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	d := m.draft(ScopeProject)
	if m.must(d.Repair()); len(d.Changes()) > 0 {
		t.Error("an empty file would be created")
	}
	m.must(errors.Join(d.SetProjectEnv(m.path(".venv/bin/python")), d.CarryOver(m.options("", "/usr/bin/python3", ""))))
	m.wantJSON(m.save(d), `{"python":"/usr/bin/python3","scan_python":".venv/bin/python"}`)
}

func TestANewFileCannotHideAnUnreadableAllowList(t *testing.T) {
	t.Parallel()
	for _, global := range []string{`{"expose": ["a", "b`, `{"expose": true}`, `{"allowed": ["a"]}`} {
		m := newMachine(t)
		m.write(globalName, global)
		d := m.draft(ScopeProject)
		if m.must(d.Set(KeyScanTimeout, "5")); !d.ExposeLost() || d.File().Fatal() == nil || len(d.Changes()) > 0 {
			t.Errorf("%s would be hidden by %s", global, d.File().Raw)
		}
		m.must(d.Set(KeyExpose, "a"))
		m.wantJSON(m.save(d), `{"scan_timeout":5,"expose":["a"]}`)
	}
}

func TestRebuild(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(LegacyFileName, "{\n 'pythonPath': '.venv'\n \"exposed\": \"a\", \"team\": {\"x\": 1}, \"command\": \"/cut")
	d := m.draft(ScopeProject)
	if d.Repair() == nil || d.Set(KeyPreload, "a") == nil || len(d.Changes()) > 0 {
		t.Error("a broken file was edited without a rebuild")
	}
	m.must(d.Rebuild())
	m.wantJSON(m.save(d), `{"python":".venv/bin/python","expose":["a"],"team":{"x":1}}`)
	if report := fmt.Sprint(d.Edits()); !strings.Contains(report, "could not recover command") {
		t.Errorf("reported %s", report)
	}
}

func TestRebuildNeverWidensTheAllowList(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const whole = "{\n \"python\": \"/p\",\n \"expose\": [\"a\", \"b\"],\n \"preload\": [\"c\"]\n}"
	for i := range whole {
		for _, text := range []string{whole[:i] + whole[i+1:], whole[:i] + `"` + whole[i:], whole[:i] + "]" + whole[i:], whole[:i]} {
			d := NewDraft(m.host, m.project, Lookup{Active: m.parse(text)}, ScopeProject)
			if !d.NeedsRebuild() || len(text) < strings.Index(whole, "expose")+len("expo") {
				continue
			}
			m.must(d.Rebuild())
			if f := d.File(); f.Fatal() == nil && (len(f.Settings.Expose) == 0 || slices.Contains(f.Settings.Expose, "c")) {
				t.Errorf("%q was rebuilt as %s", text, f.Raw)
			}
		}
	}
}

// randomFile returns a file as a person might keep it, and the parts that no edit concerns.
func randomFile(r *rand.Rand) (text string, untouched []string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	untouched = []string{`"team" :{"z":1.0,  "a":"\u00e9"}`}
	members := []string{
		untouched[0],
		pick(`"python": ".venv"`, `"pythonPath": "/p/python"`, `"command": "/p/python"`, `"python": null`),
		pick(`"expose": "a,b"`, `"exposed": ["a"]`, `"expose": ["a"], "expose": "a"`),
		pick(`"scan_timeout": "30s"`, `"scan_timeout": 3e1`, `"preload": ["a",]`),
	}
	r.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	newline := pick("\n", "\r\n")
	lead := pick(" ", newline+"\t", newline+"    ")
	if r.IntN(2) == 0 {
		untouched = append(untouched, "// keep, this"+newline)
		members[r.IntN(len(members))] += " " + untouched[1]
	}
	return pick("", "\ufeff") + "{" + lead + strings.Join(members, ","+lead) + pick("", ",") + newline + "}", untouched
}

func TestRandomEditsAreLosslessIdempotentAndUndoable(t *testing.T) {
	t.Parallel()
	choices := [][]string{{"python", "/q/python"}, {"python"}, {"scan_python", ".venv"}, {"scan_timeout", "7"}, {"scan_timeout"}, {"expose", "x", "y"}, {"preload", "x"}, {"registries", "https://example.com/r"}}
	for seed := range uint64(60) {
		m, r := newMachine(t), rand.New(rand.NewPCG(seed, 2))
		name := []string{ProjectFileName, LegacyFileName}[r.IntN(2)]
		text, untouched := randomFile(r)
		m.write(name, text)
		edit := choices[r.IntN(len(choices))]
		run := func() *Draft {
			d := m.draft(ScopeProject)
			m.must(errors.Join(d.Set(Key(edit[0]), edit[1:]...), d.Repair()))
			return d
		}

		saved := m.save(run())
		for _, key := range slices.DeleteFunc(slices.Clone(Keys), func(key Key) bool { return key == Key(edit[0]) }) {
			if diff := cmp.Diff(m.parse(text).Settings.Values(key), saved.Settings.Values(key)); diff != "" {
				t.Fatalf("seed %d: %q changed %s in %q\n%s", seed, edit, key, text, diff)
			}
		}
		lost := slices.ContainsFunc(untouched, func(part string) bool { return !strings.Contains(string(saved.Raw), part) })
		if lost || saved.Scope != ScopeProject || !json.Valid([]byte(strings.Replace(string(saved.Raw), "// keep, this", "", 1))) {
			t.Fatalf("seed %d: %q became %q", seed, text, saved.Raw)
		}
		if again := run(); len(again.Changes()) > 0 {
			t.Fatalf("seed %d: a second run would make %v", seed, again.Edits())
		}
		_, err := safefile.NewStore(m.host).Undo(m.project, nil)
		m.must(err)
		if restored, _ := os.ReadFile(m.path(name)); string(restored) != text || len(Find(m.host, m.project).Files()) != 1 {
			t.Fatalf("seed %d: undo gave %q, want %q", seed, restored, text)
		}
	}
}

func TestSetLauncherLeavesTheScanAsItWas(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file   string
		key    Key
		path   string
		result string
	}{
		{`{}`, KeyPython, "/new/python", `{"python":"/new/python","scan_python":".venv/bin/python"}`},
		{`{}`, KeyPython, ".venv/bin/python", `{"python":".venv/bin/python"}`},
		{`{}`, KeyCommand, "/new/lcp", `{"command":"/new/lcp"}`},
		{`{"python": "old/python"}`, KeyPython, "/new/python", `{"python":"/new/python","scan_python":"old/python"}`},
		{`{"python": "old/python"}`, KeyCommand, "/new/python", `{"python":"/new/python","scan_python":"old/python"}`},
		{`{"python": "old/python"}`, KeyPython, "", `{"scan_python":"old/python"}`},
		{`{"python": "gone/python"}`, KeyPython, "", `{}`},
		{`{"python": ".venv/bin/python"}`, KeyPython, "", `{}`},
		{`{"scan_python": "old/python"}`, KeyPython, "/new/python", `{"scan_python":"old/python","python":"/new/python"}`},
	} {
		m := newMachine(t)
		m.write("old/python", "")
		m.write(ProjectFileName, c.file)
		d := m.draft(ScopeProject)
		m.must(errors.Join(d.SetProjectEnv(m.path(".venv/bin/python")), d.SetLauncher(c.key, c.path)))
		m.wantJSON(d.File(), c.result)
	}
	m := newMachine(t)
	d := m.draft(ScopeProject)
	m.must(errors.Join(d.SetProjectEnv(""), d.SetLauncher(KeyPython, "/new/python")))
	if !d.MovesScan() {
		t.Error("the launcher would be scanned in place of a missing environment, unreported")
	}
}

func TestRebuildDropsRegistrySecrets(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for text, want := range map[string]string{
		`{"registries": ["https://example.com", "https://bob:S3CRET@host"]`:             `{"registries":["https://example.com"]}`,
		`{"registry": "https://bob:S3CRET@host" "registries": ["https://example.com"]}`: `{"registries":["https://example.com"]}`,
		`{"registries": [bob:S3CRET#x@host], "owner": "me@example.com"}`:                `{"owner":"me@example.com"}`,
	} {
		d := NewDraft(m.host, m.project, Lookup{Active: m.parse(text)}, ScopeProject)
		m.must(d.Rebuild())
		m.wantJSON(d.File(), want)
	}
}
