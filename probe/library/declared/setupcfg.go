package declared

import (
	"maps"
	"slices"
	"strings"

	"lcp-configure/probe/library/document"
)

func (r *reader) setupCfg() manifest {
	file := r.path("setup.cfg")
	text, _ := r.text(file)
	sections := document.ParseINI(text)
	// requirements reads the values that are lists, and then the files that "file:" names.
	requirements := func(values ...[]string) []Requirement {
		var texts, files []string
		for _, lines := range values {
			if names, isFile := strings.CutPrefix(strings.Join(lines, ","), "file:"); isFile {
				files = append(files, strings.Split(names, ",")...)
				continue
			}
			texts = append(texts, lines...)
		}
		return append(parseRequirements(texts, file), r.requirementsIn(r.dir, files)...)
	}
	extras := [][]string{sections["options"]["tests_require"]}
	for _, extra := range slices.Sorted(maps.Keys(sections["options.extras_require"])) {
		extras = append(extras, sections["options.extras_require"][extra])
	}
	return manifest{
		file:           file,
		pipArgs:        []string{"-e", r.dir},
		name:           strings.Join(sections["metadata"]["name"], ""),
		requiresPython: strings.Join(sections["options"]["python_requires"], ""),
		runtime:        requirements(sections["options"]["install_requires"]),
		development:    requirements(extras...),
	}
}
