package repair

import (
	"slices"

	"lcp-configure/probe/doctor"
)

// Offer is a finding's fix, for the wizard to apply on consent.
type Offer struct {
	Finding doctor.Finding
	Remedy  doctor.Remedy
}

// Offers lists the report's fixes that change the config, each once, errors first.
func Offers(report doctor.Report) []Offer {
	var offers []Offer
	for _, severity := range []doctor.Severity{doctor.Error, doctor.Warning} {
		for _, finding := range report.Findings {
			remedy, editsConfig := finding.Fix.(doctor.Remedy)
			if finding.Severity != severity || !editsConfig {
				continue
			}
			offer := Offer{Finding: finding, Remedy: remedy}
			if !slices.ContainsFunc(offers, func(other Offer) bool { return other.Remedy.String() == offer.Remedy.String() }) {
				offers = append(offers, offer)
			}
		}
	}
	return offers
}
