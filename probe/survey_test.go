package probe_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func TestLaunchersAreInOrderOfPriority(t *testing.T) {
	box := newBox(t)
	for _, env := range []string{".venv", "venv", "../active", "../named", "../home/.local/share/uv/tools/lcp"} {
		box.Venv(env).InstallLCP(probetest.LCP{})
	}
	box.Write("../home/.local/share/uv/tools/lcp/uv-receipt.toml", "[tool]\n")
	box.Venv(probe.PrivateEnv(box.Host()).Root).InstallLCP(probetest.LCP{})
	box.GlobalLCP(probetest.LCP{})
	for _, name := range []string{"uv", "uvx", "pipx"} {
		box.Script(filepath.Join(box.Bin, name), "exit 1")
	}
	box.Setenv("VIRTUAL_ENV", box.Path("../active"))
	configure(box, `{"command": "../named/bin/lcp", "python": "../named/bin/python", "scan_python": ".venv/bin/python"}`)

	var got []string
	short := strings.NewReplacer(box.Project+"/", "", box.Bin+"/", "", box.Home, "~", box.Root+"/", "")
	for _, launcher := range look(box).Launchers {
		got = append(got, short.Replace(strings.Join(launcher.Label(), " ")))
	}
	want := []string{
		"named/bin/lcp", "named/bin/python -m lcp",
		".venv/bin/lcp", ".venv/bin/python -m lcp", "venv/bin/lcp", "venv/bin/python -m lcp",
		"active/bin/lcp", "active/bin/python -m lcp",
		"lcp", "~/.local/share/uv/tools/lcp/bin/lcp", short.Replace(probe.PrivateEnv(box.Host()).Root) + "/bin/lcp",
		"uv run --offline --no-project --python .venv/bin/python --with lcp lcp", "uvx --offline lcp",
		"uv run --no-project --python .venv/bin/python --with lcp lcp", "uvx lcp", "pipx run lcp",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestScanInterpreterOrder(t *testing.T) {
	const python, both = `{"python": "~/other/bin/python"}`, `{"python": "~/other/bin/python", "scan_python": "~/scan/bin/python"}`
	for name, c := range map[string]struct {
		project, global, option string
		noVenv, toolInstall     bool
		want                    string
	}{
		"scan_python comes first":              {project: both, want: "~/scan/bin/python"},
		"a project's python, without lcp":      {project: python, want: "~/other/bin/python"},
		"a global scan_python":                 {global: both, want: "~/scan/bin/python"},
		"the project beats a global python":    {global: python, want: ".venv/bin/python"},
		"the project beats the plugin option":  {option: "~/other/bin/python", want: ".venv/bin/python"},
		"a global python with no environment":  {global: python, noVenv: true, want: "~/other/bin/python"},
		"the option with no environment":       {option: "~/other/bin/python", noVenv: true, want: "~/other/bin/python"},
		"a file puts the option out of action": {project: "{}", option: "~/other/bin/python", noVenv: true, want: "server"},
		"no config":                            {want: ".venv/bin/python"},
		"the server's own":                     {noVenv: true, want: "server"},
		"PATH's in place of a tool's own":      {noVenv: true, toolInstall: true, want: "path"},
	} {
		t.Run(name, func(t *testing.T) {
			box := newBox(t)
			global := box.GlobalLCP(probetest.LCP{})
			paths := map[string]string{"server": global.Python, "path": box.PathPython()}
			for _, name := range []string{"other", "scan"} {
				paths["~/"+name+"/bin/python"] = box.Venv(filepath.Join(box.Home, name)).Python
			}
			if !c.noVenv {
				paths[".venv/bin/python"] = box.Venv(".venv").Python
			}
			if c.toolInstall {
				box.Write(filepath.Join(global.Root, "pipx_metadata.json"), "{}")
			}
			for path, text := range map[string]string{".lcp-config.json": c.project, filepath.Join(box.Home, ".lcp/config.json"): c.global} {
				if text != "" {
					box.Write(path, text)
				}
			}
			box.Setenv("CLAUDE_PLUGIN_OPTION_PYTHONPATH", c.option)

			plan := mustPlan(t, launch(t, box))
			if plan.Scan.Python != paths[c.want] {
				t.Errorf("scans %s (%s), want %s", plan.Scan.Python, plan.Scan.Source, paths[c.want])
			}
			if c.want != "server" && plan.Options.ScanPython != paths[c.want] {
				t.Errorf("the server is told to scan %q", plan.Options.ScanPython)
			}
		})
	}
}

func TestAWrapperInAToolsEnvironmentScansPATHsPython(t *testing.T) {
	box := newBox(t)
	python, tool := box.PathPython(), box.Venv("../home/.local/share/pipx/venvs/lcp")
	box.Link(box.Script(tool.LCP(), `exec `+box.Venv("../inner").InstallLCP(probetest.LCP{})+` "$@"`))
	if plan := mustPlan(t, launch(t, box)); plan.Options.ScanPython != python {
		t.Errorf("the server is told to scan %q, want %s", plan.Options.ScanPython, python)
	}
}

func TestNoOtherInterpreterStandsInForADeadOne(t *testing.T) {
	box := newBox(t)
	box.Venv(".venv").InstallLCP(probetest.LCP{})
	configure(box, `{"scan_python": "gone/bin/python"}`)
	if outcome := launch(t, box); outcome.Plan != nil || outcome.ScanFailure == nil {
		t.Errorf("got %+v", outcome)
	}
	if picked, _ := look(box).Pick(t.Context(), probe.LaunchOptions{}); picked == nil || picked.Version != "2.0.1" {
		t.Errorf("the launcher should still be known, got %+v", picked)
	}
}

func TestABrokenConfigStopsTheStart(t *testing.T) {
	box := newBox(t)
	global := box.GlobalLCP(probetest.LCP{})
	configure(box, `{"expose": ["json"`)
	if outcome := launch(t, box); outcome.ConfigProblem == nil || len(global.Starts()) > 0 {
		t.Errorf("got %+v", outcome)
	}
}

func TestSettingsBecomeArguments(t *testing.T) {
	box := newBox(t)
	box.GlobalLCP(probetest.LCP{})
	python := box.Venv("my env").Python
	configure(box, `{"scan_python": "my env/bin/python", "scan_timeout": 1.5, "registries": ["http://127.0.0.1:1/a", "http://127.0.0.1:1/b"],
		"expose": ["json", "os"], "preload": ["json"]}`)
	plan := mustPlan(t, launch(t, box))
	want := []string{
		filepath.Join(box.Bin, "lcp"), "serve-all", "--registry", "http://127.0.0.1:1/a", "--expose", "json", "--expose", "os", "--preload", "json",
		"--scan-python", python, "--scan-timeout", "1.5", "--no-cache",
	}
	if diff := cmp.Diff(want, plan.Command().Argv); diff != "" || plan.Command().Dir == box.Project {
		t.Errorf("in %s: %s", plan.Command().Dir, diff)
	}
}

func TestFingerprintFollowsWhatCouldChangeTheServer(t *testing.T) {
	box := newBox(t)
	global := box.GlobalLCP(probetest.LCP{})
	seen := map[string]bool{look(box).Fingerprint(): true}
	box.Write("notes.txt", "unrelated")
	if !seen[look(box).Fingerprint()] {
		t.Error("an unrelated file changed it")
	}
	for i, change := range []func(){
		func() { configure(box, `{"expose": ["json"]}`) },
		func() { global.Install("fastmcp", "4.0") },
		func() { box.Venv(".venv") },
		func() { box.Setenv("PYTHONPATH", "/elsewhere") },
	} {
		change()
		fingerprint := look(box).Fingerprint()
		if seen[fingerprint] {
			t.Errorf("change %d went unnoticed", i)
		}
		seen[fingerprint] = true
	}
}
