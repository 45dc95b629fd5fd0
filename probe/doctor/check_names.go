package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lcp-configure/config"
)

func init() { register(inDepth, checkNames) }

var (
	listedByDistribution = TopicLibraries.define("name-not-importable", Warning, "`expose` or `preload` has a distribution's name, such as `PyYAML`, or a name in the wrong case. lcp matches import names exactly.")
	exposeAbsent         = TopicLibraries.define("expose-not-installed", Warning, "An exposed name is not installed in the scan environment. In the global file, or with a registry that may supply it, this is a note.")
	preloadAbsent        = TopicLibraries.define("preload-not-installed", Warning, "A preload is not installed in the scan environment. In the global file, or with a registry that may supply it, this is a note.")
)

// checkNames holds expose and preload against what the scan interpreter can import.
func checkNames(ctx context.Context, e *exam) (found []Finding) {
	if e.python == nil || len(e.Settings.Expose)+len(e.Settings.Preload) == 0 {
		return nil
	}
	listed := slices.Concat(e.Settings.Expose, e.Settings.Preload)
	slices.Sort(listed)
	absent := e.absentModules(ctx, keep(slices.Compact(listed), func(name string) bool {
		return !config.IsPattern(name) && !e.installed().has(name) && !e.installed().holdsSource(name)
	}))
	misnamed, missing := map[string][]string{}, map[string]bool{}
	for _, name := range absent {
		if imports := e.installed().importNames(name); len(imports) > 0 {
			misnamed[name] = imports
		} else {
			missing[name] = true
		}
	}
	if len(misnamed) > 0 {
		found = append(found, e.misnamed(misnamed))
	}
	if f, some := e.absentFrom(config.KeyExpose, exposeAbsent, missing); some {
		found = append(found, f)
	} else if f, some := e.absentFrom(config.KeyPreload, preloadAbsent, missing); some {
		found = append(found, f)
	}
	return found
}

func (e *exam) misnamed(imports map[string][]string) Finding {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		pairs = append(pairs, name+" is imported as "+strings.Join(imports[name], " and "))
	}
	f := listedByDistribution.Found("lcp matches import names exactly: "+strings.Join(pairs, "; ")+".", "")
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
	return e.remedied(f, remedy)
}

func (e *exam) absentFrom(key config.Key, kind Kind, missing map[string]bool) (f Finding, some bool) {
	isAbsent := func(name string) bool { return missing[name] }
	listed := keep(e.Settings.Values(key), isAbsent)
	if len(listed) == 0 {
		return f, false
	}
	f = kind.Found(fmt.Sprintf("%q lists what %s cannot import: %s.", key, e.show(e.scan.Python), clip(strings.Join(listed, ", "))), "").on(key)
	if isGlobal := e.scope() == config.ScopeGlobal; isGlobal || e.registry() != "" {
		if isGlobal {
			f.Message += " Other projects that use the global file may have that."
		} else {
			f.Message += " The registry may supply that."
		}
		f.Fix = e.self("doctor", "--library", listed[0])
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
			f.Fix = e.self("doctor", "--library", listed[0])
			return f, true
		}
	}
	return e.remedied(f, remedy), true
}
