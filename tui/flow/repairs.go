package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe"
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
			labels = append(labels, midSentence(w.offerLabel(part)))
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
	if !remedy.Rebuild && len(remedy.Set)+len(remedy.Unset) == 0 && w.look.safeRepairs != "" {
		return w.look.safeRepairs
	}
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

// imperatives turn an edit, which tells what was done, into an offer.
var imperatives = map[string]string{"corrected": "correct", "moved": "move", "removed": "remove", "renamed": "rename", "saved": "save"}

// safeRepairs says what the remedy that names no key would do to this file.
func safeRepairs(survey *probe.Survey) string {
	change, err := repair.For(survey, doctor.Remedy{})
	if err != nil {
		return ""
	}
	var steps []string
	for _, edit := range change.Draft.Edits() {
		if edit.Kind == config.EditRepaired {
			verb, rest, _ := strings.Cut(edit.What, " ")
			steps = append(steps, cmp.Or(imperatives[verb], verb)+" "+rest)
		}
	}
	if len(steps) == 0 {
		return ""
	}
	text := strings.Join(steps, ", ")
	return strings.ToUpper(text[:1]) + text[1:]
}

func midSentence(label string) string { return strings.ToLower(label[:1]) + label[1:] }
