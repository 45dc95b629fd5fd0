package doctor

import (
	"cmp"
	"slices"

	"lcp-configure/probe/locate"
)

const (
	maxProofPackages = 3
	maxProofSize     = 600 << 10
	// minProofSize is the least that is likely to have some symbols.
	minProofSize = 2 << 10
)

// proofPackages are those whose scan is quick and says which environment was scanned, best first.
func (inv *inventory) proofPackages(expose []string, serverSites []string) (names []string) {
	importName := func(p locate.Package) string {
		i := slices.IndexFunc(p.Imports, func(name string) bool { return normalName(name) == normalName(p.Name) })
		if i < 0 {
			return ""
		}
		return p.Imports[i]
	}
	fit := keep(inv.packages, func(p locate.Package) bool {
		name := importName(p)
		return name != "" && !p.Editable && p.Size <= maxProofSize && allows(expose, name) && !slices.Contains(installers, name)
	})
	shared := map[string]bool{} // with the server's own environment, which would give the same answer
	for _, p := range locate.Packages(keep(serverSites, func(dir string) bool { return !slices.Contains(inv.python.SearchPath, dir) })) {
		shared[p.Name+" "+p.Version] = true
	}
	rank := func(p locate.Package) (penalty int64) {
		if shared[p.Name+" "+p.Version] {
			penalty += 2 * maxProofSize
		}
		if p.Size < minProofSize {
			penalty += maxProofSize
		}
		return penalty + p.Size
	}
	slices.SortStableFunc(fit, func(a, b locate.Package) int { return cmp.Compare(rank(a), rank(b)) })
	for _, p := range fit {
		if name := importName(p); len(names) < maxProofPackages && inv.origin(name) == p.Dir && !inv.isProjects(name) {
			names = append(names, name)
		}
	}
	return names
}

// installers are large even where nothing records their size.
var installers = []string{"pip", "setuptools"}
