package locate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

const (
	venv         = "python3 -I -m venv "
	deactivated  = "env -u VIRTUAL_ENV -u CONDA_PREFIX "
	systemPyvenv = "home = /gone\nversion = 3.12.4\ninclude-system-site-packages = true"
)

func TestRepairsDeleteNothingButTheBrokenEnvironment(t *testing.T) {
	t.Parallel()
	const relink, stored = "rm -r $P/.venv/bin/python && ", "$HOME/.local/share/hatch/env/virtual/my-app/$SHA($P)/"
	const deleted = locate.BaseDeleted
	check(t, []scenario{
		{name: ".DS_Store", tree: files{".venv": "broken", ".venv/.DS_Store": ""}, fault: deleted, fix: venv + "--clear $P/.venv", deletes: true},
		{name: "the user's file", tree: files{".venv": "broken", ".venv/notes": ""}, fault: deleted, fix: relink + venv + "$P/.venv"},
		{
			name: "the same Python is here", tree: files{".venv": "broken", "~/py": "base", "~/py/bin/python3.12": ""}, env: files{"PATH": "$HOME/py/bin"},
			fault: deleted, fix: relink + "$HOME/py/bin/python3.12 -I -m venv $P/.venv",
		},
		{
			name: "system packages", tree: files{"uv.lock": "", ".venv": "broken", ".venv/pyvenv.cfg": systemPyvenv}, fault: deleted, deletes: true,
			fix: venv + "--system-site-packages --clear $P/.venv && env UV_PROJECT_ENVIRONMENT=$P/.venv uv sync --project $P",
		},
		{
			name: "PDM's other environment", tree: files{".pdm-python": "$HOME/e/bin/python", "~/e": "broken", ".venv": "venv"}, fault: deleted, deletes: true,
			fix: venv + "--clear $HOME/e && env PDM_PYTHON=$HOME/e/bin/python pdm install --project $P",
		},
		{
			name: "Hatch's other environment", tree: files{"pyproject.toml": pyproject, stored + "my-app": "venv", stored + "docs": "broken"},
			env: files{"VIRTUAL_ENV": stored + "docs"}, fault: deleted, deletes: true, fix: hatchLine("env remove docs") + " && " + hatchLine("env create docs"),
		},
		{name: "direnv is not allowed", tree: files{".envrc": "layout python3"}, fault: locate.NotCreated, fix: venv + "$P/.direnv/virtualenv"},
		{name: "mise is not run", tree: files{"mise.toml": "env._.python.venv = {path = 'e', create = true}"}, fault: locate.NotCreated, fix: venv + "$P/e"},
	})
}

func hatchLine(args string) string {
	return "(cd $P && env -u HATCH_ENV_ACTIVE -u HATCH_PROJECT hatch " + args + ")"
}

func TestAnotherMachinesEnvironmentIsLeftAlone(t *testing.T) {
	t.Parallel()
	const other, beside = locate.OtherMachine, venv + "$P/.venv-linux"
	windows := func(more files) files {
		more[".venv/pyvenv.cfg"], more[".venv/Scripts/python.exe"] = `home = C:\Python312`, ""
		return more
	}
	check(t, []scenario{
		{name: "from Windows", os: host.Linux, tree: windows(files{}), fault: other, fix: beside},
		{name: "on Windows", os: host.Windows, tree: files{".venv/pyvenv.cfg": "home = /usr/bin", ".venv/bin/python": ""}, fault: other},
		{name: "from macOS", tree: files{".venv": "broken", ".venv/pyvenv.cfg": "home = /opt/homebrew/bin"}, fault: other, fix: beside},
		{name: "from another home", tree: files{".venv": "broken", ".venv/pyvenv.cfg": "home = /home/no-such-user/py/bin"}, fault: other},
		{name: "a bind mount", tree: files{".venv": "broken", ".venv/bin/activate": "export VIRTUAL_ENV='/app/.venv'"}, fault: other, fix: beside},
		{name: "made here", tree: files{".venv": "broken", ".venv/bin/activate": "VIRTUAL_ENV=$P/.venv"}, fault: locate.BaseDeleted},
		{name: "uv", os: host.Linux, tree: windows(files{"uv.lock": ""}), fault: other, fix: "env UV_PROJECT_ENVIRONMENT=$P/.venv-linux uv sync --project $P"},
		{
			name: "Hatch", os: host.Linux, tree: windows(files{"hatch.toml": "envs.default.path = '.venv'"}), fault: other,
			fix: "(cd $P && env -u HATCH_ENV_ACTIVE -u HATCH_PROJECT HATCH_ENV_TYPE_VIRTUAL_PATH=$P/.venv-linux hatch env create default)",
		},
		{name: "once repaired", os: host.Linux, tree: windows(files{"uv.lock": "", ".venv-linux": "venv"}), own: ".venv-linux"},
	})
}

func TestManagersFilesMayHaveAnyNumberOfKeys(t *testing.T) {
	t.Parallel()
	repeat := func(format string, count int) string {
		var text strings.Builder
		for n := range count {
			fmt.Fprintf(&text, format, n)
		}
		return text.String()
	}
	const uv, conda, toml, yaml = pyproject + "[tool.uv]\n", "name: x\ndependencies:\n- python\n", "pyproject.toml", "environment.yml"
	check(t, []scenario{
		{name: "300 KB of keys", tree: files{toml: uv + repeat("a-package-%05d = '>=1.0'\n", 12_000)}, fault: locate.NotCreated},
		{name: "a long list", tree: files{toml: uv + "x = [" + repeat("'p%d',", 90_000) + "]"}, fault: locate.NotCreated},
		{name: "keys", tree: files{toml: uv + repeat("k%d=1\n", 90_000)}, fault: locate.NotCreated},
		{name: "tables", tree: files{toml: uv + repeat("[t%d]\n", 90_000)}, fault: locate.NotCreated},
		{name: "inline keys", tree: files{toml: uv + "x = {" + repeat("k%d=1,", 90_000) + "z=1}"}, fault: locate.NotCreated},
		{name: "one dotted key", tree: files{toml: uv + repeat("k%d.", 90_000) + "z=1"}, fault: locate.NotCreated},
		{name: "a long YAML list", tree: files{yaml: conda + repeat("- package%d=1.0\n", 20_000)}, fault: locate.NotCreated},
		{name: "YAML keys", tree: files{yaml: conda + repeat("k%d: 1\n", 90_000)}, fault: locate.NotCreated},
		{name: "YAML duplicates", tree: files{yaml: conda + repeat("k: %d\n", 900)}, fault: locate.NotCreated},
	})
}

func TestPins(t *testing.T) {
	t.Parallel()
	const site = ".venv/lib/python3.12/site-packages/"
	m := newMachine(t, host.Linux, files{
		".venv": "venv", "uv.lock": "name = \"typing-extensions\"\nname = \"app\"\nname = \"absent\"",
		site + "typing_extensions-4.0.dist-info/METADATA": "",
		site + "app-1.dist-info/direct_url.json":          `{"dir_info": {"editable": true}}`,
		site + "pydantic-2.5.0.dist-info/REQUESTED":       "",
		site + "pydantic-2.5.0.dist-info/INSTALLER":       "pip\n",
		site + "click-8.0.dist-info/INSTALLER":            "pip\n",
	}, nil)
	want := []locate.Pin{{Name: "pydantic", Version: "2.5.0"}, {Name: "typing-extensions", Version: "4.0", InProject: true}}
	if got := locate.Find(m.Host, m.project).Own.Pins(m.project); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
