//go:build real && linux

package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

const shopManifest = "[project]\nname = \"shop\"\nversion = \"1\"\nrequires-python = \">=3.10\"\ndependencies = [\"demo==1.4\"]\n"

// freshClones write what a project commits, and put its manager on PATH. The last argument is the URL of the index.
var freshClones = map[string]func(*testing.T, *probetest.Sandbox, string){
	"uv": func(t *testing.T, box *probetest.Sandbox, _ string) {
		box.Link(probetest.Real(t, "uv"))
		box.Link(probetest.Real(t, "uvx"))
		box.Write("pyproject.toml", shopManifest)
		succeed(t, box.Finish(box.Program("uv", "lock")))
	},
	"poetry": func(t *testing.T, box *probetest.Sandbox, index string) {
		box.Link(probetest.Real(t, "poetry"))
		box.Write("pyproject.toml", shopManifest+
			"[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = \"local\"\nurl = \""+index+"/simple/\"\n")
		succeed(t, box.Finish(box.Program("poetry", "lock")))
		if err := os.RemoveAll(filepath.Join(box.Home, ".cache", "pypoetry")); err != nil { // locking makes an environment
			t.Fatal(err)
		}
	},
	"conda":            condaClone("conda"),
	"micromamba":       condaClone("micromamba"),
	"requirements.txt": func(_ *testing.T, box *probetest.Sandbox, _ string) { box.Write("requirements.txt", "demo==1.4\n") },
}

func condaClone(program string) func(*testing.T, *probetest.Sandbox, string) {
	return func(t *testing.T, box *probetest.Sandbox, index string) {
		box.Link(probetest.Real(t, program))
		script := filepath.Join(probetest.Repository(), "cmd/cli/testdata/conda_channel.py")
		box.Output(probetest.BasePython(t), script, box.Path("../index/conda"))
		box.Write(filepath.Join(box.Home, ".condarc"), "envs_dirs: [~/envs]\npkgs_dirs: [~/pkgs]\n")
		box.Write("environment.yml", "name: shop\nchannels: [\""+index+"/conda\", nodefaults]\ndependencies: [python, demo=1.4]\n")
	}
}

// With -v, it logs each screen.
func TestRealEnterAloneLeadsFromAFreshCloneToAnAnswer(t *testing.T) {
	for name, write := range freshClones {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			probetest.Offline(t, func() {
				box := probetest.New(t)
				box.Project = filepath.Dir(box.Write(filepath.Join(box.Home, "shop", "README"), ""))
				box.PathPython()
				box.Setenv("TERM", "xterm-256color")
				cc := claudetest.Install(t, box)
				write(t, box, localIndex(t, box, probetest.LCP{}))
				box.Commit(".")

				x := box.Terminal(box.Command(), probetest.TerminalOptions{})
				for _, sign := range []string{"recommended", "Run these 3 steps?", "❯ Finish, and scan"} {
					x.Await(sign).Until("the probes", func() bool { return !strings.Contains(x.Text(), "probing") })
					t.Logf("Enter, at:\n%s", x.Await("q quit").Text())
					x.Type("\r")
				}
				if code := x.Wait(); code != 0 {
					t.Fatalf("exit %d:\n%s", code, x.Text())
				}
				t.Logf("At the end:\n%s", x.Await("Next: Start Claude Code").Text())
				wantToolResults(t, cc.Prompt("hi", allowLCP, resolveDemo(), claudetest.Say("done")), "1.4")
				if changed := box.Output("git", "status", "--porcelain", "--untracked-files=no"); changed != "" {
					t.Errorf("tracked files changed: %s", changed)
				}
			})
		})
	}
}

func TestRealAnOldLCPIsAddedWithTheManagerAndOutlivesASync(t *testing.T) {
	for name, sync := range map[string][]string{"uv": {"uv", "sync"}, "poetry": {"poetry", "sync"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			probetest.Offline(t, func() {
				box := probetest.New(t)
				box.PathPython()
				freshClones[name](t, box, localIndex(t, box, probetest.LCP{Release: probetest.V1}))
				result := box.Run("--non-interactive", "--sync", "--install", "--json")
				fix := gjson.Get(result.Stdout, `findings.#(code=="lcp-too-old").fix`).Str
				if !strings.Contains(fix, name+" add") {
					t.Fatalf("got %+v", result)
				}
				succeed(t, box.Finish(box.Program("sh", "-c", fix)))
				succeed(t, box.Finish(box.Program(sync[0], sync[1:]...)))
				wantSaid(t, scripted(t, box, 0).Get("launcher.source").Str, name+".lock")
			})
		})
	}
}

// localIndex serves demo and the stand-in for lcp on loopback, and makes that the index of pip and uv.
func localIndex(t *testing.T, box *probetest.Sandbox, lcp probetest.LCP) (url string) {
	root := box.Path("../index")
	probetest.Wheel(t, filepath.Join(root, "simple", "demo"), probetest.Package{Name: "demo", Version: "1.4"})
	probetest.Wheel(t, filepath.Join(root, "simple", "lcp"), lcp)
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	t.Cleanup(server.Close)
	box.Setenv("PIP_CONFIG_FILE", os.DevNull)
	box.Setenv("PIP_INDEX_URL", server.URL+"/simple/")
	box.Setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
	box.Setenv("UV_DEFAULT_INDEX", server.URL+"/simple/")
	return server.URL
}
