package probe_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func TestAFailedCommandIsPassedOverWithItsCause(t *testing.T) {
	for want, c := range map[probe.FailureKind]struct{ script, text, summary string }{
		probe.Missing:       {summary: "no such file"},
		probe.NotExecutable: {text: "#!/bin/sh\n", summary: "not executable"},
		probe.Impostor:      {script: "echo Local Copy Program 3", summary: "Local Copy Program 3"},
		probe.Crashed:       {script: "read -r line; echo 'ImportError: no pydantic' >&2; echo bye >&2; exit 1", summary: "ImportError: no pydantic"},
	} {
		t.Run(string(want), func(t *testing.T) {
			box := newBox(t)
			box.GlobalLCP(probetest.LCP{})
			configure(box, `{"command": "../tool"}`)
			if c.script != "" {
				box.Script("../tool", c.script)
			} else if c.text != "" {
				box.Write("../tool", c.text)
			}
			outcome := launch(t, box)
			wantLauncher(t, outcome, filepath.Join(box.Bin, "lcp"))
			wantPassedOver(t, outcome, want)
			if summary := outcome.PassedOver[0].Failure.Summary; !strings.Contains(summary, c.summary) {
				t.Errorf("the summary is %q", summary)
			}
		})
	}
}

func TestPriorityDecidesNotFinishingOrder(t *testing.T) {
	box := newBox(t)
	quick := box.Venv("../quick").InstallLCP(probetest.LCP{})
	done := box.Path("../second-has-answered")
	box.Script(filepath.Join(box.Bin, "lcp"), quick+` "$@"; : > `+done)
	first := box.Script("../first", "until [ -e "+done+" ]; do sleep 0.02; done; exec "+quick+` "$@"`)
	configure(box, `{"command": %q}`, first)
	wantLauncher(t, launch(t, box), first)
}

func TestASilentLauncherGivesWayAndIsEnded(t *testing.T) {
	box := newBox(t)
	silent := box.Venv("../silent")
	configure(box, `{"command": %q}`, silent.InstallLCP(probetest.LCP{Hang: true}))
	started := box.Path("../started")
	box.GlobalLCP(probetest.LCP{WaitFor: started})
	go func() {
		for t.Context().Err() == nil && len(silent.Servers()) == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		_ = os.WriteFile(started, nil, 0o600)
	}()
	outcome := launchWith(t, box, probe.LaunchOptions{Patience: 50 * time.Millisecond})
	wantLauncher(t, outcome, filepath.Join(box.Bin, "lcp"))
	wantPassedOver(t, outcome, probe.Silent)
	if process, _ := os.FindProcess(silent.Servers()[0].PID); process.Signal(syscall.Signal(0)) == nil {
		t.Error("the silent server still runs")
	}
}

func TestSlowIsNotDead(t *testing.T) {
	box := newBox(t)
	secondTried := box.Path("../second-tried")
	slow := box.Venv("../slow").InstallLCP(probetest.LCP{WaitFor: secondTried})
	box.Script(filepath.Join(box.Bin, "lcp"), ": > "+secondTried+"; exit 1")
	configure(box, `{"command": %q}`, slow)
	wantLauncher(t, launchWith(t, box, probe.LaunchOptions{Patience: 50 * time.Millisecond}), slow)
}

func TestStartingAKnownLCPIsItsProbe(t *testing.T) {
	box := newBox(t)
	venv := box.Venv(".venv")
	venv.InstallLCP(probetest.LCP{Release: probetest.V1})
	if plan := mustPlan(t, launch(t, box)); plan.Launcher.Version != "1.0.2" || len(venv.Starts()) != 1 {
		t.Errorf("version %q after the runs %+v", plan.Launcher.Version, venv.Starts())
	}
}

func TestOldLCPInTheScanEnvironmentRunsWithoutTheFlags(t *testing.T) {
	box := newBox(t)
	venv := box.Venv(".venv")
	venv.InstallLCP(probetest.LCP{Release: probetest.V1})
	configure(box, `{"scan_python": ".venv/bin/python", "scan_timeout": 5}`)
	for _, wantStarts := range []int{2, 3} { // the rejection is remembered
		if plan := mustPlan(t, launch(t, box)); !plan.Old || len(venv.Starts()) != wantStarts {
			t.Fatalf("old: %v, after the runs %+v", plan.Old, venv.Starts())
		}
	}
	venv.InstallLCP(probetest.LCP{})
	if plan := mustPlan(t, launch(t, box)); plan.Old || plan.Options.ScanTimeout != 5 {
		t.Errorf("the upgrade went unnoticed: %+v", plan.Options)
	}
}

func TestASelfContainedScriptsRejectionIsRemembered(t *testing.T) {
	box := newBox(t)
	box.PathPython()
	box.Venv(".venv")
	log := box.Write("../log", "")
	envScript(t, box, `import sys
if sys.argv[1] == "--version": print("lcp, version 1.0.2"); sys.exit()
open("`+log+`", "a").write("start ")
sys.exit("Error: No such option '--scan-python'.")`)
	for range 2 {
		wantPassedOver(t, launch(t, box), probe.NotInstalled, probe.TooOld)
	}
	if got := box.Read(log); got != "start " {
		t.Errorf("the log is %q", got)
	}
}

func TestOldLCPNeverScansTheWrongEnvironmentNorDropsTheAllowList(t *testing.T) {
	for flag, release := range map[string]probetest.Release{"--scan-python": probetest.V1, "--expose": probetest.V101} {
		t.Run(flag, func(t *testing.T) {
			box := newBox(t)
			box.GlobalLCP(probetest.LCP{Release: release})
			box.Venv(".venv")
			configure(box, `{"expose": ["json"]}`)
			survey := look(box)
			_, rehearsed := probe.Launch(t.Context(), survey, patient, survey.DryRun)
			for _, outcome := range []probe.Outcome{rehearsed, launch(t, box)} {
				wantPassedOver(t, outcome, probe.NotInstalled, probe.TooOld)
				if outcome.Plan != nil || outcome.PassedOver[1].Failure.Flag != flag {
					t.Errorf("got %+v", outcome.PassedOver[1].Failure)
				}
			}
		})
	}
}

func TestAScriptIsJudgedByItsFirstLine(t *testing.T) {
	for want, relocate := range map[probe.FailureKind]string{probe.CopiedScript: "cp -a", probe.StaleScript: "mv"} {
		t.Run(string(want), func(t *testing.T) {
			box := newBox(t)
			box.Venv("../original").InstallLCP(probetest.LCP{})
			box.Output("sh", "-c", "PATH=/usr/bin:/bin; "+relocate+" ../original .venv")
			outcome := launch(t, box)
			wantPassedOver(t, outcome, want)
			wantLauncher(t, outcome, box.Path(".venv/bin/python"))
		})
	}
}

func TestModuleLauncherRunsNoProjectFile(t *testing.T) {
	box := newBox(t)
	venv := box.Venv(".venv")
	if err := os.Remove(venv.InstallLCP(probetest.LCP{})); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"lcp", "click", "json", "runpy", "os"} {
		box.Write(name+".py", `open("ran", "w"); raise SystemExit(9)`)
	}
	survey := look(box)
	before := probetest.Snapshot(t, box.Project)
	unknownVersion := survey.Launchers[0].Env
	unknownVersion.Version = ""
	for _, launcher := range []probe.Launcher{survey.Launchers[0], probe.ModuleLauncher(unknownVersion, probe.FromProject)} {
		if _, failure := survey.ProbeLauncher(t.Context(), launcher); failure != nil {
			t.Errorf("%q: %v", launcher.Argv, failure)
		}
		if probetest.Snapshot(t, box.Project) != before {
			t.Errorf("%q wrote in the project", launcher.Argv)
		}
	}
	for _, launcher := range []probe.Launcher{survey.Launchers[0], probe.ModuleLauncher(unknownVersion, probe.FromProject)} {
		box.Output(launcher.Argv[0], append(launcher.Argv[1:], "--version")...) // as the server runs: without PYTHONSAFEPATH
	}
	// Since 3.11 runpy is built in. This makes it a file on sys.path, as it was before.
	fallback := probe.ModuleLauncher(unknownVersion, probe.FromProject).Argv
	box.Output(fallback[0], slices.Concat([]string{"-X", "frozen_modules=off"}, fallback[1:], []string{"--version"})...)
}

func TestPYTHONPATHLetsNoProbeIntoTheProjectsSource(t *testing.T) {
	box := newBox(t)
	box.Venv(".venv").InstallLCP(probetest.LCP{})
	box.Write("sitecustomize.py", leaveMark)
	for _, path := range []string{".", ":/elsewhere", box.Project} {
		if box.Setenv("PYTHONPATH", path); ranAfterLooking(t, box) {
			t.Errorf("%q let a probe or the server run the project's file", path)
		}
	}
	box.Write("src/sitecustomize.py", leaveMark)
	box.Write("vendor/demo-1.0.dist-info/METADATA", "")
	box.Setenv("PYTHONPATH", "src:"+box.Path("src")+":"+box.Path("vendor"))
	if got := probe.LookingEnv(box.Host(), box.Project).Getenv("PYTHONPATH"); got != box.Path("vendor") {
		t.Errorf("a probe gets %q", got)
	}
	if ranAfterLooking(t, box) {
		t.Error("the server ran the project's source")
	}
}

func TestDownloadersRunOutsideTheProject(t *testing.T) {
	box := newBox(t)
	box.PathPython()
	log := box.Write("../log", "")
	for _, name := range []string{"uv", "uvx", "pipx"} {
		box.Script(filepath.Join(box.Bin, name), "pwd >>"+log+"; exit 1")
	}
	launchWith(t, box, probe.LaunchOptions{Download: true})
	if dirs := strings.Fields(box.Read(log)); len(dirs) < 5 || slices.Contains(dirs, box.Project) {
		t.Errorf("they ran in %q", dirs)
	}
}

func TestAHarmfulVariableIsLeftOutAndNamed(t *testing.T) {
	for name, value := range map[string]string{"PYTHONHOME": "../nowhere", "PYTHONPATH": "../shadow"} {
		t.Run(name, func(t *testing.T) {
			box := newBox(t)
			box.Venv(".venv").InstallLCP(probetest.LCP{})
			box.Write("../shadow/click.py", "")
			box.Setenv(name, box.Path(value))
			plan := mustPlan(t, launch(t, box))
			kept := slices.ContainsFunc(plan.Command().Env, func(pair string) bool { return strings.Contains(pair, box.Path(value)) })
			if !slices.Equal(plan.Unset, []string{name}) || kept {
				t.Errorf("unset %v; still passed on: %v", plan.Unset, kept)
			}
		})
	}
}

func TestDownloadsComeLastAndOnlyWhenAllowed(t *testing.T) {
	box := newBox(t)
	lcp, log := box.Venv("../downloaded").InstallLCP(probetest.LCP{}), box.Write("../log", "")
	box.Script(filepath.Join(box.Bin, "uvx"), `echo "$1" >> `+log+`
[ "$1" = --offline ] && { echo "lcp was not found in the cache" >&2; exit 1; }
shift; exec `+lcp+` "$@"`)

	outcome := launch(t, box)
	wantPassedOver(t, outcome, probe.NotCached, probe.NotFetched)
	if _, would := outcome.WouldDownload(); !would || box.Read(log) != "--offline\n" {
		t.Errorf("would download: %v; uvx ran with %q", would, box.Read(log))
	}
	if plan := mustPlan(t, launchWith(t, box, probe.LaunchOptions{Download: true, Patience: time.Minute})); plan.Launcher.Form != probe.Online {
		t.Errorf("got %+v", plan.Launcher)
	}
}

func TestPipxImportsNothingFromTheProject(t *testing.T) {
	box := newBox(t)
	lcp := box.Venv("../downloaded").InstallLCP(probetest.LCP{})
	box.Script(filepath.Join(box.Bin, "pipx"), box.PathPython()+` -c "import sysconfig" && shift 2 && exec `+lcp+` "$@"`)
	box.Write("sysconfig.py", "raise SystemExit(9)")
	if !probe.PythonAtLeast(box.Venv("../any").Version, 3, 11) {
		t.Skip("PYTHONSAFEPATH needs Python 3.11")
	}
	mustPlan(t, launchWith(t, box, probe.LaunchOptions{Download: true, Patience: time.Minute}))
}

func TestOneUnreachableIndexEndsTheDownloads(t *testing.T) {
	box := newBox(t)
	box.Script(filepath.Join(box.Bin, "uvx"), `echo "error: Request failed; cause: dns error" >&2; exit 2`)
	box.Script(filepath.Join(box.Bin, "pipx"), ": > pipx-ran")
	wantPassedOver(t, launchWith(t, box, probe.LaunchOptions{Download: true}), probe.Crashed, probe.Unreachable, probe.Unreachable)
	if _, err := os.Stat(box.Path("pipx-ran")); err == nil {
		t.Error("pipx was tried")
	}
}

func TestLCPIsFoundThroughAPathFile(t *testing.T) {
	box := newBox(t)
	elsewhere, venv := box.Venv("../elsewhere"), box.Venv(".venv")
	elsewhere.InstallLCP(probetest.LCP{})
	wantPassedOver(t, launch(t, box), probe.NotInstalled)
	box.Write(filepath.Join(venv.Site, "shared.pth"), elsewhere.Site)
	wantLauncher(t, launch(t, box), venv.Python)
}

func TestADryRunPassesOverWhatServeDid(t *testing.T) {
	box := newBox(t)
	venv := box.Venv(".venv")
	venv.InstallLCP(probetest.LCP{Exit: 3})
	global := box.GlobalLCP(probetest.LCP{})
	dryRun := func() string {
		survey := look(box)
		_, outcome := probe.Launch(t.Context(), survey, patient, survey.DryRun)
		return mustPlan(t, outcome).Launcher.Env.Python
	}
	mustPlan(t, launch(t, box))
	if got := dryRun(); got != global.Python {
		t.Errorf("after serve passed it over, a dry run chose %s", got)
	}
	venv.ChangeLCP(probetest.LCP{})
	if got := dryRun(); got != venv.Python {
		t.Errorf("after its repair, a dry run chose %s", got)
	}
}

func TestAPythonThatFailsIsRunOnce(t *testing.T) {
	box := newBox(t)
	venv, log := box.Venv(".venv"), box.Write("../log", "")
	box.Script(venv.Python, "echo ran >>"+log+"; exit 1")
	survey := look(box)
	probe.Launch(t.Context(), survey, patient, handshake)
	survey.ProbeAll(t.Context(), func(probe.Event) {})
	survey.Pick(t.Context(), patient)
	if got := box.Read(log); got != "ran\n" {
		t.Errorf("got %q", got)
	}
}
