package cli_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/probetest"
)

// withoutSafePath makes any Python as open to its working directory as those before 3.11 are.
const withoutSafePath = "unset PYTHONSAFEPATH\n"

// waysToRunLCP each give a project with a .venv a launcher.
var waysToRunLCP = map[string]func(*probetest.Sandbox, *probetest.Venv){
	"a global 2.x": func(box *probetest.Sandbox, _ *probetest.Venv) { box.GlobalLCP(probetest.LCP{}) },
	"1.0.2 in the project": func(_ *probetest.Sandbox, venv *probetest.Venv) {
		venv.InstallLCP(probetest.LCP{Release: probetest.V1})
	},
	"a wrapper around -m lcp that needs the project's folder": func(box *probetest.Sandbox, _ *probetest.Venv) {
		tool := box.Venv("../tool")
		tool.InstallLCP(probetest.LCP{})
		box.Script(filepath.Join(box.Bin, "lcp"), withoutSafePath+`exec ../tool/bin/python -m lcp "$@"`)
	},
	"an editable install of the project's folder": func(box *probetest.Sandbox, venv *probetest.Venv) {
		box.GlobalLCP(probetest.LCP{})
		box.Write(filepath.Join(venv.Site, "editable.pth"), box.Project+"\n")
	},
	"the project's folders on PYTHONPATH": func(box *probetest.Sandbox, _ *probetest.Venv) {
		box.GlobalLCP(probetest.LCP{})
		box.Setenv("PYTHONPATH", ":src:"+box.Project)
	},
}

func eachWayToServe(t *testing.T, test func(t *testing.T, box *probetest.Sandbox, venv *probetest.Venv, args []string)) {
	t.Helper()
	for name, arrange := range waysToRunLCP {
		for _, args := range [][]string{{"serve"}, {"serve", "--exec"}} {
			t.Run(fmt.Sprint(name, args), func(t *testing.T) {
				t.Parallel()
				box := probetest.New(t)
				venv := box.Venv(".venv")
				arrange(box, venv)
				test(t, box, venv, args)
			})
		}
	}
}

func TestNoScanOfALibraryRunsTheProjectsFiles(t *testing.T) {
	t.Parallel()
	eachWayToServe(t, func(t *testing.T, box *probetest.Sandbox, venv *probetest.Venv, args []string) {
		venv.InstallPackage(probetest.Package{Name: "demo", Source: "try:\n    import speedups\nexcept ImportError:\n    pass\ndef greet(): ...\n"})
		mark := filepath.Join(box.Home, "ran")
		for _, name := range []string{"inspect", "tempfile", "argparse", "runpy", "click", "lcp", "demo", "speedups", "src/speedups"} {
			box.Write(name+".py", fmt.Sprintf("open(%q, 'a').write(__file__)", mark))
		}
		box.Write(".lcp-config.json", `{"preload": ["demo"]}`)
		box.Commit(".lcp-config.json", "inspect.py")

		if reply := box.Connect(box.Command(args...)).Resolve("demo"); reply.Get("version").Str != "1.0" || reply.Get("symbol_count").Int() != 2 {
			t.Errorf("got %s", reply)
		}
		if host.Exists(mark) {
			t.Errorf("it ran %s", box.Read(mark))
		}
	})
}

func TestTheProjectsOwnPackageResolvesByName(t *testing.T) {
	t.Parallel()
	eachWayToServe(t, func(t *testing.T, box *probetest.Sandbox, _ *probetest.Venv, args []string) {
		box.Write("flat/__init__.py", "from common import shared\n")
		box.Write("common.py", "def shared(): ...\n")
		box.Write("src/shop/__init__.py", "def buy(): ...\n")
		box.Write("notes/todo.md", "")

		client := box.Connect(box.Command(args...))
		for name, loads := range map[string]bool{"flat": true, "shop": true, "notes": false} {
			if reply := client.Resolve(name); (reply.Get("symbol_count").Int() == 2) != loads || reply.Get("error").Exists() == loads {
				t.Errorf("%s gave %s", name, reply)
			}
		}
		if host.Exists(box.Path("flat/__pycache__")) {
			t.Error("the scan wrote in the project")
		}
	})
}

func TestAFolderWithNoEnvironmentOffersNoCode(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Write("shop.py", "def buy(): ...\n")
	for _, args := range [][]string{{"serve"}, {"serve", "--exec"}} {
		if reply := box.Connect(box.Command(args...)).Resolve("shop"); !reply.Get("error").Exists() {
			t.Errorf("%v gave %s", args, reply)
		}
	}
}

func TestTheEnvironmentsOwnSitecustomizeStillRuns(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Venv(".venv").InstallPackage(probetest.Package{Name: "demo", Source: "from sys import customized\n"})
	box.Setenv("PYTHONPATH", filepath.Dir(box.Write("../site/sitecustomize.py", "import sys; sys.customized = True\n")))
	if reply := box.Connect(box.Command("serve")).Resolve("demo"); reply.Get("status").Str != "loaded" {
		t.Errorf("got %s", reply)
	}
}
