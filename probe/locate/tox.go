package locate

import "strings"

// Tox also stands for nox. Their environments are for one task each, so they are offered and never chosen unasked.
const Tox Manager = "tox"

func toxManager() manager {
	return manager{name: Tox, claims: toxClaims}
}

func toxClaims(f *folder) (claims []claim) {
	for _, store := range []string{".tox", ".nox"} {
		if !f.has(store) {
			continue
		}
		for _, name := range f.names(f.path(store)) {
			e, found := inspectRoot(f.Host, f.path(store, name))
			if found && e.Fault == nil && !strings.HasPrefix(name, ".") { // .pkg only builds the package
				claims = append(claims, f.claim(e, claimSpec{manager: Tox, rank: offered, source: store[1:] + "'s " + name + " environment"})...)
			}
		}
	}
	return claims
}
