package library

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lcp-configure/config/host"
	"lcp-configure/probe/library/declared"
)

// Kind says where a library's code comes from.
type Kind int

// The kinds of library.
const (
	Absent    Kind = iota
	Standard       // one of Python's own modules
	Installed      // in a site folder
	Local          // the project's own code, an editable install, or any other code outside a site folder
)

// Library is what "import Name" would load.
type Library struct {
	// Name is the import name or, of an absent library, the name that was asked for.
	Name string
	Kind Kind
	// Paths are its file or folder. A namespace package has several, and a built-in module none.
	Paths []string
	// Distribution is the one that installed those files; nil if that is not established.
	Distribution *Distribution
	// Conflict says how the installed metadata contradicts itself, if it does.
	Conflict string
	// Stale are the metadata folders that claim it, but are not the one that installed its files.
	Stale []string
}

// Version is empty if it is not established.
func (l Library) Version() string {
	if l.Distribution == nil {
		return ""
	}
	return l.Distribution.Version
}

// Find returns the library that a name means: an installed module, else the main module of
// a distribution in any spelling, else a module of the project. Where a distribution has
// several import names, it takes the first that is allowed.
func (x *Index) Find(name string, allowed func(importName string) bool) Library {
	at := x.locate(name)
	if at.isInstalled() && !at.namespace {
		return x.describe(name, at)
	}
	// "a.b" is also a spelling of the distribution "a-b", whose modules may be others.
	if names := x.importNames(name); len(names) > 0 && (!strings.Contains(name, ".") || !x.search(name).exists()) {
		name = names[max(0, slices.IndexFunc(names, allowed))]
	}
	return x.describe(name, x.search(name))
}

// search asks Python where the folders show nothing installed, as an import hook may come first.
func (x *Index) search(name string) location {
	at := x.locate(name)
	if at.isInstalled() {
		return at
	}
	if paths, found := x.askPython(name); found {
		return location{paths: paths, folder: folder{standard: len(paths) == 0}}
	}
	return at
}

// importNames are those of the distribution of that name, or the installed module whose name differs only in case.
func (x *Index) importNames(name string) []string {
	if d, found := x.Distribution(name); found {
		dotted := strings.ReplaceAll(declared.NormalName(d.Name), "-", ".")
		switch {
		case d.Source != "" && slices.Contains(d.modules, TopLevel(dotted)) && x.search(dotted).exists():
			return []string{dotted} // its metadata names only the namespace
		case d.guessed && len(d.Imports) > 1 && d.resemblance(d.Imports[0]) == 0:
			return nil // a wrong guess would run code that nobody asked for
		case len(d.Imports) == 0:
			return d.modules
		}
		return d.Imports
	}
	for _, f := range x.folders {
		for _, entry := range f.names {
			module := strings.TrimSuffix(entry, ".py")
			if len(module) == len(name) && module != name && strings.EqualFold(module, name) && !f.source && !f.standard {
				return []string{module}
			}
		}
	}
	return nil
}

func (x *Index) askPython(name string) (paths []string, found bool) {
	if x.python.FindModule == nil || !IsImportName(name) {
		return nil, false
	}
	ask, _ := x.asked.LoadOrStore(name, sync.OnceValues(func() ([]string, bool) { return x.python.FindModule(name) }))
	paths, found = ask.(func() ([]string, bool))()
	// To Python, the empty folder that an uninstall leaves is a namespace package.
	isLeftover := func(path string) bool { return host.Exists(path) && !isCode(path) && !holdsCode(path, 0) }
	return paths, found && (len(paths) == 0 || !isLeftover(paths[0]) || len(paths) > 1)
}

// location is where the search path leads for a name.
type location struct {
	paths     []string
	folder    folder // that holds the first path
	namespace bool
}

func (l location) exists() bool      { return l.found() || l.folder.standard }
func (l location) found() bool       { return len(l.paths) > 0 }
func (l location) isInstalled() bool { return l.found() && !l.folder.source }

// locate follows Python's path finder through namespace packages, down to the first regular module.
// The project's folders count only if nothing installed has the name.
func (x *Index) locate(name string) location {
	if !IsImportName(name) {
		return location{}
	}
	installed := slices.DeleteFunc(slices.Clone(x.folders), func(f folder) bool { return f.source })
	if at := locateIn(installed, name); at.found() || len(installed) == len(x.folders) {
		return at
	}
	return locateIn(x.folders[len(installed):], name)
}

func locateIn(folders []folder, name string) location {
	type portion struct {
		listing, root folder
	}
	var portions []portion
	for _, f := range folders {
		portions = append(portions, portion{f, f})
	}
	for part := range strings.SplitSeq(name, ".") {
		var next []portion
		for _, p := range portions {
			module, isNamespace := p.listing.module(part)
			if module != "" && !isNamespace {
				return location{paths: []string{module}, folder: p.root}
			}
			if isNamespace {
				next = append(next, portion{folder{path: module, names: listNames(module)}, p.root})
			}
		}
		portions = next
	}
	found := location{namespace: true}
	for _, p := range portions {
		if holdsCode(p.listing.path, 0) {
			found.paths = append(found.paths, p.listing.path)
			if len(found.paths) == 1 {
				found.folder = p.root
			}
		}
	}
	return found
}

// module returns the file or folder that this folder offers under a name, in the path finder's order.
func (f folder) module(name string) (path string, isNamespace bool) {
	dir := filepath.Join(f.path, name)
	if f.has(name) && isPackageDir(dir) {
		return dir, false
	}
	var files []string
	first, _ := slices.BinarySearch(f.names, name+".")
	for _, entry := range f.names[first:] {
		suffix, matches := strings.CutPrefix(entry, name+".")
		if !matches {
			break
		}
		if ext := filepath.Ext(entry); ext == ".so" || ext == ".pyd" {
			return filepath.Join(f.path, entry), false
		} else if suffix == "py" || suffix == "pyc" {
			files = append(files, entry)
		}
	}
	if len(files) > 0 {
		return filepath.Join(f.path, files[0]), false
	}
	if !f.has(name) {
		return "", false
	}
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return dir, true
	}
	return "", false
}

// holdsCode tells a namespace package from a folder that merely has an importable name.
func holdsCode(dir string, depth int) bool {
	const maxDepth = 3
	names := listNames(dir)
	return slices.ContainsFunc(names, isCode) || depth < maxDepth && slices.ContainsFunc(names, func(name string) bool {
		return IsImportName(name) && name != "__pycache__" && holdsCode(filepath.Join(dir, name), depth+1)
	})
}

func (x *Index) describe(name string, at location) Library {
	l := Library{Name: name, Paths: at.paths}
	switch {
	case at.folder.standard:
		l.Kind = Standard
		return l
	case !at.found():
		return l
	}
	if at.folder.path != "" && !at.folder.source {
		x.findOwner(&l, at)
	}
	if l.Distribution == nil && l.Conflict == "" && !inSiteFolder(at.paths[0]) {
		l.Distribution = x.editableOwner(name, at.paths[0])
	}
	l.Kind = Local
	if d := l.Distribution; d != nil && d.Source == "" || inSiteFolder(at.paths[0]) {
		l.Kind = Installed
	}
	return l
}

func inSiteFolder(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool { return name == "site-packages" || name == "dist-packages" })
}

// findOwner finds the distribution that put the files where they are. Of several that say they did,
// it takes the one whose RECORD the files match.
func (x *Index) findOwner(l *Library, at location) {
	claims := x.claims(l.Name, at)
	if len(claims) == 1 {
		l.Distribution, l.Conflict = claims[0], claims[0].misnamed()
	}
	ownsAPart := func(d *Distribution) bool { return !slices.Contains(d.modules, TopLevel(l.Name)) }
	if len(claims) < 2 || at.namespace || slices.ContainsFunc(claims, ownsAPart) && !sameProject(claims) {
		return
	}
	var entries, stale []string
	var intact []*Distribution
	for _, d := range claims {
		entries = append(entries, d.entry)
		if d.isIntact() {
			intact = append(intact, d)
		} else {
			stale = append(stale, filepath.Join(d.Dir, d.entry))
		}
	}
	l.Conflict = fmt.Sprintf("%s in %s each claim %s", strings.Join(entries, " and "), at.folder.path, l.Name)
	switch {
	case sameProject(claims) && !slices.ContainsFunc(claims, func(d *Distribution) bool { return d.Version != claims[0].Version }):
		l.Distribution, l.Conflict = claims[0], "" // a dist-info beside an egg-info
	case len(intact) == 1:
		l.Distribution, l.Stale = intact[0], stale
		l.Conflict += "; the files are those of " + intact[0].entry
	default:
		l.Conflict += ", so its version is not known"
	}
}

func sameProject(claims []*Distribution) bool {
	return !slices.ContainsFunc(claims, func(d *Distribution) bool { return declared.NormalName(d.Name) != declared.NormalName(claims[0].Name) })
}

// Doubtful lists the distributions that are installed twice, or whose folder and metadata give different versions.
func (x *Index) Doubtful() []*Distribution {
	return slices.DeleteFunc(x.Distributions(), func(d *Distribution) bool {
		return len(x.byName[declared.NormalName(d.Name)]) < 2 && d.misnamed() == ""
	})
}

// misnamed describes a metadata folder whose name gives another version than its content.
func (d *Distribution) misnamed() string {
	_, version, _ := SplitMetadataName(d.entry)
	if version == "" || strings.HasPrefix(declared.NormalName(strings.ReplaceAll(d.Version, "+", "_")), declared.NormalName(strings.ReplaceAll(version, "+", "_"))) {
		return ""
	}
	return fmt.Sprintf("%s gives its version as %s", filepath.Join(d.Dir, d.entry), d.Version)
}

// claims lists the distributions of a folder that list the module. The likely ones are read first, to spare the rest.
func (x *Index) claims(name string, at location) []*Distribution {
	normal := declared.NormalName(name)
	for _, likely := range []func(string) bool{
		func(other string) bool {
			return !at.namespace && (strings.Contains(other, normal) || strings.HasPrefix(normal, other+"-"))
		},
		func(string) bool { return true },
	} {
		var candidates []*Distribution
		for other, copies := range x.byName {
			if likely(other) {
				candidates = append(candidates, copies...)
			}
		}
		candidates = slices.DeleteFunc(candidates, func(d *Distribution) bool { return d.Dir != at.folder.path })
		readAll(candidates)
		if claims := slices.DeleteFunc(candidates, func(d *Distribution) bool { return !d.provides(name) }); len(claims) > 0 {
			slices.SortFunc(claims, func(a, b *Distribution) int { return strings.Compare(a.entry, b.entry) })
			return claims
		}
	}
	return nil
}

// provides reports whether the name is one of its modules, or lies above or below one.
func (d *Distribution) provides(name string) bool {
	return slices.ContainsFunc(d.modules, func(module string) bool {
		return strings.HasPrefix(name+".", module+".") || strings.HasPrefix(module, name+".")
	})
}

// editableOwner finds the editable install that provides a module from this very path.
func (x *Index) editableOwner(name, path string) *Distribution {
	owns := func(d *Distribution) bool {
		source := d.Source
		if x.python.MoveSource != nil {
			source = x.python.MoveSource(source)
		}
		return source != "" && d.provides(name) && host.Within(host.RealPath(source), host.RealPath(path))
	}
	if d, found := x.Distribution(name); found && owns(d) {
		return d
	}
	for _, copies := range x.byName {
		if d := copies[0]; host.Exists(filepath.Join(d.Dir, d.entry, "direct_url.json")) && owns(d.read()) {
			return d
		}
	}
	return nil
}
