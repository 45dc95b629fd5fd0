package locate

import (
	"path/filepath"
	"slices"

	"lcp-configure/probe/library"
)

// withoutStrays sets aside the empty .venv that `uv run` creates in
// another manager's project, where it would hide the real environment.
func withoutStrays(claims []claim) (kept []claim, strays []Env) {
	i := slices.IndexFunc(claims, func(c claim) bool { return c.MadeByUV && filepath.Base(c.Root) == ".venv" })
	if i < 0 || claims[i].Fault != nil && claims[i].Fault.Kind == OtherMachine {
		return claims, nil
	}
	others := slices.Delete(slices.Clone(claims), i, i+1)
	inUse := func(c claim) bool {
		return c.Manager != UV && c.rank <= byName && c.Fault == nil && (c.Manager != Venv || !isEmpty(c.Env))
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
			if isLibrary(site, entry) {
				return false
			}
		}
	}
	return true
}

// isLibrary is true of an installed package, and of a module that was copied in by hand.
func isLibrary(site, entry string) bool {
	seeds := []string{"pip", "setuptools", "wheel", "pkg_resources"}
	if name, _, isMetadata := library.SplitMetadataName(entry); isMetadata {
		return !slices.Contains(seeds, name) && !library.IsEditable(filepath.Join(site, entry))
	}
	return entry[0] != '_' && entry[0] != '.' && filepath.Ext(entry) != ".pth" && !slices.Contains(seeds, entry)
}
