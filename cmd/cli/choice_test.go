package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host/hosttest"
	"lcp-configure/probe/probetest"
)

const (
	needsWeather = "[project]\nname = 'app'\ndependencies = ['weather']\n"
	locksWeather = "[[package]]\nname = 'weather'\nversion = '1.0'\n"
)

func weatherEnv(box *probetest.Sandbox, path, version string) *probetest.Venv {
	env := box.Venv(path)
	env.Install("weather", version)
	return env
}

func putOnPath(box *probetest.Sandbox, env *probetest.Venv) {
	box.Setenv("PATH", box.Host().Getenv("PATH")+string(filepath.ListSeparator)+filepath.Dir(env.Python))
}

// asConda gives a virtualenv conda's marker; its interpreter still runs.
func asConda(box *probetest.Sandbox, env *probetest.Venv) *probetest.Venv {
	box.Write(filepath.Join(env.Root, "conda-meta", "history"), "")
	return env
}

func TestTheScanIsChosenByEvidence(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		build     func(box *probetest.Sandbox) (scanned *probetest.Venv)
		codes     string // of all the findings
		says, fix []string
	}{
		"a general Python that does not fit": {
			build: func(box *probetest.Sandbox) *probetest.Venv {
				box.Write("requirements.txt", "weather==1.9.0\n")
				box.Write("Dockerfile", "")
				putOnPath(box, weatherEnv(box, "../system", "1.5"))
				return nil
			},
			codes: "env-not-created", says: []string{"has weather 1.5, not 1.9.0", "inside it"}, fix: []string{"-m venv", "install -r"},
		},
		"a general Python that fits": {
			build: func(box *probetest.Sandbox) *probetest.Venv {
				box.Write("requirements.txt", "weather==1.9.0\n")
				system := weatherEnv(box, "../system", "1.9.0")
				putOnPath(box, system)
				system.Python = strings.Replace(system.Python, "bin/python", "bin/python3", 1)
				return system
			},
			codes: "env-fallback", says: []string{"fits"},
		},
		"a global python that does not fit": {
			build: func(box *probetest.Sandbox) *probetest.Venv {
				box.Write("requirements.txt", "weather==1.9.0\n")
				tools := weatherEnv(box, "../tools", "1.5")
				tools.InstallLCP(probetest.LCP{})
				box.Write(globalFile(box), fmt.Sprintf(`{"python": %q}`, tools.Python))
				return nil
			},
			codes: "env-not-created",
		},
		"drift from the lock": {
			build: func(box *probetest.Sandbox) *probetest.Venv {
				box.Write("pyproject.toml", needsWeather)
				box.Write("uv.lock", locksWeather)
				return weatherEnv(box, ".venv", "2.0")
			},
			codes: "env-drift", says: []string{"uv.lock", "has weather 2.0, not 1.0"}, fix: []string{"uv sync"},
		},
		"virtualenvwrapper": {build: func(box *probetest.Sandbox) *probetest.Venv {
			env := weatherEnv(box, filepath.Join(box.Home, ".virtualenvs", "web"), "1.0")
			box.Write(filepath.Join(env.Root, ".project"), box.Project+"\n")
			return env
		}},
		"VS Code": {build: func(box *probetest.Sandbox) *probetest.Venv {
			env := weatherEnv(box, "../elsewhere", "1.0")
			box.Write(".vscode/settings.json", fmt.Sprintf(`{"python.defaultInterpreterPath": %q}`, env.Python))
			return env
		}},
		"three folders down": {build: func(box *probetest.Sandbox) *probetest.Venv { return weatherEnv(box, "apps/backend/api/.venv", "1.0") }},
		"Hatch's docs and an editable install": {build: func(box *probetest.Sandbox) *probetest.Venv {
			box.Write("pyproject.toml", needsWeather+"[tool.hatch.envs.docs]\n")
			env := weatherEnv(box, "../mine", "1.0")
			origin := fmt.Sprintf(`{"url": "file:///%s", "dir_info": {"editable": true}}`, strings.TrimPrefix(filepath.ToSlash(box.Project), "/"))
			box.Write(filepath.Join(env.Site, "app-1.dist-info", "direct_url.json"), origin)
			box.Setenv("VIRTUAL_ENV", env.Root)
			return env
		}},
		"only pixi's dev": {build: func(box *probetest.Sandbox) *probetest.Venv {
			box.Write("pixi.toml", "[workspace]\n")
			return asConda(box, weatherEnv(box, ".pixi/envs/dev", "1.0"))
		}},
		"Poetry in conda": {
			build: func(box *probetest.Sandbox) *probetest.Venv {
				box.Write("pyproject.toml", needsWeather)
				box.Write("poetry.lock", locksWeather)
				env := asConda(box, weatherEnv(box, "../conda/envs/work", "1.0"))
				box.Setenv("CONDA_PREFIX", env.Root)
				return env
			},
			codes: "env-fallback",
		},
		"a script with inline metadata": {
			build: func(box *probetest.Sandbox) *probetest.Venv {
				box.Write("plot.py", "# /// script\n# dependencies = ['weather']\n# ///\n")
				return nil
			},
			codes: "env-not-created", says: []string{"plot.py", "inline"}, fix: []string{"-m venv", "install weather"},
		},
		"sub-projects": {
			build: func(box *probetest.Sandbox) *probetest.Venv {
				box.Write("services/audit/uv.lock", "")
				weatherEnv(box, "services/search/.venv", "2.0")
				return weatherEnv(box, "services/billing/.venv", "1.0")
			},
			codes: "env-not-created sub-project sub-project", says: []string{"audit", "billing", "search"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			box.GlobalLCP(probetest.LCP{})
			scanned := c.build(box)
			report := gjson.Parse(box.Run("doctor", "--json").Stdout)
			var want string
			if scanned != nil {
				want = scanned.Python
			}
			if report.Get("scan.python").Str != want || report.Get("ok").Bool() != (scanned != nil) || findingCodes(report) != c.codes {
				t.Fatalf("want a scan of %q and the findings %q, got %s", want, c.codes, report.Raw)
			}
			wantSaid(t, report.Get("findings.#.message").Raw, c.says...)
			wantSaid(t, report.Get("findings.#.fix").Raw, c.fix...)
		})
	}
}

func findingCodes(report gjson.Result) string {
	var codes []string
	for _, code := range report.Get("findings.#.code").Array() {
		codes = append(codes, code.Str)
	}
	return strings.Join(codes, " ")
}

func TestAWorktreeScansTheMainCheckoutsEnvironmentWhileItFits(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Commit(box.Write("pyproject.toml", needsWeather), box.Write("uv.lock", locksWeather))
	env, worktree := weatherEnv(box, ".venv", "1.0"), box.Path("../fix")
	box.Git("worktree", "add", worktree)

	report := gjson.Parse(box.Run("doctor", "--json", "--project", worktree).Stdout)
	if report.Get("scan.python").Str != env.Python || findingCodes(report) != "env-fallback" {
		t.Errorf("got %s", report.Raw)
	}
	box.Write("../fix/uv.lock", strings.Replace(locksWeather, "1.0", "2.0", 1))
	wantSaid(t, exits(t, box, 1, "doctor", "--json", "--project", worktree), "has weather 1.0, not 2.0", "uv sync")
}

func TestATrackedEditorSettingWaitsForApproval(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	env := weatherEnv(box, "../elsewhere", "1.0")
	box.Commit(box.Write(".vscode/settings.json", fmt.Sprintf(`{"python.defaultInterpreterPath": %q}`, env.Python)))
	wantSaid(t, exits(t, box, 1, "doctor", "--json"), "settings.json, which git tracks")
}

func TestANotebookFolderIsNotToldToInstallIntoTheSystem(t *testing.T) {
	t.Parallel()
	hosttest.NeedsPOSIX(t, "a base Python on PATH")
	box := probetest.New(t)
	box.PathPython()
	box.Write(filepath.Join(box.GlobalLCP(probetest.LCP{}).Root, "pipx_metadata.json"), "{}")
	box.Write("tour.ipynb", "{}")
	report := gjson.Parse(box.Run("doctor", "--json", "--library", "weather").Stdout)
	wantSaid(t, report.Get(`findings.#(code=="no-project-environment").message`).Str, "kernel")
	wantSaid(t, report.Get(`findings.#(code=="library-not-installed").fix`).Str, "-m venv", ".venv/bin/python -I -m pip install weather")
}
