package flow

import (
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/repair"
)

// registryStep asks which registry lcp should fall back on.
type registryStep struct{ drafts }

func (r registryStep) screen(s *session) Screen {
	inFile, chosen := valuesOf(r.base, config.KeyRegistries), valuesOf(r.answered, config.KeyRegistries)
	options := []Row{{
		Label: "None", Why: "describe only what is installed", Default: len(chosen) == 0, Choose: askRegistry.set(config.KeyRegistries),
	}}
	for _, url := range unique(slices.Concat([]string{repair.OfficialRegistry}, inFile, chosen), strings.Clone) {
		row := Row{Label: url, Default: slices.Index(chosen, url) == 0, Choose: useRegistry(url, inFile)}
		if url == repair.OfficialRegistry {
			row.Label, row.Why = "The official registry", url
		} else if slices.Index(inFile, url) > 0 {
			row.Why = "in the file, but lcp asks only the first"
		}
		options = append(options, row)
	}
	return Screen{
		Phase: PhaseLibraries, Title: "Which registry should lcp fall back on?",
		Sections: s.form.intro("A registry supplies ready-made descriptions of libraries that lcp cannot scan."),
		Options:  append(options, Row{Label: "Type a URL", Choose: open{urlStep{inFile: inFile}}}),
	}
}

// useRegistry puts a registry first, since lcp asks no other. The rest stay in the file.
func useRegistry(url string, inFile []string) answer {
	urls := inFile
	if slices.Index(inFile, url) != 0 {
		urls = append([]string{url}, filter(inFile, func(other string) bool { return other != url })...)
	}
	return askRegistry.set(config.KeyRegistries, urls...)
}

// urlStep takes the address of another registry.
type urlStep struct{ inFile []string }

func (urlStep) screen(*session) Screen {
	return Screen{
		Phase: PhaseLibraries, Title: "What is the registry's URL?", Input: &Input{Placeholder: "https://"},
		Sections: []Section{hint("For one on GitHub, give the raw address. Any secret in it is masked on screen.")},
	}
}

func (u urlStep) submit(_ *session, text string) Msg {
	if strings.TrimSpace(text) == "" {
		return refuse{"Type a URL, or go back."}
	}
	return useRegistry(strings.TrimSpace(text), u.inFile)
}
