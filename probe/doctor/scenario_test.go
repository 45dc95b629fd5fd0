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
	build    func(w *fixture)
	says     string // somewhere in the finding
	// fixHas is part of a fix that is not pasted: it needs the network, another program or a person.
	fixHas string
	// after checks the fixture that the fix has left.
	after func(w *fixture)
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
			s.run(newFixture(t))
		})
	}
}

func (s scenario) run(w *fixture) {
	t := w.t
	s.build(w)
	report := w.diagnose()
	finding := find(t, report.Findings, s.code)
	others := slices.DeleteFunc(problemCodes(report.Findings), func(code doctor.Code) bool { return code == s.code })
	if finding.Severity != s.severity || report.OK != (s.severity != fails) || len(others) > 0 ||
		!strings.Contains(dump(finding), s.says) {
		t.Fatalf("want one %s that says %q, got:\n%s", s.severity, s.says, dump(report))
	}
	if strings.Contains(finding.FixLine, "\n") || !strings.Contains(finding.FixLine, s.fixHas) ||
		finding.FixLine == "" && s.severity != notes {
		t.Fatalf("want a fix of one line with %q, got %q", s.fixHas, finding.FixLine)
	}
	if finding.FixLine == "" || s.fixHas != "" {
		return
	}
	if finding.Fix.Summary().Label == "" {
		t.Errorf("%#v has no label", finding.Fix)
	}
	fixed := w.paste(finding.FixLine)
	if !fixed.OK || len(problemCodes(fixed.Findings)) > 0 ||
		slices.ContainsFunc(fixed.Findings, func(f doctor.Finding) bool { return f.Code == s.code }) {
		t.Fatalf("after %s:\n%s", finding.FixLine, dump(fixed))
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
		if !slices.Contains(covered, kind.Code) {
			t.Errorf("%s has no scenario", kind.Code)
		}
		defined = append(defined, kind.Code)
	}
	for _, code := range config.ProblemCodes {
		if !slices.Contains(defined, doctor.Code(code)) {
			t.Errorf("the config's %s is not in the catalogue", code)
		}
	}
}

// configured builds a fixture with this config and, if given, what a person would edit it to.
func configured(text string, edited ...string) func(*fixture) {
	return func(w *fixture) {
		w.config(text)
		w.editorWrites(cmp.Or(edited...))
	}
}

// leaves checks a setting after the fix.
func leaves(key config.Key, values ...string) func(*fixture) {
	return func(w *fixture) {
		if got := w.survey().Settings.Values(key); !slices.Equal(got, values) {
			w.t.Errorf("%s is %q, want %q", key, got, values)
		}
	}
}
