package doctor_test

import (
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// The parity test gives each fault to every command of the built binary, and compares what they say with doctor's report.

// parityScenarios are faults that only the whole program sees, or that once made its commands disagree.
var parityScenarios = []scenario{
	{code: "healthy", build: func(*fixture) {}},
	{code: "client-entry-not-trusted", build: func(w *fixture) {
		w.Script("tools/lcp-configure", `exec lcp-configure "$@"`)
		w.Write(".cursor/mcp.json", `{"mcpServers": {"lcp": {"command": "${workspaceFolder}/tools/lcp-configure", "args": ["serve"]}}}`)
		w.Commit("tools", ".cursor")
	}},
	{code: "stored-plugin-option", build: func(w *fixture) {
		const id = `"lcp@lcp-configure"`
		options := `{"options": {"lcpCommand": "` + w.Venv(w.home("hidden")).InstallLCP(lcp2) + `"}}`
		w.Write(w.home(".claude/plugins/installed_plugins.json"), `{"plugins": {`+id+`: [{"scope": "user"}]}}`)
		w.Write(w.home(".claude/settings.json"), `{"enabledPlugins": {`+id+`: true}, "pluginConfigs": {`+id+`: `+options+`}}`)
		w.Write(".cursor/mcp.json", `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"]}}}`)
	}},
	{code: "bad-lcp-first-on-path", build: func(w *fixture) {
		bad := w.Script(w.home("first/lcp"), "echo Linear Chain Parser 3")
		w.Setenv("PATH", filepath.Dir(bad)+":"+w.Bin)
	}},
}

// Any fault of the machine can be built on top of any fault of the settings.
var (
	settingFaults = []string{
		"config-syntax", "config-misspelt-key", "config-legacy-name", "config-hides-global", "config-command-is-python",
		"launcher-missing", "launcher-missing global", "launcher-missing plugin option", "launcher-failed", "python-lacks-lcp",
		"python-lacks-lcp global", "python-overrides-project", "scan-python-missing", "not-trusted", "not-trusted preload",
		"client-entry-not-trusted", "stored-plugin-option",
	}
	machineFaults = []string{
		"lcp-off-path", "lcp-would-download", "script-copied", "native-module-mismatch", "fastmcp-setting", "bad-lcp-first-on-path",
		"variable-breaks-python PYTHONHOME", "env-not-created", "env-no-interpreter", "env-rivals", "env-activated-elsewhere",
		"no-project-environment",
	}
)

// Each fault costs four diagnoses, so the usual run takes those named here, a few pairs and an
// eighth of the other scenarios. With LCP_PARITY=all it takes every scenario, and more pairs.
var fullParity = os.Getenv("LCP_PARITY") == "all"

// inSample goes by the name, so that a new scenario leaves the sample as it is.
func inSample(name string) bool {
	named := slices.Contains(settingFaults, name) || slices.Contains(machineFaults, name) || name == "healthy"
	return fullParity || named || crc32.ChecksumIEEE([]byte(name))%8 == 0
}

func parityFaults(t *testing.T) map[string]func(*fixture) {
	faults := map[string]func(*fixture){}
	for _, s := range slices.Concat(scenarios(), parityScenarios) {
		name := strings.TrimSpace(string(s.code) + " " + s.variant)
		for faults[name] != nil {
			name += "'"
		}
		faults[name] = s.build
	}
	sample := maps.Clone(faults)
	maps.DeleteFunc(sample, func(name string, _ func(*fixture)) bool { return !inSample(name) })
	pairs := 12
	if fullParity {
		pairs = 60
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, i := range random.Perm(len(settingFaults) * len(machineFaults))[:pairs] {
		first, second := settingFaults[i/len(machineFaults)], machineFaults[i%len(machineFaults)]
		if faults[first] == nil || faults[second] == nil {
			t.Fatalf("%q or %q is not a scenario", first, second)
		}
		sample[first+" and "+second] = func(w *fixture) {
			faults[first](w)
			faults[second](w)
		}
	}
	return sample
}

func TestEveryCommandAgreesWithDoctor(t *testing.T) {
	t.Parallel()
	// Not t.Parallel: a fixture with a silent program mostly waits, and gives up its slot.
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for name, build := range parityFaults(t) {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				slots <- struct{}{}
				release := sync.OnceFunc(func() { <-slots })
				defer release()
				w := newFixture(t)
				build(w)
				if w.hasSilentProgram() {
					release()
				}
				w.checkParity()
			})
		})
	}
	running.Wait()
}

func (w *fixture) hasSilentProgram() bool { return w.options.Patience > 0 }

func (w *fixture) checkParity() {
	// Doctor goes first: a dry run starts no server, and learns from doctor which launchers fail only at the start.
	report := w.runJSON("doctor")
	pending := pendingPaths(w.Run("trust", "--dry-run").Stdout)
	for _, path := range w.checkServe(report) {
		if !slices.Contains(pending, path) {
			w.t.Errorf("doctor says that %s waits for approval, and trust lists %q", path, pending)
		}
	}
	if !w.options.Offline { // the wizard has no --offline
		w.checkWizard(report, pending)
	}
	w.checkScripted(report)
	if w.t.Failed() {
		w.t.Logf("doctor: %s", report.Raw)
	}
}

// runJSON runs a command that prints a report, with the scenario's options.
func (w *fixture) runJSON(args ...string) gjson.Result {
	w.t.Helper()
	args = append(args, "--json", "--library="+w.options.Library)
	if w.options.Offline {
		args = append(args, "--offline")
	}
	result := w.Run(args...)
	report := gjson.Parse(result.Stdout)
	if report.Get("error").Exists() || result.Code != exitCodeOf(report) {
		w.t.Fatalf("%q exited with %d:\n%s%s", args, result.Code, result.Stdout, result.Stderr)
	}
	return report
}

func exitCodeOf(report gjson.Result) int {
	if report.Get("ok").Bool() {
		return 0
	}
	return 1
}

const (
	bothRoles = `{launcher.argv,launcher.version,launcher.source,scan.python,"scanSource":scan.source}`
	verdict   = `{ok,"findings":findings.#(code!="setting-refused")#.{code,severity,fix}}`
)

func (w *fixture) wantSame(who, query string, want, got gjson.Result) {
	w.t.Helper()
	if diff := cmp.Diff(want.Get(query).Value(), got.Get(query).Value()); diff != "" {
		w.t.Errorf("%s differs:\n%s", who, diff)
	}
}

// checkScripted comes last, since it may write the safe repairs.
func (w *fixture) checkScripted(report gjson.Result) {
	dryRun := w.runJSON("--non-interactive", "--dry-run")
	if dryRun.Get("changes.#").Int() > 0 {
		if report.Get("proof").Exists() {
			w.wantSame("after the safe repairs, a role", "{launcher.argv,scan.python}", report, dryRun)
		}
		w.runJSON("--non-interactive")
		report = w.runJSON("doctor")
	}
	// A repair may have to wait for another of doctor's fixes, and only --non-interactive tries it.
	if refusal := dryRun.Get(`findings.#(code=="setting-refused")`); refusal.Exists() {
		w.wantDoctorsFixes("--non-interactive", report, "Fix: "+refusal.Get("fix").Str)
	}
	w.wantSame("--non-interactive", bothRoles, report, dryRun)
	w.wantSame("--non-interactive", verdict, report, dryRun)
}

// checkServe returns the paths that doctor says wait for approval.
func (w *fixture) checkServe(report gjson.Result) (pending []string) {
	result := w.Run("serve", "--dry-run", "--json")
	for _, finding := range report.Get(`findings.#(code%"*not-trusted")#`).Array() {
		shown, _, _ := strings.Cut(finding.Get("message").Str, " is not run until")
		pending = append(pending, w.Path(shown))
		if finding.Get("code").Str == "not-trusted" && !strings.Contains(result.Stderr, w.Path(shown)) {
			w.t.Errorf("serve does not mention %s:\n%s", shown, result.Stderr)
		}
	}
	starts := report.Get("proof").Exists() || report.Get(`findings.#(code=="server-without-tools")`).Exists()
	switch {
	case strings.Contains(result.Stderr, "serve would download"):
		if !report.Get(`findings.#(code=="lcp-would-download")`).Exists() && report.Get("ok").Bool() {
			w.t.Errorf("only serve would download:\n%s", result.Stderr)
		}
	case starts != (result.Code == 0):
		w.t.Errorf("serve --dry-run exited with %d:\n%s%s", result.Code, result.Stdout, result.Stderr)
	case result.Code == 0:
		w.wantSame("serve --dry-run", bothRoles, report, gjson.Parse(result.Stdout))
	case len(fixesIn(result.Stderr)) == 0:
		w.t.Errorf("serve gives no fix:\n%s", result.Stderr)
	default:
		w.wantDoctorsFixes("serve", report, result.Stderr)
	}
	return pending
}

func (w *fixture) wantDoctorsFixes(who string, report gjson.Result, text string) {
	w.t.Helper()
	for _, fix := range fixesIn(text) {
		if !slices.Contains(fixesOf(report), fix) {
			w.t.Errorf("%s gives a fix that doctor does not: %s\n%s", who, fix, text)
		}
	}
}

func fixesOf(report gjson.Result) (fixes []string) {
	for _, fix := range report.Get(`findings.#(fix!="")#.fix`).Array() {
		fixes = append(fixes, fix.Str)
	}
	return fixes
}

func fixesIn(text string) (fixes []string) {
	for line := range strings.Lines(text) {
		if fix, found := strings.CutPrefix(strings.TrimSpace(line), "Fix: "); found {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// pendingPaths reads a list of what waits for approval.
func pendingPaths(text string) (paths []string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "  /") {
			paths = append(paths, strings.TrimSpace(line))
		}
	}
	return paths
}
