package repair

import (
	"slices"

	"lcp-configure/probe/doctor"
)

// Offer is a finding's fix, for the wizard to apply on consent.
type Offer struct {
	Label   string
	Finding doctor.Finding
	Remedy  doctor.Remedy
}

// Apply adds the offer's edits to a change that is under way. Begin that in the
// global scope if Remedy.Global is set; For does both.
func (o Offer) Apply(change *Change) error { return change.Apply(o.Remedy) }

// Offers lists the report's fixes that change the config, each once, errors first.
func Offers(report doctor.Report) []Offer {
	var offers []Offer
	for _, severity := range []doctor.Severity{doctor.Error, doctor.Warning} {
		for _, finding := range report.Findings {
			if finding.Severity != severity || finding.Remedy == nil {
				continue
			}
			offer := Offer{Label: finding.Remedy.String(), Finding: finding, Remedy: *finding.Remedy}
			if !slices.ContainsFunc(offers, func(other Offer) bool { return other.Label == offer.Label }) {
				offers = append(offers, offer)
			}
		}
	}
	return offers
}
