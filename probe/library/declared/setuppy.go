package declared

import (
	"regexp"
	"strings"
	"sync"

	"lcp-configure/probe/library/document"
)

// setupPatterns match the name, a list of nothing but string literals, and one such literal.
var setupPatterns = sync.OnceValue(func() (patterns struct{ name, list, literal *regexp.Regexp }) {
	const literal = `"[^"\\\n]*"|'[^'\\\n]*'`
	patterns.name = regexp.MustCompile(`\bsetup\(\s*name\s*=\s*["']([\w.-]+)["']\s*,`)
	patterns.list = regexp.MustCompile(`[(,]\s*install_requires\s*=\s*\[((?:\s*(?:` + literal + `)\s*,)*\s*(?:` + literal + `)?)\s*\]\s*[,)]`)
	patterns.literal = regexp.MustCompile(literal)
	return patterns
})

// setupPy reads install_requires only where it is written out in the call. Anything else would have to be run.
func (r *reader) setupPy() manifest {
	m := manifest{file: r.path("setup.py"), pipArgs: []string{"-e", r.dir}}
	text, ok := r.text(m.file)
	if !ok {
		return m
	}
	var code strings.Builder
	for line := range strings.Lines(text) {
		code.WriteString(document.StripComment(line) + "\n")
	}
	patterns := setupPatterns()
	if name := patterns.name.FindStringSubmatch(code.String()); name != nil {
		m.name = name[1]
	}
	if list := patterns.list.FindStringSubmatch(code.String()); list != nil {
		for _, literal := range patterns.literal.FindAllString(list[1], -1) {
			m.runtime = append(m.runtime, parseRequirements([]string{literal[1 : len(literal)-1]}, m.file)...)
		}
	}
	return m
}
