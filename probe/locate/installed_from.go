package locate

import (
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library"
)

// installedClaims claims the environments, wherever they are, that have this folder installed or link back to it.
func (f *folder) installedClaims() (claims []claim) {
	spec := claimSpec{rank: byName, source: "an environment that has this folder installed"}
	isPackage := f.first("pyproject.toml", "setup.py", "setup.cfg") != ""
	for _, e := range f.active() {
		if f.isLinkedFrom(e.Root) {
			claims = append(claims, f.claim(e, claimSpec{rank: byName, source: linkedSource})...)
		}
	}
	if !isPackage {
		return claims
	}
	for _, e := range slices.Concat(f.active(), f.generalPythons()) {
		// A system's Python is everyone's, whatever is installed in it. It is scanned only if it fits.
		if e.Layout != BaseInstall && !e.Isolated() && f.isInstalledIn(e) {
			claims = append(claims, f.claim(e, spec)...)
		}
	}
	for _, root := range f.editableInstalls()[host.RealPath(f.dir)] {
		if e, found := inspectRoot(f.Host, root); found && e.Fault == nil {
			claims = append(claims, f.claim(e, spec)...)
		}
	}
	return claims
}

// isInstalledIn is false of an install from another checkout.
func (f *folder) isInstalledIn(e Env) bool {
	for _, site := range distinctDirs(siteDirs(e.Root, e.Version)) {
		if slices.ContainsFunc(library.SourceFolders(site, f.projectName()), func(dir string) bool { return host.SameFile(dir, f.dir) }) {
			return true
		}
	}
	return false
}

// editableInstalls maps each folder to the user's named environments that have it installed as editable.
// There may be hundreds of those, so the answer is cached.
func (f *folder) editableInstalls() map[string][]string {
	if f.editable != nil {
		return f.editable
	}
	stores := distinctDirs(slices.Concat(f.workonHomes(), f.condaEnvDirs(), []string{pyenvVersions(f.Host)}))
	slot := filecache.At[map[string][]string](f.Host, "editable", stores)
	f.editable = map[string][]string{}
	if len(stores) == 0 {
		return f.editable
	}
	if cached, found := slot.Load(); found && cached != nil {
		f.editable = cached
		return cached
	}
	started, watched := time.Now(), slices.Clone(stores)
	for _, store := range stores {
		for _, name := range f.names(store) {
			root := filepath.Join(store, name)
			e, _ := inspectRoot(f.Host, root)
			sites := distinctDirs(siteDirs(e.Root, e.Version))
			watched = append(append(watched, root), sites...)
			for _, site := range sites {
				for _, source := range library.SourceFolders(site, "") {
					source = host.RealPath(source)
					f.editable[source] = append(f.editable[source], root)
				}
			}
		}
	}
	slot.Store(f.editable, started, watched...)
	return f.editable
}
