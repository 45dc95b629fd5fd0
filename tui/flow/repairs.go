package flow

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
)

// remedyChoices has a row for each offer, after one that combines several if they can be combined.
func remedyChoices(s *session, offers []repair.Offer) (rows []Row) {
	review := func(remedy doctor.Remedy) Msg { return sequence{form{remedy: &remedy, single: true}, askSave} }
	if all, parts := combine(offers); len(parts) > 1 {
		var labels []string
		for _, part := range parts {
			labels = append(labels, lowerFirst(remedyLabel(s, part)))
		}
		rows = []Row{{Label: fmt.Sprintf("Make %d repairs at once", len(parts)), Why: strings.Join(labels, "; "), Choose: review(all)}}
	}
	for _, offer := range offers {
		rows = append(rows, Row{Label: remedyLabel(s, offer.Remedy), Choose: review(offer.Remedy)})
	}
	return rows
}

// combine joins the first offer with those for other keys of the same file. What may
// be deliberate, such as a library that is not installed, stays a choice of its own.
func combine(offers []repair.Offer) (all doctor.Remedy, parts []doctor.Remedy) {
	var taken []config.Key
	for i, offer := range offers {
		remedy, finding := offer.Remedy, offer.Finding
		keys := slices.Clone(remedy.Unset)
		for _, setting := range remedy.Set {
			keys = append(keys, setting.Key)
		}
		mayBeDeliberate := finding.Topic >= doctor.TopicLibraries || finding.Code == doctor.Code(config.CodeUnknownKey)
		conflicts := slices.ContainsFunc(keys, func(key config.Key) bool { return slices.Contains(taken, key) })
		if i > 0 && (mayBeDeliberate || conflicts || remedy.Global != all.Global) {
			continue
		}
		all.Global, all.Rebuild = remedy.Global, all.Rebuild || remedy.Rebuild
		all.Unset, all.Set = append(all.Unset, remedy.Unset...), append(all.Set, remedy.Set...)
		taken, parts = append(taken, keys...), append(parts, remedy)
	}
	return all, parts
}

func remedyLabel(s *session, remedy doctor.Remedy) string {
	return s.Page(0).Remedy(remedy, s.project.survey.Config.Active)
}

func lowerFirst(label string) string { return strings.ToLower(label[:1]) + label[1:] }
