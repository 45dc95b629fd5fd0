package flow

import (
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/doctor/repair"
)

func (w *Wizard) chooseRegistry(d drafts) func() Screen {
	inFile, chosen := d.inFile(config.KeyRegistries), d.chosen(config.KeyRegistries)
	// lcp asks the first only. The others stay in the file, behind it.
	use := func(url string) edit {
		others := slices.DeleteFunc(slices.Clone(inFile), func(other string) bool { return other == url })
		if len(inFile) > 0 && inFile[0] == url {
			return set(config.KeyRegistries, inFile...)
		}
		return set(config.KeyRegistries, append([]string{url}, others...)...)
	}
	rows := []Row{{
		Label: "None", Why: "describe only what is installed", Default: len(chosen) == 0,
		Choose: func() { w.answer(askRegistry, set(config.KeyRegistries)) },
	}}
	var listed []string
	for _, url := range slices.Concat([]string{repair.OfficialRegistry}, inFile, chosen) {
		if slices.Contains(listed, url) {
			continue
		}
		listed = append(listed, url)
		row := Row{Label: url, Default: slices.Index(chosen, url) == 0, Choose: func() { w.answer(askRegistry, use(url)) }}
		switch {
		case url == repair.OfficialRegistry:
			row.Label, row.Why = "The official registry", url
		case slices.Index(inFile, url) > 0:
			row.Why = "in the file, but lcp asks only the first"
		}
		rows = append(rows, row)
	}
	typeURL := fixed(Screen{
		Step: StepLibraries, Title: "What is the registry's URL?",
		Sections: []Section{explain("For one on GitHub, give the raw address. Any secret in it is masked on screen.")},
		Field: &Field{Placeholder: "https://", Submit: func(text string) {
			if url := strings.TrimSpace(text); url == "" {
				w.refusal = "Type a URL, or go back."
			} else if w.record(askRegistry, use(url)) {
				w.skip()
				w.answer(askRegistry, use(url))
			}
		}},
	})
	rows = append(rows, Row{Label: "Type a URL", Choose: w.opens(typeURL)})
	return still(Screen{Step: StepLibraries, Title: "Which registry should lcp fall back on?", Sections: []Section{
		w.intro("A registry supplies ready-made descriptions of libraries that lcp cannot scan."), choices(rows...),
	}})
}
