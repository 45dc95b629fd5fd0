package repair

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
)

// Join makes one remedy of two. It is false if they are for different files, or disagree about a key.
func Join(a, b doctor.Remedy) (both doctor.Remedy, ok bool) {
	if a.Global != b.Global {
		return a, false
	}
	both = doctor.Remedy{Global: a.Global, Rebuild: a.Rebuild || b.Rebuild, Unset: slices.Clone(a.Unset), Set: slices.Clone(a.Set)}
	settingOf := func(key config.Key) int {
		return slices.IndexFunc(a.Set, func(setting doctor.Setting) bool { return setting.Key == key })
	}
	for _, key := range b.Unset {
		if settingOf(key) >= 0 {
			return a, false
		}
		if !slices.Contains(a.Unset, key) {
			both.Unset = append(both.Unset, key)
		}
	}
	for _, setting := range b.Set {
		switch i := settingOf(setting.Key); {
		case slices.Contains(a.Unset, setting.Key), i >= 0 && !slices.Equal(a.Set[i].Values, setting.Values):
			return a, false
		case i < 0:
			both.Set = append(both.Set, setting)
		}
	}
	return both, true
}
