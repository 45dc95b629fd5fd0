package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

func init() { register(phaseFull, checkDeclaredAreExposed) }

var declaredNotExposed = Define(Kind{
	Code: "dependency-not-exposed", Severity: Info, Topic: TopicLibraries,
	Meaning: "`expose` leaves out one of the project's direct dependencies, so the agent cannot look it up.",
})

func checkDeclaredAreExposed(_ context.Context, e *Evidence) []Finding {
	if e.python == nil || len(e.Settings.Expose) == 0 {
		return nil
	}
	installed := library.Read(library.Python{SearchPath: e.python.SearchPath})
	var left []string
	for _, dependency := range declared.Read(e.Host, cmp.Or(e.Project.Root, e.Dir)).Dependencies {
		d, found := installed.Distribution(dependency.NormalName)
		if found && len(d.Imports) > 0 && !mentions(e.Settings.Expose, d) && !slices.Contains(left, d.Imports[0]) {
			left = append(left, d.Imports[0])
		}
	}
	if len(left) == 0 {
		return nil
	}
	message := fmt.Sprintf(`The project depends on what "expose" leaves out, so the agent cannot look it up: %s.`, clip(strings.Join(left, ", ")))
	f := declaredNotExposed.Found(message, nil).on(config.KeyExpose)
	return []Finding{withRemedy(e, f, set(config.KeyExpose, slices.Concat(e.Settings.Expose, left)...))}
}

// mentions reports whether the list has any part of a distribution. Its own name counts: another check corrects that.
func mentions(names []string, d *library.Distribution) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return declared.NormalName(name) == declared.NormalName(d.Name) ||
			slices.ContainsFunc(d.Imports, func(module string) bool { return strings.HasPrefix(name+".", module+".") })
	})
}
