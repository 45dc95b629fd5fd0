package declared

import (
	"maps"
	"slices"
	"strings"
)

func (r *reader) setupCfg() manifest {
	file := r.path("setup.cfg")
	text, _ := r.text(file)
	sections := parseINI(text)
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
		name:           strings.Join(sections["metadata"]["name"], ""),
		requiresPython: strings.Join(sections["options"]["python_requires"], ""),
		runtime:        requirements(sections["options"]["install_requires"]),
		development:    requirements(extras...),
	}
}

// parseINI returns the lines of each value, by section and key, as Python's configparser groups them.
func parseINI(text string) map[string]map[string][]string {
	sections := map[string]map[string][]string{}
	section := map[string][]string{}
	key, keyIndent := "", 0
	for raw := range strings.Lines(text) {
		line := stripComment(raw)
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		separator := strings.IndexAny(line, "=:")
		switch {
		case line == "" || line[0] == ';':
		case key != "" && indent > keyIndent:
			section[key] = append(section[key], line)
		case line[0] == '[':
			section, key = map[string][]string{}, ""
			sections[strings.Trim(line, "[]")] = section
		case separator > 0:
			key, keyIndent = strings.ReplaceAll(strings.TrimSpace(line[:separator]), "-", "_"), indent
			if value := strings.TrimSpace(line[separator+1:]); value != "" {
				section[key] = []string{value}
			}
		}
	}
	return sections
}
