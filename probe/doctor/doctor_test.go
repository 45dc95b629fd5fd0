package doctor_test

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
	"lcp-configure/probe/proof"
)

// explainedOnly are the causes that only serve meets, since doctor downloads nothing.
var explainedOnly = []doctor.Code{"download-failed"}

func TestAHealthySetUpIsProvenWithOneStart(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	var mu sync.Mutex
	states := map[doctor.Stage]probe.State{}
	w.options.Progress = func(p doctor.Progress) {
		mu.Lock()
		defer mu.Unlock()
		states[p.Stage] = p.State
	}
	report := w.diagnose()
	if !report.OK || len(report.Findings) > 0 || report.Proof.Library != "demo" || report.Proof.Version != "1.0" ||
		report.Scan.Python != w.venv.Python || report.Launcher.Version != "2.0.1" {
		t.Errorf("got %s", dump(report))
	}
	if starts := w.global.Starts(); len(starts) != 1 || host.Within(w.Project, starts[0].Dir) {
		t.Errorf("want one start, outside the project; got %+v", starts)
	}
	for _, stage := range doctor.Stages {
		if states[stage] != probe.Passed {
			t.Errorf("%s ended in state %d", stage, states[stage])
		}
	}
}

func TestTheProofSkipsPackagesThatFailByThemselves(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	w.install("broken", "raise OSError")
	w.install("empty", " ")
	if report := w.diagnose(); len(report.Findings) > 0 || report.Proof.Library != "demo" {
		t.Errorf("got %s", dump(report))
	}
}

func TestDiagnosisRunsNoProjectFileAndWritesNothing(t *testing.T) {
	t.Parallel()
	launchers := map[string]func(*fixture){
		"a global 2.x":           func(*fixture) {},
		"1.0.2 in the project":   func(w *fixture) { w.venv.InstallLCP(lcp1) },
		"-m lcp":                 func(w *fixture) { w.remove(w.venv.InstallLCP(lcp2)) },
		"a wrapper in its place": func(w *fixture) { w.Script(filepath.Join(w.Bin, "lcp"), "exec "+quote(w.global.LCP())+` "$@"`) },
	}
	for name, build := range launchers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newFixture(t)
			build(w)
			trap := "open(" + `"` + w.home("ran") + `"` + `, "a").write(__file__)`
			for _, file := range []string{
				"json.py", "typing.py", "lcp.py", "click.py", "app.py", "src/linked/__init__.py",
				w.home("sibling/sibling.py"),
			} {
				w.Write(file, trap)
			}
			w.Write(filepath.Join(w.venv.Site, "links.pth"), w.Path("src")+"\n"+w.home("sibling")+"\n")
			w.Write(filepath.Join(w.venv.Site, "sibling-1.0.dist-info/METADATA"), "Name: sibling\nVersion: 1.0\n")
			w.Write(filepath.Join(w.venv.Site, "sibling-1.0.dist-info/direct_url.json"), `{"dir_info": {"editable": true}}`)
			w.config(`{"preload": ["app", "linked", "sibling", "demo"]}`)
			before := probetest.Snapshot(t, w.Project) + probetest.Snapshot(t, w.global.Site)
			find(t, w.diagnose().Findings, "project-file-shadows")
			if host.Exists(w.home("ran")) {
				t.Errorf("ran %s", w.Read(w.home("ran")))
			}
			w.options.Library = "linked" // asked for by name, it runs, and still nothing is written
			find(t, w.diagnose().Findings, "library-resolves")
			if after := probetest.Snapshot(t, w.Project) + probetest.Snapshot(t, w.global.Site); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestTheLauncherIsShownWhenTheStartIsStopped(t *testing.T) {
	t.Parallel()
	for _, text := range []string{`{"expose": [`, `{"scan_python": "~/gone/bin/python"}`} {
		w := newFixture(t)
		w.config(text)
		if report := w.diagnose(); report.OK || report.Launcher == nil || report.Scan != nil || len(w.global.Servers()) > 0 {
			t.Errorf("%s gave %s", text, dump(report))
		}
	}
}

func TestADeadCommandDoesNotHideThatLCPIsMissing(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	w.withoutGlobal()
	w.setting("command", w.home("gone/lcp"))
	if got := problemCodes(w.diagnose().Findings); !slices.Equal(got, []doctor.Code{"launcher-missing", "lcp-not-found"}) {
		t.Errorf("got %v", got)
	}
}

func TestOfflineMakesNoRequestAndSecretsNeverShow(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	var requests atomic.Int32
	url := w.registry(func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	w.options = doctor.Options{Offline: true, Verbose: true, Library: "absent"}
	w.diagnose()

	w.options.Offline = false
	w.Write(".env", "FASTMCP_TOKEN=hunter2\n")
	secret := strings.Replace(url, "//", "//me:hunter2@", 1)
	for _, text := range []string{
		`{"registries": ["` + secret + `", "` + secret + `?key=hunter2"]}`,
		`{"registries": ["` + secret + `"] "x"}`,
	} {
		w.config(text)
		if shown := dump(w.diagnose()); strings.Contains(shown, "hunter2") {
			t.Errorf("the secret shows in %s", shown)
		}
	}
	if requests.Load() > 0 {
		t.Errorf("made %d requests", requests.Load())
	}
}

func TestASilentRegistryTimesOut(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	w.withoutGlobal()
	w.registry(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	w.options.Timeout = 50 * time.Millisecond
	if f := find(t, w.diagnose().Findings, "registry-unreachable"); !strings.Contains(dump(f), "no answer in time") {
		t.Errorf("got %s", dump(f))
	}
}

func TestCancellingEndsAHungServer(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	w.global.ChangeLCP(probetest.LCP{Hang: true})
	ctx, cancel := context.WithCancel(t.Context())
	reports := make(chan doctor.Report)
	go func() { reports <- doctor.Run(ctx, w.survey(), doctor.Options{Verbose: true}) }()
	probetest.Eventually(t, "the start", func() bool { return len(w.global.Servers()) > 0 })
	cancel()
	report := <-reports
	ended := slices.ContainsFunc(report.Commands, func(ran doctor.Ran) bool { return strings.Contains(ran.Command, "serve-all") })
	if report.OK || !ended {
		t.Errorf("got %s", dump(report))
	}
}

func TestExplainNamesAFailedDownload(t *testing.T) {
	t.Parallel()
	for stderr, fix := range map[string]string{
		"error: dns error": "uv tool install lcp",
		"error: invalid peer certificate: UnknownIssuer": "uv tool install --system-certs lcp",
	} {
		w := newFixture(t)
		w.withoutGlobal()
		for _, tool := range []string{"uv", "uvx", "pipx"} {
			w.Script(filepath.Join(w.Bin, tool), "echo "+quote(stderr)+" >&2; exit 2")
		}
		survey := w.survey()
		_, outcome := probe.Launch(t.Context(), survey, probe.LaunchOptions{Download: true}, survey.DryRun)
		if found := doctor.Explain(t.Context(), survey, outcome); len(found) != 1 || found[0].Code != explainedOnly[0] ||
			found[0].FixLine != fix {
			t.Errorf("%s gave %s", stderr, dump(found))
		}
	}
}

func TestProveNoticesALauncherThatScansElsewhere(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	prove := func(arguments string) error {
		survey := w.survey()
		wrapper := w.Script(w.home("wrapper"), "exec "+quote(w.global.LCP())+" "+arguments)
		plan, _ := survey.PlanFor(t.Context(), probe.ProgramLauncher(survey.Host, wrapper, probe.FromPath, ""))
		return proof.Prove(t.Context(), plan)
	}
	if err := prove(`"$@"`); err != nil {
		t.Errorf("the right environment gave %v", err)
	}
	if err := prove("serve-all --no-cache"); err == nil || !strings.Contains(err.Error(), "does not scan") {
		t.Errorf("the wrong environment gave %v", err)
	}
	if err := prove("serve-all --nonsense"); err == nil || !strings.Contains(err.Error(), "--nonsense") {
		t.Errorf("a failed start gave %v", err)
	}
}

func TestInstallsPutTheProjectLast(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	w.global.InstallLCP(lcp1)
	w.PathPython()
	for _, tool := range []string{"uv", "pipx"} {
		w.Script(filepath.Join(w.Bin, tool), "exit 1")
	}
	installs := w.diagnose().Installs()
	want := []string{
		w.global.Python + " --upgrade-package lcp lcp", "uv tool install lcp", "pipx install lcp", "-m pip install lcp",
		w.venv.Python + " lcp",
	}
	if len(installs) != len(want) {
		t.Fatalf("got %s", dump(installs))
	}
	for i, install := range installs {
		if !strings.HasSuffix(install.Script.Line(host.Linux), want[i]) || install.InProject != (i == len(want)-1) {
			t.Errorf("choice %d is %+v, want %s", i, install, want[i])
		}
	}
}

func TestAFixNamesTheProjectUnlessTheShellIsThere(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	here := w.Host().With("PWD", w.Project)
	for _, c := range []struct {
		host  host.Host
		named bool
	}{{here, false}, {w.Host().With("PWD", w.Home), true}, {here.With("CLAUDE_PROJECT_DIR", w.Home), true}} {
		if line := doctor.Command(discover(c.host, w.Project), "trust"); strings.Contains(line, "--project") != c.named {
			t.Errorf("got %s", line)
		}
	}
}

func TestAFixHasShortPathsWhereTheShellIs(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	here := discover(w.Host().With("PWD", w.Project), w.Project)
	for path, want := range map[string]string{
		w.venv.Python: ".venv/bin/python", w.Path("run"): "./run", w.Path("-x/run"): "./-x/run", w.global.Python: quote(w.global.Python),
	} {
		if got := doctor.Command(here, "trust", path); got != "lcp-configure trust "+want {
			t.Errorf("got %s, want %s", got, want)
		}
		if away := doctor.Command(w.survey(), "trust", path); !strings.Contains(away, path) {
			t.Errorf("from another folder: %s", away)
		}
	}
}

func TestALaunchersExplanationIsTheReportsFinding(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	bad := w.Script(w.home("first/lcp"), "echo Linear Chain Parser 3")
	w.Setenv("PATH", filepath.Dir(bad)+":"+w.Bin)
	report, survey := w.diagnose(), w.survey()
	i := slices.IndexFunc(survey.Launchers, func(l probe.Launcher) bool { return l.Argv[0] == bad })
	launcher, failure := survey.ProbeLauncher(t.Context(), survey.Launchers[i])
	got, want := report.ExplainLauncher(probe.Attempt{Launcher: launcher, Failure: failure}), find(t, report.Findings, "launcher-not-lcp")
	if dump(got) != dump(want) || !strings.Contains(got.FixLine, "--command") {
		t.Errorf("got %s, want %s", dump(got), dump(want))
	}
}

func TestNoFixSyncsWithAPythonThatCameWithASubProject(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	for _, name := range []string{"billing", "search"} {
		box.Write(name+"/requirements.txt", "demo==2.0\n")
		box.Write(name+"/pyproject.toml", "[project]\nname = '"+name+"'\ndependencies = ['demo==2.0']\n")
		box.Venv(name+"/.venv").Install("demo", "1.0")
	}
	box.Commit("search/.venv")
	var fixes []string
	for _, finding := range gjson.Get(box.Run("doctor", "--json").Stdout, "findings").Array() {
		fixes = append(fixes, finding.Get("fix").String())
	}
	all := strings.Join(fixes, "\n")
	syncs := func(name string) bool { return strings.Contains(all, name+"/.venv/bin/python") }
	if !syncs("billing") || syncs("search") || !strings.Contains(all, "trust") {
		t.Errorf("the fixes are:\n%s", all)
	}
	box.Run("trust", "--yes")
	if report := box.Run("doctor").Stdout; !strings.Contains(report, "search/.venv/bin/python install") {
		t.Errorf("after the approval:\n%s", report)
	}
}

func TestALibraryIsCheckedInEachSubProjectThatHasIt(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	for name, version := range map[string]string{"billing": "1.0", "search": "2.0"} {
		box.Write(name+"/pyproject.toml", "[project]\nname = '"+name+"'\ndependencies = ['demo']\n")
		venv := box.Venv(name + "/.venv")
		venv.Install("demo", version)
		venv.Install("only_"+name, "3.0")
	}
	for library, want := range map[string][]string{
		"demo":        {"billing: demo resolves: version 1.0", "search: demo resolves: version 2.0"},
		"only_search": {"search: only_search resolves: version 3.0"},
	} {
		result := box.Run("doctor", "--json", "--library", library)
		if result.Code != 0 || slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(result.Stdout, text) }) {
			t.Errorf("%s: %s", library, result.Stdout)
		}
	}
}
