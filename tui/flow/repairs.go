package flow

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/doctor/repair"
)

// repairs has a row for each offer, after one that takes several at once if there can be one.
func (w *Wizard) repairs(offers []repair.Offer) []Row {
	var rows []Row
	add := func(label, why string, remedy doctor.Remedy) {
		rows = append(rows, Row{Label: label, Why: why, Choose: func() {
			w.plan = plan{remedy: &remedy, short: true}
			w.ask(review)
		}})
	}
	if all, parts := together(offers); len(parts) > 1 {
		var labels []string
		for _, part := range parts {
			label := w.offerLabel(part)
			labels = append(labels, strings.ToLower(label[:1])+label[1:])
		}
		add(fmt.Sprintf("Make %d repairs at once", len(parts)), strings.Join(labels, "; "), all)
	}
	for _, offer := range offers {
		add(w.offerLabel(offer.Remedy), "", offer.Remedy)
	}
	return rows
}

// together joins the first offer with those for other keys of the same file. What
// may be there on purpose, such as a library that is not installed, stays a choice of its own.
func together(offers []repair.Offer) (all doctor.Remedy, parts []doctor.Remedy) {
	var taken []config.Key
	for i, offer := range offers {
		remedy, finding := offer.Remedy, offer.Finding
		keys := slices.Clone(remedy.Unset)
		for _, setting := range remedy.Set {
			keys = append(keys, setting.Key)
		}
		mayBeMeant := finding.Topic >= doctor.TopicLibraries || finding.Code == doctor.Code(config.CodeUnknownKey)
		clashes := slices.ContainsFunc(keys, func(key config.Key) bool { return slices.Contains(taken, key) })
		if i > 0 && (mayBeMeant || clashes || remedy.Global != all.Global) {
			continue
		}
		all.Global, all.Rebuild = remedy.Global, all.Rebuild || remedy.Rebuild
		all.Unset, all.Set = append(all.Unset, remedy.Unset...), append(all.Set, remedy.Set...)
		taken, parts = append(taken, keys...), append(parts, remedy)
	}
	return all, parts
}

// offerLabel words a remedy with its keys in quotes, since "Remove command" reads
// as plain English, and with its paths shortened.
func (w *Wizard) offerLabel(remedy doctor.Remedy) string {
	shown := doctor.Remedy{Global: remedy.Global, Rebuild: remedy.Rebuild}
	for _, key := range remedy.Unset {
		shown.Unset = append(shown.Unset, `"`+key+`"`)
	}
	for _, setting := range remedy.Set {
		if setting.Key.IsPath() && len(setting.Values) == 1 {
			setting.Values = []string{w.path(setting.Values[0])}
		}
		shown.Set = append(shown.Set, doctor.Setting{Key: `"` + setting.Key + `"`, Values: setting.Values})
	}
	return shown.String()
}
