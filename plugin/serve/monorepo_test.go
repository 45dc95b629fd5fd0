package serve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/probe/probetest"
	"lcp-configure/probe/resolver"
)

// subProject makes a folder with its own environment, in which weather has that version.
func (s setUp) subProject(dir, version string) setUp {
	s.Write(dir+"/pyproject.toml", fmt.Sprintf("[project]\nname = %q\ndependencies = ['weather', 'common']\n", filepath.Base(dir)))
	s.venv = s.Venv(dir + "/.venv")
	s.install("weather", version, "since_"+version[:1])
	s.install("common", "1.0", "shared")
	return s
}

func newMonorepo(t *testing.T) (root setUp, global *probetest.Venv) {
	box := probetest.New(t)
	root = setUp{Sandbox: box, t: t}
	root.subProject("services/billing", "1.0").install("ledger", "1.0", "post")
	root.subProject("services/search", "2.0").install("ranker", "1.0", "rank")
	return root, box.GlobalLCP(lcp{})
}

func (a agent) resolveAt(name, path string) string {
	return a.Call("resolve_library", object{"name": name, "path": path}).Raw
}

func TestOneConnectionServesEverySubProject(t *testing.T) {
	t.Parallel()
	s, _ := newMonorepo(t)
	s.Write("services/new/requirements.txt", "weather==3.0\nonlynew\n")
	s.Write("services/new/uv.lock", "")
	a := s.connect()
	tool := a.Request("tools/list", nil).Get(`result.tools.#(name=="resolve_library")`)
	wantText(t, tool.Get("description").Str, "path")
	wantEqual(t, "the path's type", tool.Get("inputSchema.properties.path.type").Str, "string")

	wantText(t, a.Resolve("weather").Raw, "services/billing has 1.0", "services/search has 2.0", "path")
	for range 2 {
		wantText(t, a.resolveAt("weather", "services/search/app/main.py"), `"sub_project":"services/search"`, `"version":"2.0"`)
		wantEqual(t, "the functions", a.functions("weather"), "since_2")
		wantText(t, a.resolveAt("Weather", s.Path("services/billing")), `"sub_project":"services/billing"`, `"version":"1.0"`)
		wantEqual(t, "the functions", a.functions("weather"), "since_1")
	}
	wantEqual(t, "who has ranker", a.wantAPI("ranker", "1.0", "rank").Get("sub_project").Str, "services/search")
	a.wantAPI("common", "1.0", "shared")
	wantEqual(t, "weather after other resolves", a.functions("weather"), "since_1")
	wantText(t, a.resolveAt("weather", "services/new"), `"isError":true`, "services/new", "Fix:")
	wantText(t, a.Call("resolve_library", object{"name": "onlynew"}).Raw, "services/new", "Fix:")
	a.wantAPI("ledger", "1.0", "post")
	wantEqual(t, "the scans", s.imports(), "weather weather ranker common ledger")

	s.subProject("services/new", "3.0")
	wantText(t, a.resolveAt("weather", "services/new"), `"version":"3.0"`)
}

func TestLookupsFollowTheResolveThatWasSentLast(t *testing.T) {
	t.Parallel()
	s, _ := newMonorepo(t)
	billing := s.subProject("services/billing", "1.0")
	wait := fmt.Sprintf("import os, time\nwhile not os.path.exists(%q): time.sleep(0.01)\ndef since_1(): ...\n", s.Path("go"))
	billing.venv.InstallPackage(probetest.Package{Name: "weather", Source: wait})
	a := s.connect()
	a.Send(call("50", "resolve_library", `{"name":"weather","path":"services/billing"}`))
	wantText(t, a.resolveAt("weather", "services/search"), `"version":"2.0"`)
	s.Write("go", "")
	wantText(t, a.Receive(), `"id":50`, `"version":"1.0"`)
	wantEqual(t, "the functions", a.functions("weather"), "since_2")
}

func TestAStaleSubProjectServerFinishesItsCalls(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(lcp{Release: probetest.V1})
	s := setUp{Sandbox: box, t: t}
	s.subProject("services/search", "2.0")
	billing := s.subProject("services/billing", "1.0")
	billing.venv.InstallLCP(lcp{Release: probetest.V1})
	names := []string{"one", "two", "three", "four"}
	for _, name := range names {
		s.Write(billing.installEditable(name, "services/billing/"+name), "def f(): ...\n")
	}
	a := s.connect()
	for i, name := range names { // local code gets a process to itself, so each makes the server stale for the others
		a.Send(call(fmt.Sprint(50+i), "resolve_library", fmt.Sprintf(`{"name":%q,"path":"services/billing"}`, name)))
	}
	for range names {
		wantText(t, a.Receive(), `"symbol_count"`, `"sub_project":"services/billing"`)
	}
}

func TestOnlyAMonorepoHasAPath(t *testing.T) {
	t.Parallel()
	s, _ := newMonorepo(t)
	s.Write(configFile, `{"scan_python": "services/billing/.venv/bin/python"}`)
	s.Commit(configFile)
	wantText(t, s.connect().resolveAt("weather", "services/search"), `"version":"2.0"`)
	s.Project = s.Path("services/search")
	a := s.connect()
	wantEqual(t, "it has a path", strings.Contains(a.Request("tools/list", nil).Raw, `"path"`), false)
	a.wantAPI("weather", "2.0", "since_2")
}

func TestManySubProjectsShareFewServersAndOneScan(t *testing.T) {
	t.Parallel()
	s, global := newMonorepo(t)
	for i := range 48 {
		s.subProject(fmt.Sprint("services/s", i), "2.0")
	}
	a := s.connect()
	for i := range 6 {
		wantText(t, a.resolveAt("weather", fmt.Sprint("services/s", i)), `"version":"2.0"`)
	}
	live := 0
	for _, server := range global.Servers() {
		if _, err := os.Stat(fmt.Sprint("/proc/", server.PID)); err == nil {
			live++
		}
	}
	if live > 1+resolver.MaxSubProjectServers || s.imports() != "weather" {
		t.Errorf("%d servers are running, after the scans %q", live, s.imports())
	}
	a.Close()
	awaitGone(t, global.Servers()[len(global.Servers())-1].PID)

	warm := s.Run("warm")
	if rows := strings.Count(warm.Stdout, "✓ services/"); rows != 50 || strings.Count(s.imports(), "weather") != 2 {
		t.Errorf("after the scans %q, warm gave %+v", s.imports(), warm)
	}
}

func TestAWorktreeIsReadFromItsOwnFiles(t *testing.T) {
	t.Parallel()
	for way, arrange := range standIns {
		for _, folder := range []string{"../feature", ".claude/worktrees/feature"} {
			t.Run(way+" "+folder, func(t *testing.T) {
				t.Parallel()
				s := arrange(t)
				s.install("demo", "1.0", "greet")
				s.Write("pyproject.toml", "[project]\nname = 'shop'\ndependencies = ['demo']\n")
				s.Write(s.installEditable("shop", "src"), "def on_main(): ...\n")
				// As setuptools does for a flat layout.
				s.Write("flat/__init__.py", "def on_main(): ...\n")
				s.Write(filepath.Join(s.venv.Site, "flat.pth"), "import flat_finder\n")
				s.Write(filepath.Join(s.venv.Site, "flat_finder.py"), fmt.Sprintf(`import sys, importlib.util
class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, %q) if name == "flat" else None
sys.meta_path.append(Finder())
`, s.Path("flat/__init__.py")))
				s.Commit("pyproject.toml", "src", "flat")
				s.Git("worktree", "add", "--quiet", folder)
				s.Project = s.Path(folder)
				s.Write("src/shop/__init__.py", "def on_branch(): ...\n")
				s.Write("flat/__init__.py", "def on_branch(): ...\n")

				a := s.connect()
				a.wantAPI("demo", "1.0", "greet")
				a.wantAPI("shop", "0.1", "on_branch")
				a.wantAPI("flat", "0.0.0", "on_branch")
			})
		}
	}
}
