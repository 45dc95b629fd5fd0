package doctor

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
)

// Report is a whole diagnosis. Its JSON form is a contract with scripts.
type Report struct {
	// OK is true if no finding is an error.
	OK       bool          `json:"ok"`
	Config   *ConfigFile   `json:"config"`
	Launcher *LauncherRole `json:"launcher"`
	Scan     *ScanRole     `json:"scan"`
	Proof    *Proof        `json:"proof,omitempty"`
	Findings []Finding     `json:"findings"`
	// Commands are those that were run, in a verbose report.
	Commands []Ran         `json:"commands,omitempty"`
	Outcome  probe.Outcome `json:"-"`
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

func (e *exam) report(found []Finding) Report {
	report := Report{Findings: settle(found, e.options.Verbose), Proof: e.proof, Outcome: e.outcome}
	report.OK = !slices.ContainsFunc(report.Findings, Finding.isError)
	if file := e.Config.Active; file != nil && file.Scope != config.ScopeOptions {
		report.Config = &ConfigFile{Path: file.Path}
	}
	if l := e.launcher; l != nil {
		report.Launcher = &LauncherRole{Argv: l.Argv, Version: l.Version, Source: l.Source, Label: l.Label()}
	}
	if e.scan != nil && e.scan.Python != "" && e.scanFailure == nil {
		report.Scan = &ScanRole{Python: e.scan.Python, Source: e.scan.Source, Packages: len(e.packages())}
		if e.python != nil {
			report.Scan.Version = e.python.Version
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

// Proof is what a real connection showed.
type Proof struct {
	Tools []string `json:"tools"`
	// Library and Version are those of the scan that matched the installed package; empty if none did.
	Library string `json:"library,omitempty"`
	Version string `json:"version,omitempty"`
}

// Add puts findings from outside a diagnosis at the head of its report.
func (r *Report) Add(findings ...Finding) {
	standing := keep(r.Findings, func(f Finding) bool { return !f.followsFrom(findings) })
	r.Findings = append(settle(findings, false), standing...)
	r.OK = r.OK && r.Count(Error) == 0
}
