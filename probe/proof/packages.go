package proof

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

// ProofPackages are those whose scan is quick and says which environment was scanned, best first.
func (inv *Inventory) ProofPackages(expose []string, serverSites []string) (names []string) {
	importName := func(p locate.Package) string {
		i := slices.IndexFunc(p.Imports, func(name string) bool { return NormalName(name) == NormalName(p.Name) })
		if i < 0 {
			return ""
		}
		return p.Imports[i]
	}
	fit := keep(inv.Packages, func(p locate.Package) bool {
		name := importName(p)
		exposed := len(expose) == 0 || slices.Contains(expose, name)
		return name != "" && !p.Editable && p.Size <= maxProofSize && exposed && !slices.Contains(installers, name)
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
		if name := importName(p); len(names) < maxProofPackages && inv.Origin(name) == p.Dir && !inv.RunsProjectCode(name) {
			names = append(names, name)
		}
	}
	return names
}

// installers are large even where nothing records their size.
var installers = []string{"pip", "setuptools"}

func keep[T any](values []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !wanted(value) })
}
