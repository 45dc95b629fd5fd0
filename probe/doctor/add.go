package doctor

import "slices"

// Add puts findings from outside a diagnosis at the head of its report.
func (r *Report) Add(findings ...Finding) {
	r.Findings = slices.Insert(r.Findings, 0, settle(findings, false)...)
	r.OK = r.OK && r.Count(Error) == 0
}
