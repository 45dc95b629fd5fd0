package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/library"
)

func init() { register(phaseFull, checkNames) }

var (
	listedByDistribution = Define(Kind{
		Code: "name-not-importable", Severity: Warning, Topic: TopicLibraries,
		Meaning: "`expose` or `preload` has a distribution's name, such as `PyYAML`, or a name in the wrong case. " +
			"lcp matches import names exactly.",
	})
	exposeAbsent = Define(Kind{
		Code: "expose-not-installed", Severity: Warning, Topic: TopicLibraries,
		Meaning: "An exposed name is not installed in the scan environment. " +
			"In the global file, or with a registry that may supply it, this is a note.",
	})
	preloadAbsent = Define(Kind{
		Code: "preload-not-installed", Severity: Warning, Topic: TopicLibraries,
		Meaning: "A preload is not installed in the scan environment. " +
			"In the global file, or with a registry that may supply it, this is a note.",
	})
)

// checkNames holds expose and preload against what the scan interpreter can import.
func checkNames(ctx context.Context, e *Evidence) (found []Finding) {
	if e.python == nil || len(e.Settings.Expose)+len(e.Settings.Preload) == 0 {
		return nil
	}
	listed := slices.Concat(e.Settings.Expose, e.Settings.Preload)
	slices.Sort(listed)
	misnamed, missing := map[string][]string{}, map[string]bool{}
	var unseen []string
	for _, name := range slices.Compact(listed) {
		switch l := e.find(name); {
		case config.IsPattern(name):
		case l.Name != name:
			misnamed[name] = []string{l.Name}
		case l.Kind == library.Absent:
			unseen = append(unseen, name)
		}
	}
	for _, name := range absentModules(ctx, e, unseen) {
		missing[name] = true
	}
	if len(misnamed) > 0 {
		found = append(found, misnamedFinding(e, misnamed))
	}
	if f, some := absentFrom(e, config.KeyExpose, exposeAbsent, missing); some {
		found = append(found, f)
	} else if f, some := absentFrom(e, config.KeyPreload, preloadAbsent, missing); some {
		found = append(found, f)
	}
	return found
}

func misnamedFinding(e *Evidence, imports map[string][]string) Finding {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		pairs = append(pairs, name+" is imported as "+strings.Join(imports[name], " and "))
	}
	f := listedByDistribution.Found("lcp matches import names exactly: "+strings.Join(pairs, "; ")+".", nil)
	var remedy Remedy
	for _, key := range []config.Key{config.KeyPreload, config.KeyExpose} {
		var corrected []string
		for _, name := range e.Settings.Values(key) {
			if len(imports[name]) > 0 {
				corrected = append(corrected, imports[name]...)
			} else {
				corrected = append(corrected, name)
			}
		}
		if !slices.Equal(corrected, e.Settings.Values(key)) {
			f.Key, remedy.Set = key, append(remedy.Set, Setting{Key: key, Values: corrected})
		}
	}
	return withRemedy(e, f, remedy)
}

func absentFrom(e *Evidence, key config.Key, kind Kind, missing map[string]bool) (f Finding, some bool) {
	isAbsent := func(name string) bool { return missing[name] }
	listed := keep(e.Settings.Values(key), isAbsent)
	if len(listed) == 0 {
		return f, false
	}
	f = kind.Found(fmt.Sprintf("%q lists what %s cannot import: %s.", key, e.show(e.scan.Python), clip(strings.Join(listed, ", "))),
		nil).on(key)
	if isGlobal := e.scope() == config.ScopeGlobal; isGlobal || e.registry() != "" {
		if isGlobal {
			f.Message += " Other projects that use the global file may have that."
		} else {
			f.Message += " The registry may supply that."
		}
		f.Fix = RerunWith("doctor", "--library", listed[0])
		return f.as(Info), true
	}
	var remedy Remedy
	for _, list := range []config.Key{config.KeyExpose, config.KeyPreload} {
		rest := keep(e.Settings.Values(list), func(name string) bool { return !isAbsent(name) })
		switch {
		case len(rest) == len(e.Settings.Values(list)):
		case len(rest) > 0:
			remedy.Set = append(remedy.Set, Setting{Key: list, Values: rest})
		case list == config.KeyPreload:
			remedy.Unset = append(remedy.Unset, list)
		default: // an empty allow-list would allow everything
			f.Fix = RerunWith("doctor", "--library", listed[0])
			return f, true
		}
	}
	return withRemedy(e, f, remedy), true
}
