package doctor_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
)

// scenario builds one fault. Its finding must be the only warning or error, and
// pasting its fix must leave none.
type scenario struct {
	code     doctor.Code
	variant  string
	severity doctor.Severity
	build    func(w *world)
	says     string // somewhere in the finding
	// unrun is part of a fix that is not pasted: it needs the network, another program or a person.
	unrun string
	// after checks the world that the fix has left.
	after func(w *world)
}

const (
	fails = doctor.Error
	warns = doctor.Warning
	notes = doctor.Info
)

func scenarios() []scenario {
	return slices.Concat(configScenarios, launcherScenarios, scanScenarios, libraryScenarios, registryScenarios)
}

func TestEachFaultIsNamedAndItsFixWorks(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios() {
		t.Run(strings.TrimSpace(string(s.code)+" "+s.variant), func(t *testing.T) {
			t.Parallel()
			s.play(newWorld(t))
		})
	}
}

func (s scenario) play(w *world) {
	t := w.t
	s.build(w)
	report := w.diagnose()
	finding := find(t, report.Findings, s.code)
	others := slices.DeleteFunc(troubles(report.Findings), func(code doctor.Code) bool { return code == s.code })
	if finding.Severity != s.severity || report.OK != (s.severity != fails) || len(others) > 0 || !strings.Contains(dump(finding), s.says) {
		t.Fatalf("want one %s that says %q, got:\n%s", s.severity, s.says, dump(report))
	}
	if strings.Contains(finding.Fix, "\n") || !strings.Contains(finding.Fix, s.unrun) || finding.Fix == "" && s.severity != notes {
		t.Fatalf("want a fix of one line with %q, got %q", s.unrun, finding.Fix)
	}
	if finding.Fix == "" || s.unrun != "" {
		return
	}
	mended := w.paste(finding.Fix)
	if !mended.OK || len(troubles(mended.Findings)) > 0 || slices.ContainsFunc(mended.Findings, func(f doctor.Finding) bool { return f.Code == s.code }) {
		t.Fatalf("after %s:\n%s", finding.Fix, dump(mended))
	}
	if s.after != nil {
		s.after(w)
	}
}

func TestEveryCodeHasAScenario(t *testing.T) {
	t.Parallel()
	covered := slices.Clone(explainedOnly)
	for _, s := range scenarios() {
		covered = append(covered, s.code)
	}
	var defined []doctor.Code
	for _, kind := range doctor.Catalogue() {
		if !slices.Contains(covered, kind.Code) || slices.Contains(defined, kind.Code) {
			t.Errorf("%s has no scenario, or is defined twice", kind.Code)
		}
		defined = append(defined, kind.Code)
	}
	for _, code := range config.ProblemCodes {
		if !slices.Contains(defined, doctor.Code(code)) {
			t.Errorf("the config's %s is not in the catalogue", code)
		}
	}
}

// configured builds a world with this config and, if given, what a person would edit it to.
func configured(text string, edited ...string) func(*world) {
	return func(w *world) {
		w.config(text)
		w.editorWrites(cmp.Or(edited...))
	}
}

// leaves checks a setting after the fix.
func leaves(key config.Key, values ...string) func(*world) {
	return func(w *world) {
		if got := w.survey().Settings.Values(key); !slices.Equal(got, values) {
			w.t.Errorf("%s is %q, want %q", key, got, values)
		}
	}
}
