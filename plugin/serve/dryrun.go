package serve

import (
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

// DryRun is the document of serve --dry-run --json, a contract with scripts.
type DryRun struct {
	Argv     []string            `json:"argv"`
	Launcher doctor.LauncherRole `json:"launcher"`
	// Scan is nil if it is the server's own interpreter, and the files do not say which that is.
	Scan *DryRunScan `json:"scan"`
}

// DryRunScan is the scan interpreter, and the reason for it.
type DryRunScan struct {
	Python string `json:"python"`
	Source string `json:"source"`
}

// NewDryRun describes a plan.
func NewDryRun(plan probe.Plan) DryRun {
	l := plan.Launcher
	run := DryRun{Argv: plan.Command().Argv, Launcher: doctor.LauncherRole{Argv: l.Argv, Version: l.Version, Source: l.Source}}
	if plan.Scan.Python != "" {
		run.Scan = &DryRunScan{Python: plan.Scan.Python, Source: plan.Scan.Source}
	}
	return run
}
