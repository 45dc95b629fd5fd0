package declared

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
)

type files = map[string]string

var linux = Target{OS: host.Linux, Python: "3.12.1"}

func write(t testing.TB, dir string, contents files) {
	t.Helper()
	for name, text := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func setUp(t testing.TB, contents files) (h host.Host, dir string) {
	t.Helper()
	dir = t.TempDir()
	write(t, dir, contents)
	return host.New(host.Linux, []string{"HOME=" + t.TempDir()}), dir
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func has(versions files) func(string) (string, bool) {
	return func(name string) (string, bool) {
		version, ok := versions[name]
		return version, ok
	}
}

// wanted lists what an empty environment lacks.
func wanted(p Project, target Target) string {
	var list []string
	for _, missing := range p.Compare(target, has(nil)).Missing {
		list = append(list, strings.TrimSpace(missing.NormalName+" "+missing.Wanted))
	}
	return strings.Join(list, "; ")
}

func names(requirements []Requirement) string {
	var list []string
	for _, requirement := range requirements {
		list = append(list, requirement.NormalName)
	}
	return strings.Join(list, " ")
}

const (
	needsA = "[project]\nname = 'app'\ndependencies = ['a>=1']\n"
	forked = `
[[package]]
name = "a"
version = "1.0"
resolution-markers = ["python_full_version < '3.10'"]
[[package]]
name = "a"
version = "2.0"
resolution-markers = ["python_full_version == '3.10.*'", "python_full_version >= '3.11'"]
[[package]]
name = "Indirect_One"
version = "3"
`
	pixiLock = `
environments:
  default:
    packages:
      linux-64:
      - conda: https://c.test/linux-64/numpy-2.1.0-py312_0.conda
      - conda: https://c.test/noarch/python-graphviz-0.20-pyh_0.conda
      - conda: https://c.test/linux-64/zlib-1.3-h_0.conda
      - pypi: https://p.test/a-1.5-py3-none-any.whl
      win-64:
      - conda: https://c.test/win-64/numpy-2.0.0-py312_0.conda
packages:
- {conda: "https://c.test/linux-64/numpy-2.1.0-py312_0.conda", depends: ["python >=3.12"]}
- {conda: "https://c.test/win-64/numpy-2.0.0-py312_0.conda", depends: [python]}
- {conda: "https://c.test/noarch/python-graphviz-0.20-pyh_0.conda", purls: ["pkg:pypi/graphviz?source=hash-mapping"]}
- {conda: "https://c.test/linux-64/zlib-1.3-h_0.conda", purls: []}
- {pypi: "https://p.test/a-1.5-py3-none-any.whl", name: a, version: '1.5'}
`
)

var formats = map[string]struct {
	files               files
	wanted, development string
}{
	"PEP 621": {files{"pyproject.toml": `
[project]
name = "My.App"
dependencies = ["A_b[x] (>=1, <2)", "n<2; python_version<'3.9'", "n>=2; python_version>='3.9'", "w; os_name=='nt'", "u @ https://h/u;v", 7]
optional-dependencies = {all = ["my-app[x]", "e"]}
[dependency-groups]
dev = ["g", "a-b", {include-group = "x"}]`, "requirements.txt": "-e .\nr"}, "a-b >=1,<2; n >=2; u", "e g r"},
	"dynamic": {files{
		"pyproject.toml": "[project]\ndynamic = ['dependencies']\n[tool.setuptools.dynamic]\ndependencies = {file = ['deps.txt']}",
		"deps.txt":       "a~=1.2",
	}, "a ~=1.2", ""},
	"Poetry 1": {files{"pyproject.toml": `
[tool.poetry.dependencies]
python = "^3.9"
a = "^0.2.3"
b = [{version = "~1.2", python = "<3.9"}, {version = "~2.1", python = "^3.9"}]
c = {version = "1.0", optional = true}
d = ">= 1 < 2 || 3.*"
e = {git = "https://h/e"}
f = {version = "*", platform = "win32"}
[tool.poetry.group.test.dependencies]
g = "*"`}, "a >=0.2.3,<0.3; b >=2.1,<2.2; d >=1,<2||==3.*; e", "c g"},
	"Poetry 2, with a stray uv.lock": {files{
		"pyproject.toml": needsA + "[tool.poetry.dependencies]\nz = {source = 'x'}",
		"poetry.lock":    "[[package]]\nname='a'\nversion='1.1'\nmarkers={main='os_name==\"nt\"'}\n[[package]]\nname='a'\nversion='1.2'",
		"uv.lock":        forked,
	}, "a 1.2", ""},
	"uv fork":      {files{"pyproject.toml": needsA, "uv.lock": forked}, "a 2.0", ""},
	"local folder": {files{"pyproject.toml": needsA, "uv.lock": "[[package]]\nname='a'\nversion='1'\nsource={editable='a'}"}, "a >=1", ""},
	"virtual":      {files{"pyproject.toml": needsA, "uv.lock": "[[package]]\nname='a'\nversion='1'\nsource={virtual='a'}"}, "", ""},
	"pylock":       {files{"pyproject.toml": needsA, "pylock.toml": "[[packages]]\nname='a'\nversion='1.4'"}, "a 1.4", ""},
	"pip": {files{
		"requirements.txt": "--index-url https://u:p@h\n-rsub/more.txt\n--constraint=c.txt\n" +
			"# note \\\na==1 \\\r\n  --hash=sha256:0 # why\n" +
			"-e git+https://h/x@v1#egg=b&subdirectory=s\n./local\nhttps://h/c-1-py3-none-any.whl\nx.tar.gz\ngit+ssh://git@h/y\nzope.event",
		"sub/more.txt":         "-r ../requirements.txt\nm",
		"c.txt":                "unused==1",
		"requirements-dev.txt": "-r requirements.txt\nd",
	}, "m; a ==1; b; c; zope-event", "d"},
	"pip folder":  {files{"requirements/base.txt": "a", "requirements/prod.txt": "-r base.txt\np"}, "a", "p"},
	"pip-compile": {files{"requirements.in": "a", "requirements.txt": "a==1.1\nindirect==2"}, "a 1.1", ""},
	"pipenv": {files{
		"Pipfile": "[packages]\nA = '*'\nb = {version = '>=1'}\nw = {sys_platform = \"== 'win32'\"}\n" +
			"e1839a8 = {path = '.'}\n[docs]\nd = '*'",
		"Pipfile.lock": `{"default": {"a": {"version": "==1.0"}}}`,
	}, "a 1.0; b >=1", "d"},
	"setup.cfg": {files{
		"setup.cfg": "[options]\ninstall_requires =\n  a>=1 # why\n\n  w;os_name=='nt'\n  b\nx = y\n" +
			"[options.extras_require]\nt = file: t.txt",
		"t.txt": "d",
	}, "a >=1; b", "d"},
	"conda": {files{"environment.yml": `
dependencies:
- python=3.10
- conda-forge::numpy=1.26.4=py310_0
- pytorch >=2|1.13
- zlib
- graphviz=12
- scipy # [win]
- pip: [graphviz==0.20, -r more.txt]`, "more.txt": "m"}, "numpy ==1.26.4.*; torch >=2||==1.13.*; graphviz ==0.20; m", ""},
	"pixi": {files{
		"pixi.toml": "[dependencies]\nnumpy='*'\npython-graphviz='*'\nzlib='*'\n[pypi-dependencies]\na='*'\n" +
			"[target.win.dependencies]\nscipy='*'\n[feature.t.dependencies]\npytest='*'",
		"pixi.lock": pixiLock,
	}, "numpy 2.1.0; graphviz 0.20; a 1.5", "pytest"},
}

func TestFormats(t *testing.T) {
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			p := Read(setUp(t, format.files))
			equal(t, wanted(p, linux), format.wanted)
			equal(t, names(p.Development), format.development)
			equal(t, p.Unreadable, nil)
		})
	}
}

func TestByteOrderMarks(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a==1\r\nb\r\n")
	for _, text := range []string{utf16, "\ufeffa==1\nb"} {
		equal(t, wanted(Read(setUp(t, files{"requirements.txt": text})), linux), "a ==1; b")
	}
}

func TestCompare(t *testing.T) {
	h, dir := setUp(t, files{
		"requirements.txt": "-c c.txt\nok==2.1.0\nGone\nOld>=1\nodd>=1\narm; platform_machine=='arm64'", "c.txt": "old>=2",
	})
	got := Read(h, dir).Compare(linux, has(files{"ok": "2.1.0+cpu", "old": "1.5", "odd": "nightly"}))
	equal(t, got, Comparison{
		Missing: []Mismatch{{Name: "Gone", NormalName: "gone", File: filepath.Join(dir, "requirements.txt")}},
		Drifted: []Mismatch{{Name: "old", NormalName: "old", Wanted: ">=2", Installed: "1.5", File: filepath.Join(dir, "c.txt")}},
		Judged:  3,
	})
	equal(t, got.Fits(), false)
}

func TestWorkspaceMembersUseTheRootsLock(t *testing.T) {
	h, dir := setUp(t, files{
		"pyproject.toml": "[tool.uv.workspace]\nmembers = ['./libs/*']\nexclude = ['libs/out']", "uv.lock": forked,
		"libs/in/pyproject.toml": needsA, "libs/out/pyproject.toml": needsA,
	})
	equal(t, Read(h, filepath.Join(dir, "libs", "out")).Lock, "")
	member := Read(h, filepath.Join(dir, "libs", "in"))
	equal(t, wanted(member, Target{Python: "3.9"}), "a 1.0")
	equal(t, wanted(member, Target{}), "a 1.0 or 2.0")
	equal(t, fmt.Sprint(member.Locked(linux, "A")), "2.0true")
	equal(t, fmt.Sprint(member.Locked(Target{}, "a")), "false")
	equal(t, fmt.Sprint(member.Locked(Target{}, "indirect.one")), "3true")
}

func TestTheCacheFollowsEveryFile(t *testing.T) {
	h, dir := setUp(t, nil)
	for _, step := range []struct {
		change files
		wanted string
	}{
		{files{"requirements/base.txt": "-r ../x/more.txt"}, ""},
		{files{"x/more.txt": "m"}, "m"},
		{files{"pyproject.toml": needsA}, "a >=1"},
		{files{"uv.lock": forked}, "a 2.0"},
		{files{"uv.lock": strings.Replace(forked, "2.0", "2.1", 1)}, "a 2.1"},
	} {
		write(t, dir, step.change)
		time.Sleep(15 * time.Millisecond) // file times are coarser than the clock
		equal(t, wanted(Read(h, dir), linux), step.wanted)
		cached, _ := filecache.At[Project](h, "declared", cacheFormat, dir).Load()
		equal(t, wanted(cached, linux), step.wanted)
	}
}

func TestUnreadableFilesAreNamedAndNotQuoted(t *testing.T) {
	h, dir := setUp(t, files{
		"token": "secret", "p/pyproject.toml": "\nsecret = = 1", "p/environment.yml": "[secret", "p/Pipfile.lock": "secret",
		"p/requirements.txt": "a\n-r ../token\n-r gone.txt", "p/setup.cfg": strings.Repeat("\n", maxManifestSize+1), "p/Pipfile/x": "",
		"p/pixi.toml": "a = " + strings.Repeat("[", 2<<20),
	})
	p := Read(h, filepath.Join(dir, "p"))
	got := files{}
	for _, file := range p.Unreadable {
		got[filepath.Base(file.Path)] = file.Reason
	}
	equal(t, got, files{
		"pyproject.toml": "not valid TOML (line 2)", "environment.yml": "not valid YAML", "Pipfile.lock": "not valid JSON",
		"token": "outside the project, and not a .txt, .in or .pip file", "gone.txt": "no such file",
		"setup.cfg": "larger than 4 MiB", "Pipfile": "not a regular file", "pixi.toml": "not valid TOML (line 1)",
	})
	equal(t, wanted(p, linux), "a")
}

func TestIncludesAreBounded(t *testing.T) {
	chain := files{"requirements.txt": "-r x/0"}
	for i := range 2 * maxFiles {
		chain[fmt.Sprint("x/", i)] = fmt.Sprintf("-r %d\n-c %[1]d", i+1)
	}
	p := Read(setUp(t, chain))
	if len(p.Unreadable) != 1 || p.Unreadable[0].Reason != "the project refers to more than 200 files" {
		t.Errorf("got %v", p.Unreadable)
	}
}

func TestInlineScript(t *testing.T) {
	_, dir := setUp(t, files{
		"a.py": "#!/bin/x\n# /// script\r\n# requires-python = '>=3.11'\n#\n# dependencies = [\n#  'a<3',\n# ]\n# ///\n# more\nimport a",
		"b.py": "# /// script\n# dependencies = []\nimport a\n# ///",
	})
	script, found := InlineScript(filepath.Join(dir, "a.py"))
	equal(t, []any{found, script.RequiresPython, wanted(script, linux)}, []any{true, ">=3.11", "a <3"})
	_, found = InlineScript(filepath.Join(dir, "b.py"))
	equal(t, found, false)
}

func TestMarkers(t *testing.T) {
	for marker, want := range map[string]truth{
		`python_version > "3.9" and 'linux' in sys_platform`:    yes,
		`platform_machine == "x" or os_name not in "nt java"`:   yes,
		`(platform_machine == "x" or extra == "y") and "3">"2"`: unknown,
		`platform_machine == "x" and python_version < "3"`:      no,
		`python_full_version >= "3.12"`:                         yes,
		`python_full_version == "3.12.4"`:                       unknown,
		`python_full_version > "3.12"`:                          unknown,
		`os_name == "nt" junk`:                                  unknown,
		strings.Repeat("(", 1<<20):                              unknown,
	} {
		if got := (Target{OS: host.Linux, Python: "3.12"}).evaluate(marker); got != want {
			t.Errorf("%.60s: got %v, want %v", marker, got, want)
		}
	}
}

func randomVersion(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return pick("", "", "", "1!") + pick("0", "1", "2") + pick("", ".0", ".1", ".0.0", ".1.10", ".0.0.1") +
		pick("", "", "", "a1", "rc2") + pick("", "", "", ".post1") + pick("", "", "", ".dev3")
}

func TestOppositeSpecifiersNeverAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, b := randomVersion(random), randomVersion(random)
		if satisfies(a+"+cpu", "=="+a) != yes || satisfies(a, poetrySpecifier("~"+a)) != yes && !strings.Contains(a, "!") ||
			satisfies(a, "=="+b) != satisfies(a, "!="+b).not() || satisfies(a, ">="+b) != satisfies(b, "<="+a) ||
			satisfies(a, "<"+b+",>="+b) != no {
			t.Fatalf("%s against %s", a, b)
		}
	}
}

func TestDamagedFilesStillGiveEachNameOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		h, dir := setUp(t, formats[name].files)
		paths := slices.Sorted(maps.Keys(formats[name].files))
		for range 60 {
			path := paths[random.IntN(len(paths))]
			text := formats[name].files[path]
			write(t, dir, files{path: text[:random.IntN(len(text)+1)] + text[random.IntN(len(text)+1):]})
			p := readProject(h, dir)
			all := strings.Fields(names(slices.Concat(p.Dependencies, p.Development)))
			slices.Sort(all)
			equal(t, slices.Compact(slices.Clone(all)), all)
			empty := p.Compare(linux, has(nil))
			equal(t, empty.Judged, len(empty.Missing))
		}
	}
}
