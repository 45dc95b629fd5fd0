package serve_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// setUp is one way to serve a project with a .venv.
type setUp struct {
	*probetest.Sandbox
	t    *testing.T
	venv *probetest.Venv
	// old says that the server has 1.0.2's tools, and scans in its own process.
	old bool
}

type newSetUp func(t *testing.T) setUp

var standIns = map[string]newSetUp{
	"a global 2.x": func(t *testing.T) setUp {
		box := probetest.New(t)
		box.GlobalLCP(lcp{})
		return setUp{Sandbox: box, t: t, venv: box.Venv(".venv")}
	},
	"1.0.2 in the project": func(t *testing.T) setUp {
		box := probetest.New(t)
		venv := box.Venv(".venv")
		venv.InstallLCP(lcp{Release: probetest.V1})
		return setUp{Sandbox: box, t: t, venv: venv, old: true}
	},
}

func (s setUp) connect() agent {
	s.Setenv("MCP_TIMEOUT", "600000")
	return agent{Client: s.Connect(s.Command("serve")), setUp: s}
}

// counted makes a package's source note each import of it.
func (s setUp) counted(source string) string {
	return fmt.Sprintf("open(%q, 'a').write(__name__ + ' ')\n%s", filepath.Join(s.Root, "imports"), source)
}

func (s setUp) imports() string {
	text, _ := os.ReadFile(filepath.Join(s.Root, "imports"))
	return strings.TrimSpace(string(text))
}

func (s setUp) install(name, version, function string) {
	s.venv.InstallPackage(probetest.Package{Name: name, Version: version, Source: s.counted("def " + function + "(): ...\n")})
}

// installEditable links a folder as installers do, and returns the module's file.
func (s setUp) installEditable(name, dir string) string {
	info := filepath.Join(s.venv.Site, name+"-0.1.dist-info")
	s.Write(filepath.Join(info, "METADATA"), "Name: "+name+"\nVersion: 0.1\n")
	url := strings.TrimPrefix(filepath.ToSlash(s.Path(dir)), "/")
	s.Write(filepath.Join(info, "direct_url.json"), fmt.Sprintf(`{"url": "file:///%s", "dir_info": {"editable": true}}`, url))
	s.Write(filepath.Join(info, "RECORD"), name+".pth,,\n")
	s.Write(filepath.Join(s.venv.Site, name+".pth"), s.Path(dir)+"\n")
	return filepath.Join(s.Path(dir), name, "__init__.py")
}

type agent struct {
	*probetest.Client
	setUp setUp
}

// functions searches a library, and returns its functions' names or else the reply.
func (a agent) functions(library string) string {
	tool, arguments := "search", object{"query": ""}
	if a.setUp.old {
		tool = "search_symbols"
	}
	if library != "" {
		arguments["library"] = library
	}
	reply := a.Call(tool, arguments)
	var names []string
	for _, path := range []string{"structuredContent.results", "structuredContent.result"} {
		for _, id := range reply.Get(path + `.#(kind=="function")#.id`).Array() {
			_, name, _ := strings.Cut(id.Str, ":")
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return reply.Raw
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (a agent) wantAPI(library, version, functions string) gjson.Result {
	a.setUp.t.Helper()
	reply := a.Resolve(library)
	if reply.Get("version").Str != version || reply.Get("version_mismatch").Exists() || reply.Get("warning").Exists() {
		a.setUp.t.Errorf("want %s %s and no flag, got %s", library, version, reply)
	}
	wantEqual(a.setUp.t, "the functions of "+library, a.functions(library), functions)
	return reply
}

var answerCases = map[string]func(t *testing.T, s setUp){
	"a distribution's name means its import name, at its version": func(t *testing.T, s setUp) {
		s.venv.InstallPackage(probetest.Package{Name: "Py-Markup", Import: "markup", Version: "6.0.3", Source: s.counted("def dump(): ...\n")})
		for _, name := range []string{"py_markup", "markup"} { // the second is a new connection, served from the store
			a := s.connect()
			wantEqual(t, "the name", a.wantAPI(name, "6.0.3", "dump").Get("name").Str, "markup")
			wantEqual(t, "by another spelling", a.functions("PY.MARKUP"), "dump")
			overview := map[bool]string{true: "get_manifest", false: "get_overview"}[s.old]
			wantText(t, a.Call(overview, object{}).Raw, "6.0.3")
		}
		wantEqual(t, "the scans", s.imports(), "markup")
	},
	"expose is applied to the import name": func(t *testing.T, s setUp) {
		s.venv.InstallPackage(probetest.Package{Name: "PyOpen", Import: "opened", Source: "def f(): ...\n"})
		s.venv.InstallPackage(probetest.Package{Name: "PyShut", Import: "shut", Source: s.counted("")})
		s.Write(configFile, `{"expose": ["opened", "PyShut"]}`)
		a := s.connect()
		a.wantAPI("PyOpen", "1.0", "f")
		wantText(t, a.Resolve("PyShut").Raw, "not exposed")
		wantEqual(t, "the scans", s.imports(), "")
	},
	"an edit to an editable install shows at the next lookup": func(t *testing.T, s setUp) {
		module := s.Write(s.installEditable("shop", "../checkout"), "def aaa(): ...\n")
		a := s.connect()
		a.wantAPI("shop", "0.1", "aaa")
		s.Write(module, "def bbb(): ...\n")
		wantEqual(t, "after the edit", a.functions(""), "bbb")
		s.connect().wantAPI("shop", "0.1", "bbb")
	},
	"an upgrade shows at the next lookup, and a removal is named": func(t *testing.T, s setUp) {
		s.install("demo", "1.0", "old")
		s.install("other", "1.0", "kept")
		a := s.connect()
		a.wantAPI("other", "1.0", "kept")
		a.wantAPI("demo", "1.0", "old")
		s.install("demo", "2.0", "new")
		wantEqual(t, "after the upgrade", a.functions("demo"), "new")
		wantEqual(t, "the other library", a.functions("other"), "kept")
		s.venv.Uninstall("demo")
		wantText(t, a.functions("demo"), `"isError":true`, "not installed")
		if s.old {
			wantEqual(t, "the list", a.Call("list_libraries", object{}).Get("structuredContent.result.#.name").Raw, `["other"]`)
		}
		wantEqual(t, "the scans", s.imports(), "other demo demo")
	},
	"a scan outlives unrelated installs, and not its dependency's upgrade": func(t *testing.T, s setUp) {
		s.install("core", "1.0", "one")
		s.venv.InstallPackage(probetest.Package{Name: "facade", Source: s.counted("import core\nexec('def via_%s(): ...' % dir(core)[-1])\n")})
		metadata := filepath.Join(s.venv.Site, "facade-1.0.dist-info", "METADATA")
		s.Write(metadata, s.Read(metadata)+"Requires-Dist: Core (>=1)\n")
		a := s.connect()
		a.wantAPI("facade", "1.0", "via_one")
		s.install("unrelated", "1.0", "f")
		a.wantAPI("facade", "1.0", "via_one")
		s.connect().wantAPI("facade", "1.0", "via_one")
		wantEqual(t, "the scans", s.imports(), "facade core")
		s.install("core", "2.0", "two")
		wantEqual(t, "after the upgrade", a.functions("facade"), "via_two")
	},
	"the project's file never stands in for an installed library": func(_ *testing.T, s setUp) {
		s.install("demo", "1.0", "installed")
		s.Write("demo.py", "def impostor(): ...\n")
		s.connect().wantAPI("demo", "1.0", "installed")
	},
	"the project's own package follows its files and what it imports": func(t *testing.T, s setUp) {
		s.Write("src/shop/__init__.py", "import names\nexec('def %s(): ...' % names.NAME)\n")
		s.Write("names.py", "NAME = 'buy'\n")
		a := s.connect()
		a.wantAPI("shop", "0.0.0", "buy")
		s.Write("names.py", "NAME = 'pay'\n")
		wantEqual(t, "after the edit", a.functions("shop"), "pay")
	},
	"a package that reads stdin takes no request": func(t *testing.T, s setUp) {
		s.install("demo", "1.0", "greet")
		s.venv.InstallPackage(probetest.Package{Name: "asker", Source: "name = input('Who? ')\n"})
		s.venv.InstallPackage(probetest.Package{Name: "reader", Source: "import sys\nsys.stdin.buffer.read()\ndef done(): ...\n"})
		a := s.connect()
		wantText(t, a.Resolve("asker").Raw, "EOFError")
		a.wantAPI("reader", "1.0", "done")
		a.wantAPI("demo", "1.0", "greet")
	},
	"a library's own import error is the cause": func(t *testing.T, s setUp) {
		s.venv.InstallPackage(probetest.Package{Name: "needy", Source: "raise ImportError('set NEEDY_HOME first')\n"})
		wantText(t, s.connect().Resolve("needy").Raw, "it is installed", "set NEEDY_HOME first")
	},
	"metadata that contradicts itself is named, and the files decide": func(t *testing.T, s setUp) {
		s.install("demo", "1.0", "old")
		stale := filepath.Join(s.venv.Site, "demo-1.0.dist-info")
		s.Output("cp", "-r", stale, s.Path("../saved"))
		s.install("demo", "2.0", "new")
		s.Output("mv", s.Path("../saved"), stale)
		a := s.connect()
		wantText(t, a.wantAPI("demo", "2.0", "new").Raw, "contradicts itself", "demo-1.0.dist-info")
		s.Write(filepath.Join(s.venv.Site, "demo", "__init__.py"), "def neither(): ...\n")
		wantText(t, a.wantAPI("demo", "0.0.0", "neither").Raw, "not known")
	},
	"another copy on PYTHONPATH does not get the installed version": func(_ *testing.T, s setUp) {
		s.install("demo", "1.0", "installed")
		s.Setenv("PYTHONPATH", filepath.Dir(s.Write("../copies/demo.py", "def copied(): ...\n")))
		s.connect().wantAPI("demo", "0.0.0", "copied")
	},
	"a deleted environment is the cause": func(t *testing.T, s setUp) {
		s.PathPython()
		s.install("demo", "1.0", "greet")
		a := s.connect()
		a.wantAPI("demo", "1.0", "greet")
		s.Output("rm", "-r", s.venv.Root)
		wantText(t, a.functions("demo"), `"isError":true`, ".venv")
		if reply := a.Call("resolve_library", object{"name": "click"}).Raw; strings.Contains(reply, `"loaded"`) || !strings.Contains(reply, ".venv") {
			t.Errorf("got %s", reply)
		}
	},
	"a library that exits as it is imported costs no other": func(t *testing.T, s setUp) {
		s.venv.InstallPackage(probetest.Package{Name: "quits", Source: "raise SystemExit('needs a GPU')"})
		s.install("demo", "1.0", "first")
		a := s.connect()
		wantText(t, a.Resolve("quits").Raw, "needs a GPU")
		a.wantAPI("demo", "1.0", "first")
	},
	"an emptied dist-info of an older version does not count": func(t *testing.T, s setUp) {
		s.Write("requirements.txt", "demo==1.0\n")
		s.install("demo", "1.0", "first")
		s.Write(filepath.Join(s.venv.Site, "demo-0.9.dist-info", "top_level.txt"), "demo\n")
		wantEqual(t, "the warning", s.connect().wantAPI("demo", "1.0", "first").Get("lcp_configure_warning").Str, "")
	},
	"a slow preload holds up nothing, and is scanned once": func(t *testing.T, s setUp) {
		s.install("demo", "1.0", "greet")
		wait := fmt.Sprintf("import os, time\nwhile not os.path.exists(%q): time.sleep(0.01)\ndef late(): ...\n", s.Path("go"))
		s.venv.InstallPackage(probetest.Package{Name: "heavy", Source: s.counted(wait)})
		s.Write(configFile, `{"preload": ["heavy"]}`)
		a := s.connect()
		a.wantAPI("demo", "1.0", "greet")
		s.Write("go", "")
		wantEqual(t, "the preload", a.functions("heavy"), "late")
		wantEqual(t, "its scans", strings.Count(s.imports(), "heavy"), 1)
	},
	"a scan follows what its library imports without declaring it": func(t *testing.T, s setUp) {
		s.venv.InstallPackage(probetest.Package{Name: "host", Source: "def f(): ...\ntry:\n    import opt, plug\n    def g(): ...\nexcept ImportError:\n    pass\n"})
		module := s.Write(s.installEditable("plug", "../checkout"), "def aaa(): ...\n")
		a := s.connect()
		a.wantAPI("host", "1.0", "f")
		s.install("opt", "1.0", "h")
		wantEqual(t, "after the install", a.functions("host"), "f g")
		s.Write(module, "def bbb(): ...\n")
		a.wantAPI("plug", "0.1", "bbb")
	},
	"a namespace package behind an import hook counts by its files": func(t *testing.T, s setUp) {
		s.installEditable("acme_billing", "../checkout")
		s.Write(filepath.Join(s.venv.Site, "acme_billing-0.1.dist-info", "top_level.txt"), "acme\n")
		module := s.Write("../checkout/acme/billing/__init__.py", "def aaa(): ...\n")
		s.Write(filepath.Join(s.venv.Site, "acme_billing.pth"), "import acme_finder\n")
		s.Write(filepath.Join(s.venv.Site, "acme_finder.py"), fmt.Sprintf(`import sys, importlib.machinery, importlib.util
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "acme":
            return importlib.machinery.ModuleSpec(name, None, is_package=True)
        return importlib.util.spec_from_file_location(name, %q) if name == "acme.billing" else None
sys.meta_path.append(Finder())
`, module))
		s.connect().wantAPI("acme.billing", "0.1", "aaa")
		s.Write(module, "def bbb(): ...\n")
		wantEqual(t, "the name", s.connect().wantAPI("acme-billing", "0.1", "bbb").Get("name").Str, "acme.billing")
	},
	"a name that was absent works once it is installed": func(_ *testing.T, s setUp) {
		a := s.connect()
		a.Resolve("PyThing")
		s.venv.InstallPackage(probetest.Package{Name: "PyThing", Import: "thing", Source: "def f(): ...\n"})
		a.wantAPI("PyThing", "1.0", "f")
	},
	"drift from the lock is told": func(t *testing.T, s setUp) {
		s.install("demo", "2.0", "new")
		s.Write("requirements.txt", "demo==1.0\n")
		wantText(t, s.connect().wantAPI("demo", "2.0", "new").Raw, "requirements.txt asks for", "1.0")
	},
	"a registry stands in at the installed version alone, and is not kept": func(t *testing.T, s setUp) {
		held := "9.0"
		s.serveRegistry(func() string { return held })
		mark := s.Write("broken", "")
		source := fmt.Sprintf("import os\nif os.path.exists(%q): raise RuntimeError('not today')\ndef real(): ...\n", mark)
		s.venv.InstallPackage(probetest.Package{Name: "PyDemo", Import: "demo", Source: source})
		a := s.connect()
		wantText(t, a.Resolve("demo").Raw, "not today")
		wantText(t, a.functions("demo"), "not today")
		held = "1.0"
		wantEqual(t, "the source", a.wantAPI("demo", "1.0", "published").Get("source").Str, "registry")
		s.Output("rm", mark)
		wantEqual(t, "the source", a.wantAPI("demo", "1.0", "real").Get("source").Str, "scan")
	},
	"a registry's library that is not installed says so": func(t *testing.T, s setUp) {
		s.serveRegistry(func() string { return "9.0" })
		a := s.connect()
		wantText(t, a.Resolve("demo").Raw, `"version_mismatch":true`, `"installed_version":null`, "9.0")
		s.Write("requirements.txt", "demo==1.0\n")
		wantEqual(t, "a version that is not the locked one loads", a.Resolve("demo").Get("status").Exists(), false)
	},
}

// serveRegistry configures a registry that holds one version of demo.
func (s setUp) serveRegistry(version func() string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch held := version(); filepath.Base(r.URL.Path) {
		case "latest.json":
			fmt.Fprintf(w, `{"version": %q, "manifest": "%[1]s.lcp.json.gz"}`, held)
		case held + ".lcp.json.gz":
			fmt.Fprintf(w, `{"manifest": {"library": {"name": "demo", "version": %q, "language": "python"}},
				"symbols": {"demo:published": {"kind": "function", "module": "demo", "semantics": {"summary": "x"}}}}`, held)
		default:
			http.NotFound(w, r)
		}
	}))
	s.t.Cleanup(server.Close)
	s.Write(configFile, fmt.Sprintf(`{"registries": [%q]}`, server.URL))
}

func runAnswerCases(t *testing.T, setUps map[string]newSetUp) {
	t.Helper()
	for way, arrange := range setUps {
		for name, test := range answerCases {
			t.Run(way+"/"+name, func(t *testing.T) {
				t.Parallel()
				test(t, arrange(t))
			})
		}
	}
}

func TestEveryAnswerIsTrue(t *testing.T) {
	t.Parallel()
	runAnswerCases(t, standIns)
}

func TestAScanIsSharedBetweenProjectsButNotBetweenReleasesOfLCP(t *testing.T) {
	t.Parallel()
	s := standIns["a global 2.x"](t)
	s.install("demo", "1.0", "greet")
	s.connect().wantAPI("demo", "1.0", "greet")
	s.Project = filepath.Dir(s.Write("../second/README", ""))
	s.venv = s.Venv(".venv")
	s.install("demo", "1.0", "greet")
	a := s.connect()
	a.wantAPI("demo", "1.0", "greet")
	wantEqual(t, "the scans", s.imports(), "demo")
	s.GlobalLCP(lcp{Version: "2.1.0"})
	a.wantAPI("demo", "1.0", "greet")
	wantEqual(t, "the scans after lcp's upgrade", s.imports(), "demo demo")
}

func TestLCPsOwnCopyOfALibraryCountsForNothing(t *testing.T) {
	t.Parallel()
	s := standIns["a global 2.x"](t)
	wantText(t, s.connect().Resolve("click").Raw, "not installed")
	s.install("click", "7.0", "echo")
	s.connect().wantAPI("click", "7.0", "echo")
	wantEqual(t, "the source", s.connect().wantAPI("click", "7.0", "echo").Get("source").Str, "cache")
	wantEqual(t, "the scans", s.imports(), "click")
}

func TestATimeoutIsToldWithItsFix(t *testing.T) {
	t.Parallel()
	s := standIns["a global 2.x"](t)
	s.serveRegistry(func() string { return "9.0" })
	s.venv.InstallPackage(probetest.Package{Name: "demo", Source: "import time; time.sleep(0.2)\ndef real(): ...\n"})
	s.Write(configFile, strings.Replace(s.Read(configFile), "{", `{"scan_timeout": 0.01, `, 1))
	a := s.connect()
	wantText(t, a.Resolve("demo").Raw, "timed out", "--non-interactive --scan-timeout 120")
	s.Run("--non-interactive", "--offline", "--scan-timeout", "120")
	a.wantAPI("demo", "1.0", "real")
}

func TestAnUnknownCacheLayoutCostsOnlyTime(t *testing.T) {
	t.Parallel()
	for way, arrange := range standIns {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			s := arrange(t)
			site := strings.TrimPrefix(s.venv.Site, s.venv.Root)
			sources, _ := filepath.Glob(filepath.Join(s.Root, "*", "*", "*", site, "lcp", "manifests.py"))
			inProject, _ := filepath.Glob(filepath.Join(s.venv.Site, "lcp", "manifests.py"))
			source := append(sources, inProject...)[0]
			s.Write(source, strings.ReplaceAll(s.Read(source), "Path(cache_dir,", `Path(cache_dir, "v3",`))
			module := s.Write(s.installEditable("shop", "../checkout"), "def aaa(): ...\n")
			a := s.connect()
			a.wantAPI("shop", "0.1", "aaa")
			s.Write(module, "def bbb(): ...\n")
			a.wantAPI("shop", "0.1", "bbb")
		})
	}
}

func TestTheUsersOwnPackagesAreHiddenWhereTheProjectHidesThem(t *testing.T) {
	t.Parallel()
	s := standIns["a global 2.x"](t)
	s.Write(filepath.Join(s.venv.Root, "pyvenv.cfg"), strings.Replace(s.Read(filepath.Join(s.venv.Root, "pyvenv.cfg")), "false", "true", 1))
	userSite := s.Output(s.venv.Python, "-c", "import site; print(site.USER_SITE)")
	s.Write(filepath.Join(userSite, "demo.py"), "def from_home(): ...\n")
	s.connect().wantAPI("demo", "0.0.0", "from_home")
	s.Write("mise.toml", "[env]\nPYTHONNOUSERSITE = \"1\"\n_.python.venv = \".venv\"\n")
	wantText(t, s.connect().Resolve("demo").Raw, "not installed")
	s.venv.InstallPackage(probetest.Package{Name: "wants", Source: "try:\n    import demo\nexcept ImportError:\n    def alone(): ...\n"})
	s.connect().wantAPI("wants", "1.0", "alone")
}
