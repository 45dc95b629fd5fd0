package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// inventory is what a scan interpreter can import, as far as files show.
type inventory struct {
	python      *probe.Python
	packages    []locate.Package
	projectDirs []string
}

func newInventory(python *probe.Python, projectDirs []string) *inventory {
	return &inventory{python: python, packages: python.Packages(), projectDirs: projectDirs}
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

var separators = strings.NewReplacer("_", "-", ".", "-")

// normalName is a distribution's name as indexes compare it.
func normalName(name string) string {
	words := strings.FieldsFunc(separators.Replace(strings.ToLower(name)), func(r rune) bool { return r == '-' })
	return strings.Join(words, "-")
}

// origin is the first folder on the search path that holds a module; empty if none does.
func (inv *inventory) origin(name string) string {
	for _, dir := range inv.python.SearchPath {
		if moduleIn(dir, topLevel(name)) != "" {
			return dir
		}
	}
	return ""
}

func (inv *inventory) find(matches func(locate.Package) bool) (pkg locate.Package, found bool) {
	if i := slices.IndexFunc(inv.packages, matches); i >= 0 {
		return inv.packages[i], true
	}
	return pkg, false
}

// provider is the package that "import name" imports from.
func (inv *inventory) provider(name string) (locate.Package, bool) { return inv.find(provides(name)) }

func provides(name string) func(locate.Package) bool {
	return func(p locate.Package) bool { return slices.Contains(p.Imports, topLevel(name)) }
}

// has may be false of a module that is built into the interpreter.
func (inv *inventory) has(name string) bool {
	_, provided := inv.provider(name)
	return provided || inv.origin(name) != ""
}

// importNames are what to write for a name that is a distribution's, or is in the wrong case.
func (inv *inventory) importNames(name string) []string {
	if _, provided := inv.provider(name); provided {
		return nil
	}
	for _, p := range inv.packages {
		if i := slices.IndexFunc(p.Imports, func(own string) bool { return normalName(own) == normalName(name) }); i >= 0 {
			return p.Imports[i : i+1]
		}
	}
	if p, found := inv.find(func(p locate.Package) bool { return normalName(p.Name) == normalName(name) }); found && inv.origin(name) == "" {
		return p.Imports
	}
	return nil
}

// isProjects reports whether importing a name could run the project's files or another checkout's.
func (inv *inventory) isProjects(name string) bool {
	top := topLevel(name)
	_, editable := inv.find(func(p locate.Package) bool {
		return p.Editable && (provides(top)(p) || normalName(p.Name) == normalName(top))
	})
	return editable || inv.holdsSource(name)
}

// holdsSource reports whether the project has a module of that name.
func (inv *inventory) holdsSource(name string) bool {
	top := topLevel(name)
	inProject := slices.ContainsFunc(inv.projectDirs, func(dir string) bool { return moduleIn(dir, top) != "" })
	return inProject || slices.ContainsFunc(inv.python.SearchPath, func(dir string) bool {
		return inv.isSourceDir(dir) && (host.Exists(filepath.Join(dir, top)) || moduleIn(dir, top) != "")
	})
}

// isSourceDir reports whether a folder on the search path is the project's, and not an environment's inside it.
func (inv *inventory) isSourceDir(dir string) bool {
	inEnvironment := host.Within(inv.python.Prefix, dir) && strings.Contains(strings.ToLower(dir[min(len(dir), len(inv.python.Prefix)):]), "lib")
	return !inEnvironment && slices.ContainsFunc(inv.projectDirs, func(project string) bool { return host.Within(project, dir) })
}
