package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
)

// A machine is a scratch home with a project that has an environment.
type machine struct {
	testing.TB
	host    host.Host
	project string
}

func newMachine(tb testing.TB) machine {
	home := tb.TempDir()
	m := machine{tb, host.New(host.Linux, []string{"HOME=" + home, "PATH=" + filepath.Join(home, "bin")}), filepath.Join(home, "project")}
	m.write(".venv/bin/python", "")
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) path(name string) string { return filepath.Join(m.project, name) }

func (m machine) write(name, text string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.must(os.WriteFile(m.path(name), []byte(text), 0o755))
}

func (m machine) parse(text string) *File {
	return Parse(m.host, m.path(ProjectFileName), ScopeProject, []byte(text))
}

const globalName = "../.lcp/config.json"

// summary spells problems as code, with ! if fatal and + if repairable.
func summary(f *File) string {
	var words []string
	for _, p := range f.Problems {
		word := strings.TrimPrefix(string(p.Code), "config-")
		if p.Severity == SeverityFatal {
			word += "!"
		}
		if p.Repairable {
			word += "+"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

var ab = []string{"a", "b"}

var parseCases = []struct {
	text     string
	want     Settings
	problems string
}{
	{``, Settings{}, ""},
	{`{"$schema": "x", "_expose": ["a"], "comment": 1, "python": null, "command": "", "expose": [], "preload": ""}`, Settings{}, ""},
	{
		`{"command": "lcp", "python": "/opt/python 3/bin/python", "scan_python": "~/p", "scan_timeout": 1.5, "registries": ["https://example.com"], "expose": ["a", "b"], "preload": ["a", "b"]}`,
		Settings{"lcp", "/opt/python 3/bin/python", "~/p", 1.5, []string{"https://example.com"}, ab, ab},
		"",
	},
	{"\ufeff{\"expose\": [\"a\", \"b\",] // c\r\n}", Settings{Expose: ab}, "encoding+ trailing-comma+ comments"},
	{`{"expose": ["a"`, Settings{}, "syntax!"},
	{`null`, Settings{}, "not-object!"},
	{`{"expose": "a, b", "preload": [" a b", ""]}`, Settings{Expose: ab, Preload: ab}, "loose-value+ loose-value+"},
	{`{"scan_timeout": "30s"}`, Settings{ScanTimeout: 30}, "loose-value+"},
	{`{"scan_timeout": "2 minutes"}`, Settings{ScanTimeout: 120}, "loose-value+"},
	{`{"scanTimeout": " 30"}`, Settings{ScanTimeout: 30}, "misspelt-key+ loose-value+"},
	{`{"scan_timeout": 0, "preload": true, "registries": {"url": "x"}}`, Settings{}, "bad-value bad-value bad-value"},
	{`{"scan_timeout": "NaN"}`, Settings{}, "bad-value"},
	{`{"scan_timeout": 1e30}`, Settings{}, "bad-value"},
	{`{"command": "` + strings.Repeat("a ", maxPath) + `"}`, Settings{}, "bad-value!"},
	{`{"python": false}`, Settings{}, "bad-value!"},
	{`{"scan_python": "C:\new\target"}`, Settings{}, "path-escape!"},
	{`{"python": "a\u001b[2J"}`, Settings{}, "bad-value!"},
	{`{"python": " \"/a b/python\" "}`, Settings{Python: "/a b/python"}, "loose-value+"},
	{`{"pythonPath": "/p", "lcpCommand": "/l", "scan-pyhton": "/s"}`, Settings{Python: "/p", Command: "/l", ScanPython: "/s"}, "misspelt-key+ misspelt-key+ misspelt-key+"},
	{`{"registry": "a,b"}`, Settings{Registries: ab}, "misspelt-key+ loose-value+ unused"},
	{`{"registries": "https://me:se,cret@example.com"}`, Settings{}, "registry-unusable"},
	{`{"registries": ["https://me:123/secret@example.com", "https://example.com"]}`, Settings{}, "registry-unusable"},
	{`{"registries": ["a", "example.com/r?token=x"]}`, Settings{Registries: []string{"a"}}, "registry-unusable"},
	{`{"registries": ["https://example.com/repo@main"]}`, Settings{Registries: []string{"https://example.com/repo@main"}}, ""},
	{`{"expose": "` + strings.Repeat("a ", MaxEntries+1) + `"}`, Settings{}, "too-large!"},
	{`{"preload": "` + strings.Repeat("a", maxPath+1) + `"}`, Settings{}, "too-large"},
	{`{"scan_mode": "inprocess", "reload": true, "team": {"x": 1}}`, Settings{}, "unused unknown-key unknown-key"},
	{`{"python": "/a", "python": "/b", "pythonPath": "/c"}`, Settings{Python: "/b"}, "duplicate-key duplicate-key"},
	{`{"expose": "a b", "exposed": ["a", "b"], "expose": ["a", "b"]}`, Settings{Expose: ab}, "duplicate-key+ duplicate-key+"},
	{`{"expsoe": ["a", "b"]}`, Settings{Expose: ab}, "misspelt-key!+"},
	{`{"expose": ["a"], "expose": []}`, Settings{}, "expose-in-doubt!"},
	{`{"expose": null, "Expose": ["a"]}`, Settings{}, "expose-in-doubt!"},
	{`{"allowlist": ["a"]}`, Settings{}, "expose-in-doubt!"},
	{`{"lcp": {"expose": ["a"]}}`, Settings{}, "expose-in-doubt!"},
	{`{"expose": [" ", ""]}`, Settings{}, "expose-in-doubt!"},
	{`{"expose": ["a", 1]}`, Settings{}, "expose-in-doubt!"},
	{`{"expose": false}`, Settings{}, "expose-in-doubt!"},
	{`{"expose": ["*"]}`, Settings{Expose: []string{"*"}}, "expose-wildcard!"},
	{`{"expose": ["a", "b.*"], "preload": ["a", "b"]}`, Settings{Expose: []string{"a", "b.*"}, Preload: ab}, "expose-wildcard preload-not-exposed"},
	{`{"python": ".venv", "scan_python": "./.venv/bin/", "command": ".venv/"}`, Settings{Python: ".venv/bin/python", ScanPython: "./.venv/bin/python", Command: ".venv/bin/lcp"}, "environment-folder+ environment-folder+ environment-folder+"},
	{`{"command": "/x/python3.12"}`, Settings{Python: "/x/python3.12"}, "command-is-python+"},
	{`{"command": "/a b/python -m lcp", "python": null}`, Settings{Python: "/a b/python"}, "command-is-python+"},
	{`{"cmd": ["python3", "-m", "lcp"]}`, Settings{Python: "python3"}, "misspelt-key+ command-is-python+"},
	{`{"command": "/x/python", "python": "/y/python"}`, Settings{Python: "/y/python"}, "command-is-python"},
	{`{"command": "lcp serve-all"}`, Settings{Command: "lcp"}, "loose-value+"},
	{`{"command": ["uvx", "lcp"]}`, Settings{}, "command-arguments"},
	{`{"command": "/opt/uv tools/bin/lcp"}`, Settings{Command: "/opt/uv tools/bin/lcp"}, ""},
	{`{"command": "/opt/my env - old/lcp"}`, Settings{Command: "/opt/my env - old/lcp"}, ""},
	{`{"command": "/opt/python - copy/bin/lcp"}`, Settings{Command: "/opt/python - copy/bin/lcp"}, ""},
	{`{"command": "lcp serve-all --expose a"}`, Settings{}, "command-arguments!"},
	{`{"command": "uvx lcp", "args": ["serve-all", "--expose", "a"]}`, Settings{}, "command-arguments expose-in-doubt!"},
	{"{" + strings.Repeat(`"a": 1,`, MaxKeys+1) + "}", Settings{}, "too-large!"},
}

func TestParse(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, c := range parseCases {
		f := m.parse(c.text)
		if diff := cmp.Diff(c.want, f.Settings); diff != "" || summary(f) != c.problems {
			t.Errorf("%.90s\nhas problems %q, want %q\n%s", c.text, summary(f), c.problems, diff)
		}
	}
}

func TestMessagesGiveThePositionAndTheCorrection(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for text, want := range map[string]string{
		"{\n  \"exposed\": [\"a\"]}":            `line 2, column 3: "exposed" is not a key; write "expose"`,
		`{"python": "C:\bin\target"}`:           `write "C:/bin/target"`,
		`{"expose": "a,b"}`:                     `write ["a","b"]`,
		`{"registries": "https://example.com"}`: `write ["https://example.com"]`,
	} {
		if got := m.parse(text).Problems[0].Error(); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	var schema jsonschema.Schema
	encoded, err := json.Marshal(Schema())
	m.must(err)
	m.must(json.Unmarshal(encoded, &schema))
	resolved, err := schema.Resolve(nil)
	m.must(err)
	if len(schema.Properties) != len(Keys)+1 {
		t.Errorf("the schema has %d properties for %d keys and $schema", len(schema.Properties), len(Keys))
	}
	for _, key := range append([]Key{"_note", "unknown"}, Keys...) {
		for _, value := range []string{`"x"`, `30`, `0`, `true`, `["x"]`, `["a b"]`, `[1]`, `{}`} {
			text := `{"$schema": "x", "` + string(key) + `": ` + value + `}`
			var instance any
			m.must(json.Unmarshal([]byte(text), &instance))
			if err, f := resolved.Validate(instance), m.parse(text); (err == nil) != (len(f.Problems) == 0) {
				t.Errorf("%s: the schema says %v, the reader %q", text, err, summary(f))
			}
		}
	}
}

func FuzzReadAndRepair(f *testing.F) {
	for _, c := range parseCases {
		f.Add([]byte(c.text))
	}
	m := newMachine(f)
	f.Fuzz(func(t *testing.T, raw []byte) {
		before := m.parse(string(raw))
		for _, p := range before.Problems {
			if !slices.Contains(ProblemCodes, p.Code) || safetext.Line(p.Message) != p.Message {
				t.Fatalf("bad problem: %+v", p)
			}
		}
		draft := NewDraft(m.host, m.project, Lookup{Active: before}, ScopeProject)
		if draft.NeedsRebuild() {
			if draft.Rebuild() == nil && strings.Contains(summary(draft.File()), "syntax") {
				t.Fatalf("rebuilt as %q", draft.File().Raw)
			}
			return
		}
		if err := draft.Repair(); err != nil {
			t.Fatal(err)
		}
		after := draft.File()
		if diff := cmp.Diff(before.Settings, after.Settings); diff != "" || strings.Contains(summary(after), "+") {
			t.Fatalf("repaired as %q, with problems %q\n%s", after.Raw, summary(after), diff)
		}
		if strings.Contains(summary(before), "expose-in-doubt") && after.Fatal() == nil {
			t.Fatalf("a repair guessed the allow-list: %q", after.Raw)
		}
	})
}

func TestServerArgs(t *testing.T) {
	t.Parallel()
	settings := Settings{Command: "c", Python: "p", ScanPython: "s", ScanTimeout: 1.5, Registries: ab, Expose: ab, Preload: ab[1:]}
	const want = "--registry a --expose a --expose b --preload b --scan-python s --scan-timeout 1.5"
	if got := strings.Join(settings.ServerArgs(), " "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestListsMustFitTheSystemsCommandLine(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	text := `{"expose": [` + strings.Repeat(`"requests", `, 2000) + `"a"]}`
	for system, want := range map[host.OS]string{host.Linux: "", host.Windows: "too-large!"} {
		m.host.OS = system
		if got := summary(m.parse(text)); got != want {
			t.Errorf("%s: got %q, want %q", system, got, want)
		}
	}
}

func TestTheReleasedSchemaIsCurrent(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	raw, err := os.ReadFile("schema.json")
	m.must(err)
	doc, err := jsonc.Parse(raw)
	m.must(err)
	if !doc.Root().Equal(Schema()) {
		t.Error("schema.json is out of date; run go generate ./config")
	}
}
