package doctor

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/install"
	"lcp-configure/probe/proof"
)

// Report is a whole diagnosis. Its JSON form is a contract with scripts.
type Report struct {
	// OK is true if no finding is an error.
	OK       bool          `json:"ok"`
	Config   *ConfigFile   `json:"config"`
	Launcher *LauncherRole `json:"launcher"`
	Scan     *ScanRole     `json:"scan"`
	Proof    *proof.Result `json:"proof,omitempty"`
	Findings []Finding     `json:"findings"`
	// Commands are those that were run, in a verbose report.
	Commands []Ran         `json:"commands,omitempty"`
	Outcome  probe.Outcome `json:"-"`

	evidence *Evidence
}

// Count is the number of findings of a severity.
func (r Report) Count(severity Severity) int {
	count := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

func newReport(e *Evidence, found []Finding) Report {
	report := Report{Findings: Finalize(e.Survey, found, e.options.Verbose), Proof: e.proof, Outcome: e.outcome, evidence: e}
	report.OK = !slices.ContainsFunc(report.Findings, Finding.isError)
	if file := e.Config.Active; file != nil && file.Scope != config.ScopeOptions {
		report.Config = &ConfigFile{Path: file.Path}
	}
	if l := e.launcher; l != nil {
		report.Launcher = &LauncherRole{Argv: l.Argv, Version: l.Version, Source: l.Source, Label: l.Label()}
	}
	if e.scan != nil && e.scan.Python != "" && e.scanFailure == nil {
		report.Scan = &ScanRole{Python: e.scan.Python, Source: e.scan.Source}
		if e.python != nil {
			report.Scan.Version, report.Scan.Packages = e.python.Version, e.installed().Len()
		}
	}
	return report
}

// ConfigFile is the file that wins.
type ConfigFile struct {
	Path string `json:"path"`
}

// LauncherRole is the chosen launcher, and the reason for it.
type LauncherRole struct {
	Argv    []string `json:"argv"`
	Version string   `json:"version"`
	Source  string   `json:"source"`
	Label   []string `json:"-"` // Argv as a person would type it
}

// ScanRole is the chosen scan interpreter, and the reason for it.
type ScanRole struct {
	Python   string `json:"python"`
	Source   string `json:"source"`
	Version  string `json:"version,omitempty"`
	Packages int    `json:"packages"`
}

// Add puts findings from outside a diagnosis at the head of its report.
func (r *Report) Add(findings ...Finding) {
	remaining := keep(r.Findings, func(f Finding) bool { return !f.followsFrom(findings) })
	r.Findings = append(Finalize(r.evidence.Survey, findings, false), remaining...)
	r.OK = r.OK && r.Count(Error) == 0
}

// Installs lists the ways to get a working lcp, best first.
func (r Report) Installs() []install.Plan { return r.evidence.installer().Plans() }

// ExplainLauncher is the finding for a launcher that failed its probe. If the
// diagnosis tried that launcher too, it is the finding of the report.
func (r Report) ExplainLauncher(attempt probe.Attempt) Finding {
	e := r.evidence
	for _, tried := range e.passedOver {
		if slices.Equal(tried.Launcher.Argv, attempt.Launcher.Argv) {
			attempt = tried
			break
		}
	}
	return launcherCause(e, attempt).as(attemptSeverity(e, attempt)).printable(e.Survey)
}

// ExplainInterpreter is the finding for an interpreter that failed its probe.
func (r Report) ExplainInterpreter(interpreter probe.Interpreter, failure *probe.Failure) Finding {
	e := r.evidence
	if e.scanFailure != nil && e.scan != nil && e.scan.Python == interpreter.Python {
		interpreter, failure = *e.scan, e.scanFailure
	}
	return scanCause(e, interpreter, failure).printable(e.Survey)
}
