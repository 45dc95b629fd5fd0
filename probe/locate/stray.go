package locate

import (
	"path/filepath"
	"slices"
)

// withoutStrays sets aside the empty .venv that a passing `uv run` leaves in
// another manager's project, where it would hide the real environment.
func withoutStrays(claims []claim) (kept []claim, strays []Env) {
	i := slices.IndexFunc(claims, func(c claim) bool { return c.MadeByUV && filepath.Base(c.Root) == ".venv" })
	if i < 0 {
		return claims, nil
	}
	others := slices.Delete(slices.Clone(claims), i, i+1)
	inUse := func(c claim) bool {
		return c.Manager != UV && c.rank <= named && c.Fault == nil && (c.Manager != Venv || !isEmpty(c.Env))
	}
	if !slices.ContainsFunc(others, inUse) || !isEmpty(claims[i].Env) {
		return claims, nil
	}
	return others, []Env{claims[i].Env}
}

// isEmpty reports whether an environment holds no library: at most pip and the project itself.
func isEmpty(e Env) bool {
	for _, site := range e.SitePackages() {
		names, _ := listNames(site)
		for _, entry := range names {
			name, _, ok := splitMetadataName(entry)
			seeded := name == "pip" || name == "setuptools" || name == "wheel"
			if ok && !seeded && !readPackage(filepath.Join(site, entry)).Editable {
				return false
			}
		}
	}
	return true
}
