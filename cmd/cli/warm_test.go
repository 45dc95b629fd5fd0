package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/probe/probetest"
)

func TestWarmScansTheDirectDependenciesOnce(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	global := box.GlobalLCP(probetest.LCP{})
	venv, log := box.Venv(".venv"), box.Write("../imports", "")
	for name, module := range map[string]string{"PyMarkup": "markup", "tides": "tides", "hidden": "hidden", "indirect": "indirect"} {
		source := fmt.Sprintf("open(%q, 'a').write('x')\ndef f(): ...\n", log)
		venv.InstallPackage(probetest.Package{Name: name, Import: module, Version: "2.5", Source: source})
	}
	box.Write("pyproject.toml", "[project]\nname = 'app'\ndependencies = ['pymarkup', 'tides', 'hidden', 'absent']\n")
	box.Write(".lcp-config.json", `{"expose": ["markup", "tides", "indirect"]}`)

	first := box.Run("warm", "--json")
	want := `[{"library":"markup","version":"2.5","symbols":2,"source":"scan"},{"library":"tides","version":"2.5","symbols":2,"source":"scan"}]`
	if got := gjson.Get(first.Stdout, "libraries.#.{library,version,symbols,source}|@ugly").Raw; got != want || first.Code != 0 {
		t.Errorf("got %+v", first)
	}
	starts := len(global.Starts())
	second := box.Run("warm")
	if strings.Count(second.Stdout, "2.5            2  already scanned") != 2 || second.Code != 0 || len(global.Starts()) != starts {
		t.Errorf("got %+v", second)
	}
	if reply := box.Connect(box.Command("serve")).Resolve("markup"); reply.Get("source").Str != "cache" || box.Read(log) != "xx" {
		t.Errorf("after the imports %q, serve gave %s", box.Read(log), reply)
	}
}

func TestWarmGivesEachCauseAndGoesOn(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.Venv(".venv")
	venv.InstallLCP(probetest.LCP{Release: probetest.V1})
	venv.Install("demo", "1.0")
	venv.InstallPackage(probetest.Package{Name: "needy", Source: "raise KeyError('NEEDY_HOME')"})
	venv.InstallPackage(probetest.Package{Name: "fatal", Source: "import os; os._exit(3)"})
	result := box.Run("warm", "fatal", "needy", "absent", "demo")
	for _, want := range []string{"exit status 3", "NEEDY_HOME", "not installed", "✓ demo"} {
		if !strings.Contains(result.Stdout, want) || result.Code != 1 {
			t.Errorf("want %q and exit code 1, got %+v", want, result)
		}
	}
}

func TestWarmCanBeInterrupted(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	began := box.Path("../began")
	box.Venv(".venv").InstallPackage(probetest.Package{Name: "slow", Source: fmt.Sprintf("import time\nopen(%q, 'w')\ntime.sleep(600)", began)})
	cmd := box.Command("warm", "slow")
	var stdout strings.Builder
	cmd.Stdout = &stdout
	noError(t, cmd.Start())
	for !host.Exists(began) && t.Context().Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	noError(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != 130 || !strings.Contains(stdout.String(), "Interrupted") {
		t.Errorf("exit code %d after:\n%s", code, &stdout)
	}
}
