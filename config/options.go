package config

import (
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
)

// OptionVariables names the variables in which Claude Code passes the plugin's
// options. One may hold a registry's password, so no server should inherit them.
func OptionVariables() (names []string) {
	for _, spec := range specs {
		if spec.option != "" {
			names = append(names, spec.optionVariable())
		}
	}
	return names
}

func (s Spec) optionVariable() string { return "CLAUDE_PLUGIN_OPTION_" + strings.ToUpper(s.option) }

// FromOptions reads the plugin's options as if they were a file in projectDir.
// It returns nil if none is set.
func FromOptions(h host.Host, projectDir string) *File {
	doc, _ := jsonc.Parse(nil)
	for _, spec := range specs {
		if value := strings.TrimSpace(h.Getenv(spec.optionVariable())); value != "" && !isPlaceholder(value) {
			_ = doc.Set(value, string(spec.Key)) // a string always fits in an object
		}
	}
	members := doc.Root().Members()
	if len(members) == 0 {
		return nil
	}
	f := &File{Scope: ScopeOptions, host: h, dir: projectDir}
	f.readMembers(members)
	// An option is always a string and has no lines, and there is no file to repair.
	f.Problems = slices.DeleteFunc(f.Problems, func(p Problem) bool { return p.Repairable })
	for i := range f.Problems {
		f.Problems[i].Line, f.Problems[i].Column = 0, 0
	}
	return f
}

// isPlaceholder recognises an option that the client left unexpanded.
func isPlaceholder(option string) bool {
	return strings.HasPrefix(option, "${") && strings.Index(option, "}") == len(option)-1
}
