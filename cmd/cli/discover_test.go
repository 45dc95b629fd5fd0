package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

func TestDiscoverListsBothRolesAndRunsNothing(t *testing.T) {
	box := centralCase(t)
	for _, name := range []string{"python3", "uvx", "poetry", "git"} {
		box.Script(filepath.Join(box.Path("../spies"), name), `: > "$HOME/ran"`)
	}
	box.Setenv("PATH", box.Bin+":"+box.Path("../spies"))
	before := probetest.Snapshot(t, box.Root)

	wantSaid(t, exits(t, box, 0, "discover"), ".venv/bin/python", "(chosen)", "No module named lcp", "on PATH")
	found := gjson.Parse(box.Run("discover", "--json").Stdout)
	for path, want := range map[string]string{
		"launchers.#.origin":    `["project","path","download","download"]`,
		"launchers.1.argv.0":    filepath.Join(box.Bin, "lcp"),
		"interpreters.#.chosen": "[true,false]",
		"interpreters.0.python": box.Path(".venv/bin/python"),
		"interpreters.0.source": ".venv in the project",
		"problem":               "",
	} {
		if got := found.Get(path).String(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if probetest.Snapshot(t, box.Root) != before {
		t.Error("something ran or was written")
	}
}

func TestDiscoverSaysWhyNothingIsChosenAndWhatItSkipped(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Write("poetry.lock", "")
	broken, fix := box.Write("pyproject.toml", "[project"), "env -u VIRTUAL_ENV -u CONDA_PREFIX poetry -C "+box.Project+" install"

	wantSaid(t, exits(t, box, 0, "discover"), "None is chosen: poetry.lock", "Fix: "+fix, "not valid TOML")
	found := gjson.Parse(box.Run("discover", "--json").Stdout)
	if found.Get("launchers").Raw != "[]" || found.Get("interpreters").Raw != "[]" || found.Get("fix").Str != fix || found.Get("skipped.0.path").Str != broken {
		t.Errorf("got %s", found.Raw)
	}
}
