package proof

import (
	"cmp"
	"slices"

	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

const (
	maxPackages = 3
	maxSize     = 600 << 10
	// minSize is the least that is likely to have some symbols.
	minSize = 2 << 10
)

// installers are large even where nothing records their size.
var installers = []string{"pip", "setuptools"}

// Packages lists those whose scan is quick, runs no local code and says which environment was scanned, best first.
func Packages(plan probe.Plan, index *library.Index) (names []string) {
	// A package that the server's own environment shares would give the same answer from there.
	serverSites := slices.DeleteFunc(plan.Launcher.Env.SitePackages(), func(dir string) bool {
		return slices.Contains(plan.ScanPython.SearchPath, dir)
	})
	server := library.Read(library.Python{SearchPath: serverSites})
	penalties := map[*library.Distribution]int64{}
	fit := slices.DeleteFunc(index.Distributions(), func(d *library.Distribution) bool {
		return len(d.Imports) == 0 || declared.NormalName(d.Imports[0]) != declared.NormalName(d.Name) ||
			d.Source != "" || d.Size > maxSize || !plan.Exposes(d.Imports[0]) || slices.Contains(installers, d.Imports[0])
	})
	for _, d := range fit {
		penalties[d] = d.Size
		if shared, found := server.Distribution(d.Name); found && shared.Version == d.Version {
			penalties[d] += 2 * maxSize
		}
		if d.Size < minSize {
			penalties[d] += maxSize
		}
	}
	slices.SortStableFunc(fit, func(a, b *library.Distribution) int { return cmp.Compare(penalties[a], penalties[b]) })
	for _, d := range fit {
		l := index.Find(d.Imports[0], plan.Exposes)
		if l.Distribution == d && l.Conflict == "" && !index.Fingerprint(l).HasLocalCode {
			names = append(names, l.Name)
		}
		if len(names) == maxPackages {
			break
		}
	}
	return names
}
