package probe_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func firstVersion(t *testing.T, box *probetest.Sandbox) string {
	t.Helper()
	survey := look(box)
	launcher, failure := survey.ProbeLauncher(t.Context(), survey.Launchers[0])
	if failure != nil {
		return string(failure.Kind)
	}
	return launcher.Version
}

func TestASuccessIsReusedWhileItsFilesAreUnchanged(t *testing.T) {
	box := newBox(t)
	venv := box.GlobalLCP(probetest.LCP{})
	for i, step := range []struct {
		change func()
		want   string
		runs   int
	}{
		{func() {}, "2.0.1", 1},
		{func() {}, "2.0.1", 1},
		{func() { venv.InstallLCP(probetest.LCP{Version: "2.0.2"}) }, "2.0.2", 2},
		{func() { corruptCache(t, box) }, "2.0.2", 3},
		{func() { venv.Uninstall("fastmcp") }, string(probe.Crashed), -1},
		{func() { venv.InstallLCP(probetest.LCP{}) }, "2.0.1", -1},
	} {
		step.change()
		if got := firstVersion(t, box); got != step.want || step.runs >= 0 && len(venv.Starts()) != step.runs {
			t.Errorf("step %d: got %s after %d runs, want %s after %d", i, got, len(venv.Starts()), step.want, step.runs)
		}
	}
}

func corruptCache(t *testing.T, box *probetest.Sandbox) {
	t.Helper()
	entries, _ := filepath.Glob(filepath.Join(box.Host().CacheDir(), "*", "*.json"))
	for _, entry := range entries {
		box.Write(entry, `{"value": nul`)
	}
}

func TestOnlyLCPItselfIsEndedOnceItHasAnswered(t *testing.T) {
	box := newBox(t)
	venv := box.GlobalLCP(probetest.LCP{})
	box.Write(filepath.Join(venv.Site, "lcp", "cli.py"), "import time\ndef main():\n    print('lcp, version 2.0.1', flush=True)\n    time.sleep(600)\n")
	if got := firstVersion(t, box); got != "2.0.1" {
		t.Errorf("lcp gave %s", got)
	}
	configure(box, `{"command": %q}`, box.Script("../wrapper", "echo lcp, version 3.0; /bin/sleep 0.1; echo tidied > ../log"))
	if got := firstVersion(t, box); got != "3.0" || box.Read("../log") != "tidied\n" {
		t.Errorf("the wrapper gave %s", got)
	}
}

func TestAWrappersAnswerIsNeverReused(t *testing.T) {
	box := newBox(t)
	box.Script(filepath.Join(box.Bin, "lcp"), "cat ../version")
	for _, want := range []string{"1.0", "2.0"} {
		box.Write("../version", "lcp, version "+want+"\n")
		if got := firstVersion(t, box); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnEnvScriptsAnswerFollowsPATH(t *testing.T) {
	box := newBox(t)
	envScript(t, box, "import lcp.cli; lcp.cli.main()")
	for _, want := range []string{"2.0.1", "2.0.2"} {
		venv := box.Venv("../" + want)
		if err := os.Remove(venv.InstallLCP(probetest.LCP{Version: want})); err != nil {
			t.Fatal(err)
		}
		box.Setenv("PATH", box.Bin+":"+filepath.Dir(venv.Python))
		if got := firstVersion(t, box); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARehearsalAsksAWrapperOnce(t *testing.T) {
	box := newBox(t)
	box.Script(filepath.Join(box.Bin, "lcp"), `echo "$1" >> ../log; echo "lcp, version 2.0"`)
	survey := look(box)
	if version, _ := probe.Launch(t.Context(), survey, probe.LaunchOptions{}, survey.DryRun); version != "2.0" || box.Read("../log") != "--version\n" {
		t.Errorf("got %q after %q", version, box.Read("../log"))
	}
}

func TestWaitingForAnotherProbeOfAPythonCanBeCancelled(t *testing.T) {
	box := newBox(t)
	configure(box, `{"scan_python": %q}`, box.Script("../python", ": > ../began; exec sleep 60"))
	survey := look(box)
	first := make(chan struct{})
	go func() {
		defer close(first)
		_, _ = survey.ProbeInterpreter(t.Context(), *survey.Scan)
	}()
	t.Cleanup(func() { <-first })
	probetest.Eventually(t, "the first probe", func() bool { _, err := os.Stat(box.Path("../began")); return err == nil })
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, failure := survey.ProbeInterpreter(ctx, *survey.Scan); failure == nil {
		t.Error("a cancelled probe succeeded")
	}
	select {
	case <-first:
		t.Error("the second probe waited for the first to time out")
	case <-time.After(50 * time.Millisecond):
	}
}

func TestAnUnwritableCacheCostsNoResult(t *testing.T) {
	box := newBox(t)
	box.Venv(".venv").InstallLCP(probetest.LCP{})
	box.Write(box.Host().CacheDir(), "a file in the folder's place")
	plan := mustPlan(t, launch(t, box))
	if args := strings.Join(plan.Command().Argv, " "); !strings.HasSuffix(args, "--no-cache") {
		t.Errorf("the server would share lcp's own cache: %s", args)
	}
}

func TestProbeAllReportsEveryCandidateDespiteOneThatHangs(t *testing.T) {
	box := newBox(t)
	box.GlobalLCP(probetest.LCP{})
	box.Venv(".venv").Install("demo", "1.0")
	release := box.Path("../release")
	configure(box, `{"command": %q}`, box.Script("../hangs", "until [ -e "+release+" ]; do sleep 0.02; done; exit 1"))

	var mu sync.Mutex
	last := map[probe.Role]map[int]probe.Event{probe.RoleLauncher: {}, probe.RoleScan: {}}
	look(box).ProbeAll(t.Context(), func(event probe.Event) {
		mu.Lock()
		defer mu.Unlock()
		last[event.Role][event.Index] = event
		if last[probe.RoleLauncher][2].State == probe.Passed && last[probe.RoleScan][0].State == probe.Passed {
			_ = os.WriteFile(release, nil, 0o600)
		}
	})
	launchers, python := last[probe.RoleLauncher], last[probe.RoleScan][0].Python
	if launchers[0].Failure.Kind != probe.Crashed || launchers[1].Failure.Kind != probe.NotInstalled || launchers[2].Launcher.Version != "2.0.1" {
		t.Errorf("launchers: %+v", launchers)
	}
	if packages := python.Packages(); python.Prefix != box.Path(".venv") || python.LCPDir != "" || len(packages) != 1 || packages[0].Name != "demo" {
		t.Errorf("got %+v with %+v", python, packages)
	}
}

func TestTheLastStartIsBoundedAndHoldsNoSecret(t *testing.T) {
	box := newBox(t)
	notes := make([]string, 100)
	for i := range notes {
		notes[i] = "https://me:hunter2@example.com/ " + strings.Repeat("x", 10_000)
	}
	probe.LastStart{Time: time.Now(), Notes: notes}.Save(box.Host(), box.Project)
	start, found := probe.LoadLastStart(box.Host(), box.Project)
	if all := strings.Join(start.Notes, ""); !found || all == "" || len(all) > 16<<10 || strings.Contains(all, "hunter2") {
		t.Errorf("found %v, %d bytes", found, len(all))
	}
}
