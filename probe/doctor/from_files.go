package doctor

import (
	"context"
	"slices"

	"lcp-configure/probe"
)

// CauseFromFiles is the first error of a launch that the files alone show to fail. It runs nothing.
func CauseFromFiles(survey *probe.Survey) (cause Finding, found bool) {
	outcome, fails := survey.KnownFailure()
	if !fails {
		return cause, false
	}
	e := newEvidence(survey, Options{})
	e.outcome, e.passedOver = outcome, outcome.PassedOver
	e.scan, e.scanFailure = survey.Scan, outcome.ScanFailure
	ctx := context.Background() // these checks start nothing
	findings := Finalize(survey, slices.Concat(checkProblems(ctx, e), checkScanFailure(ctx, e), checkLaunchers(ctx, e)), false)
	if len(findings) == 0 || !findings[0].isError() {
		return cause, false
	}
	return findings[0], true
}
