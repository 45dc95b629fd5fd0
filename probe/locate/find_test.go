package locate_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/probe/locate"
)

// scenario is a machine, and what Find must say of it. Paths are as in files.
type scenario struct {
	name      string
	os        host.OS
	tree, env files
	from      string

	own, fallback, pointer  string
	subs                    []string
	mainCheckout, says      string // says is a part of the fault's words
	noUserSite              bool
	manager                 locate.Manager // checked if given
	fault                   locate.FaultKind
	fix                     string // checked if given
	deletes                 bool   // checked with fix
	rivals, strays, skipped []string
}

var systemSpecific = regexp.MustCompile(`\bbin\b|home = /|os_name|-64\b|lib/python|/\.(cache|config|local|pyenv|direnv)/`)

// system is Linux unless the scenario names one. On Windows it is Windows, unless the scenario depends on the system.
func (s scenario) system() host.OS {
	if s.os == "" && hosttest.OS == host.Windows && !systemSpecific.MatchString(fmt.Sprint(s.tree, s.env, s.own)) {
		return host.Windows
	}
	return cmp.Or(s.os, host.Linux)
}

func check(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, s.system(), s.tree, s.env)
			p := locate.Find(m.Host, m.path(s.from))
			own, fault := *cmp.Or(p.Chosen(), &locate.Env{}), *cmp.Or(p.Fault, &locate.Fault{})
			var skipped []string
			for _, skip := range p.Skipped {
				skipped = append(skipped, skip.Path)
			}
			var subs []string
			for _, sub := range p.SubProjects {
				subs = append(subs, sub.Dir)
				checkInvariants(t, sub)
			}
			m.samePaths("own", []string{cmp.Or(p.Own, &locate.Env{}).Root}, s.own)
			m.samePaths("fallback", []string{cmp.Or(p.Fallback, &locate.Env{}).Root}, s.fallback)
			m.samePaths("sub-projects", subs, s.subs...)
			m.samePaths("main checkout", []string{p.MainCheckout}, s.mainCheckout)
			if own.NoUserSite != s.noUserSite || !strings.Contains(filepath.ToSlash(fault.Detail), filepath.ToSlash(m.expand(s.says))) {
				t.Errorf("NoUserSite is %v, and the fault says %q", own.NoUserSite, fault.Detail)
			}
			m.samePaths("pointer", []string{own.Pointer}, s.pointer)
			m.samePaths("rivals", roots(p.Rivals), s.rivals...)
			m.samePaths("strays", roots(p.Strays), s.strays...)
			m.samePaths("skipped", skipped, s.skipped...)
			if s.manager != "" && own.Manager != s.manager {
				t.Errorf("manager is %q, want %q", own.Manager, s.manager)
			}
			fix := fault.Repair.Line(m.OS)
			checkFix := s.fix != "" && hosttest.OS != host.Windows // fixes are spelt with POSIX paths
			if fault.Kind != s.fault || checkFix && (fix != m.expand(s.fix) || fault.RepairDeletes != s.deletes) {
				t.Errorf("fault is %q, deletes %v: %s\nwant %q, deletes %v: %s", fault.Kind, fault.RepairDeletes, fix, s.fault, s.deletes, m.expand(s.fix))
			}
			checkInvariants(t, p)
		})
	}
}

func checkInvariants(t *testing.T, p locate.Project) {
	t.Helper()
	if p.Fault != nil && (p.Chosen() != nil || p.Fault.Repair == nil || p.Fault.Detail == "") {
		t.Errorf("a fault needs words, a fix and no environment: %+v, own %+v", p.Fault, p.Own)
	}
	if p.Own != nil && (p.Own.Fault != nil || p.Own.Isolated() || p.Own.Source == "" || !slices.Contains(roots(slices.Concat(p.Envs, p.Active)), p.Own.Root)) {
		t.Errorf("not fit to be the project's own: %+v among %v", p.Own, roots(p.Envs))
	}
	if strict := p.OwnOnly(); strict.Fallback != nil || (strict.Own == nil) == (strict.Fault == nil) || p.Own != nil && p.Fallback != nil {
		t.Errorf("with no fallback, it needs either an environment or a fault: %+v", strict)
	}
	for i, e := range p.Envs {
		if slices.ContainsFunc(p.Envs[:i], func(earlier locate.Env) bool { return locate.SameEnv(e, earlier) }) {
			t.Errorf("%s is listed twice", e.Root)
		}
	}
}

func (m *machine) samePaths(what string, got []string, want ...string) {
	m.Helper()
	var paths []string
	for _, path := range want {
		if path != "" {
			path = m.path(path)
		}
		paths = append(paths, path)
	}
	if !slices.Equal(got, paths) {
		m.Errorf("%s is %q, want %q", what, got, paths)
	}
}

func roots(envs []locate.Env) (paths []string) {
	for _, e := range envs {
		paths = append(paths, e.Root)
	}
	return paths
}

const (
	pyproject = "[project]\nname = \"My_App\"\n"
	// The place of Poetry's environment for the project, less the Python version.
	poetryEnv = "~/.cache/pypoetry/virtualenvs/my-app-$SHA($P)-py"
	numpyFile = "/lib/python3.12/site-packages/numpy-2.0.dist-info/METADATA"
)

func TestEnvironmentsInTheTree(t *testing.T) {
	t.Parallel()
	check(t, []scenario{
		{name: "nothing"},
		{name: "a bare manifest is no fault", tree: files{"pyproject.toml": pyproject, "requirements.txt": ""}},
		{name: ".venv", tree: files{".venv": "venv"}, own: ".venv", manager: locate.Venv},
		{name: "any name", tree: files{"py 312": "venv"}, own: "py 312"},
		{name: "a conda prefix", tree: files{"env": "conda"}, own: "env", manager: locate.Conda},
		{name: "Windows", os: host.Windows, tree: files{".venv": "venv"}, own: ".venv"},
		{name: "a folder that only has the name", tree: files{"env/prod.yaml": "", ".env": "KEY=1", "venv/notes": ""}},
		{name: "equal claims", tree: files{"a": "venv", "venv": "venv", ".venv": "venv"}, own: ".venv", rivals: []string{"venv", "a"}},
		{name: "a link to a neighbour is no rival", tree: files{"real": "venv", ".venv": "-> real"}, own: "real"},
		{name: "a link out of the project", tree: files{"~/e": "venv", ".venv": "-> $HOME/e"}, own: ".venv", pointer: ".venv"},
		{name: "the project is the virtualenv", tree: files{".": "venv", "main.py": ""}, own: "."},

		{name: "base deleted", tree: files{".venv": "broken", "venv": "venv"}, fault: locate.BaseDeleted, fix: "python3 -I -m venv --clear $P/.venv", deletes: true},
		{name: "the fix spares a project that is a virtualenv", tree: files{".": "broken", "main.py": ""}, fault: locate.BaseDeleted, fix: "python3 -I -m venv $P/.venv"},
		{name: "an old wreck does not matter", tree: files{"a-old": "broken", "b-new": "venv"}, own: "b-new"},
		{name: "base upgraded", tree: files{".venv": "uv-venv", ".venv/bin/python": "-> $HOME/python3.13", "~/python3.13": ""}, fault: locate.BaseUpgraded, fix: "uv venv --clear $P/.venv", deletes: true},
		{name: "no interpreter", tree: files{".venv/pyvenv.cfg": "home = /usr/bin"}, fault: locate.NoInterpreter, fix: "python3 -I -m venv $P/.venv"},
		{name: "broken behind a link", tree: files{"~/e": "broken", ".venv": "-> $HOME/e"}, fault: locate.BaseDeleted, fix: "python3 -I -m venv --clear $HOME/e", deletes: true},
		{name: "only packages", tree: files{".venv/lib/python3.12/site-packages/a.py": ""}, fault: locate.NoInterpreter, fix: "python3 -I -m venv $P/.venv"},
		{name: "no pyvenv.cfg", tree: files{".venv/bin/python": ""}, fault: locate.NoInterpreter, fix: "rm -r $P/.venv/bin/python && python3 -I -m venv $P/.venv"},
		{name: "a dangling link", tree: files{".venv": "-> gone"}, fault: locate.DanglingLink, skipped: []string{".venv"}},
		{name: "a looping link", tree: files{"env": "-> env", "venv": "venv"}, own: "venv", skipped: []string{"env"}},

		{
			name: "an empty uv .venv beside Poetry's", own: poetryEnv + "3.12", strays: []string{".venv"},
			tree: files{"pyproject.toml": pyproject, "poetry.lock": "", "uv.lock": "", ".venv": "uv-venv", poetryEnv + "3.12": "venv"},
		},
		{
			name: "a uv .venv in use beside Poetry's", own: ".venv",
			tree: files{"pyproject.toml": pyproject, "poetry.lock": "", ".venv": "uv-venv", ".venv" + numpyFile: "", poetryEnv + "3.12": "venv"},
		},
		{name: "an empty uv .venv beside a full venv", tree: files{"uv.lock": "", ".venv": "uv-venv", "venv": "venv", "venv" + numpyFile: ""}, own: "venv", strays: []string{".venv"}},
		{name: "an empty uv .venv beside an empty venv", tree: files{"uv.lock": "", ".venv": "uv-venv", "venv": "venv"}, own: ".venv"},
	})
}

func TestActivatedEnvironments(t *testing.T) {
	t.Parallel()
	other := files{"VIRTUAL_ENV": "$HOME/other"}
	installed := "~/other/lib/python3.12/site-packages/my_app-1.dist-info/direct_url.json"
	check(t, []scenario{
		{name: "with no evidence", tree: files{"~/other": "venv", "pyproject.toml": pyproject}, env: other, fallback: "~/other"},
		{name: "stale", tree: files{"~/other": "venv", ".venv": "venv"}, env: other, own: ".venv"},
		{name: "deleted", env: other, skipped: []string{"~/other"}},
		{name: "does not hide a broken one", tree: files{"~/other": "venv", ".venv": "broken"}, env: other, fault: locate.BaseDeleted},
		{name: "settles rivals", tree: files{"venv": "venv", ".venv": "venv"}, env: files{"VIRTUAL_ENV": "$P/venv/"}, own: "venv"},
		{name: "conda", tree: files{"~/c/envs/x": "conda"}, env: files{"CONDA_PREFIX": "$HOME/c/envs/x"}, fallback: "~/c/envs/x"},
		{name: "conda's base", tree: files{"~/c": "conda"}, env: files{"CONDA_PREFIX": "$HOME/c", "CONDA_DEFAULT_ENV": "base"}},
		{name: "conda's base by its files", tree: files{"~/c": "conda", "~/c/condabin/conda": ""}, env: files{"CONDA_PREFIX": "$HOME/c"}},
		{name: "pipx's", tree: files{"~/other": "venv", "~/other/pipx_metadata.json": ""}, env: other},
		{name: "uvx's", tree: files{"~/c/archive-v0/x": "uv-venv"}, env: files{"VIRTUAL_ENV": "$HOME/c/archive-v0/x"}},
		{name: "uv would not use it", tree: files{"~/app": "venv", "uv.lock": ""}, env: files{"VIRTUAL_ENV": "$HOME/app"}, fault: locate.NotCreated},
		{name: "Poetry would, but nothing ties it", tree: files{"~/other": "venv", "poetry.lock": ""}, env: other, fault: locate.NotCreated},
		{name: "its name is no tie", tree: files{"~/app": "venv", "poetry.lock": ""}, env: files{"VIRTUAL_ENV": "$HOME/app"}, fault: locate.NotCreated},
		{name: "tied by .project", tree: files{"~/other": "venv", "~/other/.project": "$P\n", "poetry.lock": ""}, env: other, own: "~/other"},
		{name: "tied by an install", tree: files{"~/other": "venv", installed: `{"url":"file://$P"}`, "pyproject.toml": pyproject, "poetry.lock": ""}, env: other, own: "~/other"},
		{name: "another checkout's", tree: files{"~/other": "venv", installed: `{"url":"file://$P-2"}`, "pyproject.toml": pyproject, "poetry.lock": ""}, env: other, fault: locate.NotCreated},
		{name: "the repository's", tree: files{".git/HEAD": "", ".venv": "venv", "a/poetry.lock": ""}, from: "a", env: files{"VIRTUAL_ENV": "$P/.venv"}, fault: locate.NotCreated, says: "$P/.venv"},
		{name: "a sibling's", tree: files{".git/HEAD": "", "b/.venv": "venv", "a/poetry.lock": ""}, from: "a", env: files{"VIRTUAL_ENV": "$P/b/.venv"}, fault: locate.NotCreated},
	})
}

func TestLookingUpAndDown(t *testing.T) {
	t.Parallel()
	const worktree = "gitdir: $P/.git/worktrees/fix\n"
	two := files{"backend/.venv": "venv", "services/mail/venv": "venv"}
	check(t, []scenario{
		{name: "from a sub-folder", tree: files{".venv": "venv", "a/b/c.py": ""}, from: "a/b", own: ".venv"},
		{name: "through a link to a sub-folder", tree: files{".venv": "venv", "a/c.py": "", "~/short": "-> $P/a"}, from: "~/short", own: ".venv"},
		{name: "the nearest", tree: files{".venv": "venv", "a/.venv": "venv"}, from: "a", own: "a/.venv"},
		{name: "not above the repository", tree: files{"../.venv": "venv", ".git/HEAD": ""}},
		{name: "not home's", tree: files{"~/.venv": "venv", "~/.git/HEAD": ""}},
		{name: "home is no project", tree: files{"~/.venv": "venv", "~/uv.lock": ""}, from: "~"},
		{name: "but may have one activated", tree: files{"~/.venv": "venv"}, from: "~", env: files{"VIRTUAL_ENV": "$HOME/.venv"}, fallback: "~/.venv"},
		{name: "home is not searched", tree: files{"~/work/.venv": "venv"}, from: "~"},
		{name: "not a neighbour outside a repository", tree: files{"../scraper": "venv"}},
		{name: "not from a .git file alone", tree: files{".git/HEAD": "", ".venv": "venv", "wt/fix/.git": worktree}, from: "wt/fix"},
		{name: "a worktree is told to sync", tree: files{".git/HEAD": "", ".venv": "venv", "wt/.git": worktree, "wt/uv.lock": ""}, from: "wt", fault: locate.NotCreated, fix: "uv sync --project $P/wt"},
		{name: "nor a worktree's for the main checkout", tree: files{".git/HEAD": "", "wt/.git": worktree, "wt/.venv": "venv"}},

		{name: "one sub-project", tree: files{"backend/.venv": "venv", "web/package.json": ""}, own: "backend/.venv"},
		{name: "from beside it", tree: files{".git/HEAD": "", "backend/.venv": "venv", "web/package.json": ""}, from: "web", own: "backend/.venv"},
		{name: "not from another Python project", tree: files{".git/HEAD": "", "backend/.venv": "venv", "cli/pyproject.toml": ""}, from: "cli"},
		{name: "two levels down", tree: files{"services/api/.venv": "venv"}, own: "services/api/.venv"},
		{name: "four", tree: files{"a/b/c/d/.venv": "venv"}, own: "a/b/c/d/.venv"},
		{name: "not five", tree: files{"a/b/c/d/e/.venv": "venv"}},
		{name: "not other people's", tree: files{"node_modules/x/.venv": "venv", "examples/a/.venv": "venv", "~/x/.venv": "venv", "link": "-> $HOME/x"}},
		{name: "kept out of tree", tree: files{"api/poetry.lock": "", "~/.cache/pypoetry/virtualenvs/api-$SHA($P/api)-py3.12": "venv"}, own: "~/.cache/pypoetry/virtualenvs/api-$SHA($P/api)-py3.12"},
		{name: "several", tree: two, own: "backend/.venv", subs: []string{"backend", "services/mail"}},
		{name: "several, one activated", tree: two, env: files{"VIRTUAL_ENV": "$P/services/mail/venv"}, own: "services/mail/venv", subs: []string{"backend", "services/mail"}},
		{name: "one made, one not", tree: files{"a/uv.lock": "", "b/.venv": "venv"}, own: "b/.venv", subs: []string{"a", "b"}},
		{name: "the only one is not made", tree: files{"backend/uv.lock": ""}, fault: locate.NotCreated, fix: "uv sync --project $P/backend"},
		{name: "unmade tooling is no fault", tree: files{"setup.py": "", "docs/Pipfile": ""}},
		{name: "the top's fault comes first", tree: files{"uv.lock": "", "docs/.venv": "venv"}, fault: locate.NotCreated},
	})
}

func TestAHugeFolderIsNotListed(t *testing.T) {
	t.Parallel()
	tree := files{}
	for i := range 600 {
		tree[fmt.Sprint("file", i)] = ""
	}
	m := newMachine(t, scenario{}.system(), tree, nil)
	if p := locate.Find(m.Host, m.project); len(p.Skipped) != 1 || p.Skipped[0].Path != m.project {
		t.Errorf("the limit is not reported: %+v", p.Skipped)
	}
	for _, root := range []string{"backend/.venv", "venv"} {
		m.add(files{root: "venv"})
		m.samePaths("own", roots(locate.Find(m.Host, m.project).Envs)[:1], root)
	}
}

func TestRootAndIsPython(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		tree     files
		root     string
		isPython bool
	}{
		{files{"a/main.go": ""}, "a", false},
		{files{"a/main.py": ""}, "a", true},
		{files{"a/x": "", "requirements.txt": ""}, ".", true},
		{files{"a/api/setup.py": ""}, "a", true},
		{files{"a/api/.venv": "venv"}, "a/api", true},
	} {
		m := newMachine(t, scenario{}.system(), c.tree, nil)
		if p := locate.Find(m.Host, m.path("a")); p.Root != m.path(c.root) || p.IsPython != c.isPython {
			t.Errorf("%v: root %s, IsPython %v", c.tree, p.Root, p.IsPython)
		}
	}
}

// Whatever the mix of managers and damage, the answer is well formed, and a
// stranger's activated environment never changes one that rests on evidence.
func TestRandomProjects(t *testing.T) {
	t.Parallel()
	names := strings.Fields(`pyproject.toml uv.lock poetry.lock poetry.toml Pipfile pdm.lock .pdm-python hatch.toml pixi.toml
		environment.yml .python-version .envrc mise.toml .venv venv api/.venv web/uv.lock .pixi/envs/default .direnv/python-3.12 ` + poetryEnv + "3.12")
	texts := []string{"", "venv", "venv", "uv-venv", "conda", "broken", "-> gone", "-> .", "\x00\xff[", "..", pyproject, "layout python", "name: x\ndependencies: [python]"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		tree := files{"~/stranger": "venv", "~/.pyenv/versions/3.12.4": "base"}
		for range 1 + random.IntN(5) {
			tree[names[random.IntN(len(names))]] = texts[random.IntN(len(texts))]
		}
		m := newMachine(t, scenario{}.system(), tree, nil)
		plain, activated := locate.Find(m.Host, m.project), locate.Find(m.With("VIRTUAL_ENV", m.path("~/stranger")), m.project)
		checkInvariants(t, plain)
		checkInvariants(t, activated)
		if plain.Own != nil && (activated.Own == nil || *activated.Own != *plain.Own) {
			t.Errorf("own %+v became %+v", plain.Own, activated.Own)
		}
		if t.Failed() {
			t.Fatalf("in %q", tree)
		}
	}
}
