package proof

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// Inventory is what a scan interpreter can import, as far as files show.
type Inventory struct {
	python      *probe.Python
	Packages    []locate.Package
	projectDirs []string
}

// NewInventory lists an interpreter's packages. projectDirs may hold the project's own modules.
func NewInventory(python *probe.Python, projectDirs []string) *Inventory {
	return &Inventory{python: python, Packages: python.Packages(), projectDirs: projectDirs}
}

// TopLevel is the first part of a dotted module name.
func TopLevel(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

var separators = strings.NewReplacer("_", "-", ".", "-")

// NormalName is a distribution's name as indexes compare it.
func NormalName(name string) string {
	words := strings.FieldsFunc(separators.Replace(strings.ToLower(name)), func(r rune) bool { return r == '-' })
	return strings.Join(words, "-")
}

// Origin is the first folder on the search path that holds a module; empty if none does.
func (inv *Inventory) Origin(name string) string {
	for _, dir := range inv.python.SearchPath {
		if ModuleIn(dir, TopLevel(name)) != "" {
			return dir
		}
	}
	return ""
}

func (inv *Inventory) find(matches func(locate.Package) bool) (pkg locate.Package, found bool) {
	if i := slices.IndexFunc(inv.Packages, matches); i >= 0 {
		return inv.Packages[i], true
	}
	return pkg, false
}

// Provider is the package that "import name" imports from.
func (inv *Inventory) Provider(name string) (locate.Package, bool) { return inv.find(Provides(name)) }

// Provides matches the package that "import name" imports from.
func Provides(name string) func(locate.Package) bool {
	return func(p locate.Package) bool { return slices.Contains(p.Imports, TopLevel(name)) }
}

// Has may be false of a module that is built into the interpreter.
func (inv *Inventory) Has(name string) bool {
	_, provided := inv.Provider(name)
	return provided || inv.Origin(name) != ""
}

// ImportNames are what to write for a name that is a distribution's, or is in the wrong case.
func (inv *Inventory) ImportNames(name string) []string {
	if _, provided := inv.Provider(name); provided {
		return nil
	}
	for _, p := range inv.Packages {
		if i := slices.IndexFunc(p.Imports, func(own string) bool { return NormalName(own) == NormalName(name) }); i >= 0 {
			return p.Imports[i : i+1]
		}
	}
	p, found := inv.find(func(p locate.Package) bool { return NormalName(p.Name) == NormalName(name) })
	if found && inv.Origin(name) == "" {
		return p.Imports
	}
	return nil
}

// RunsProjectCode reports whether importing a name could run the project's files or another checkout's.
func (inv *Inventory) RunsProjectCode(name string) bool {
	top := TopLevel(name)
	_, editable := inv.find(func(p locate.Package) bool {
		return p.Editable && (Provides(top)(p) || NormalName(p.Name) == NormalName(top))
	})
	return editable || inv.HasSource(name)
}

// HasSource reports whether the project has a module of that name.
func (inv *Inventory) HasSource(name string) bool {
	top := TopLevel(name)
	inProject := slices.ContainsFunc(inv.projectDirs, func(dir string) bool { return ModuleIn(dir, top) != "" })
	return inProject || slices.ContainsFunc(inv.python.SearchPath, func(dir string) bool {
		return inv.IsSourceDir(dir) && (host.Exists(filepath.Join(dir, top)) || ModuleIn(dir, top) != "")
	})
}

// IsSourceDir reports whether a folder on the search path is the project's, and not an environment's inside it.
func (inv *Inventory) IsSourceDir(dir string) bool {
	inEnvironment := host.Within(inv.python.Prefix, dir) &&
		strings.Contains(strings.ToLower(dir[min(len(dir), len(inv.python.Prefix)):]), "lib")
	return !inEnvironment && slices.ContainsFunc(inv.projectDirs, func(project string) bool { return host.Within(project, dir) })
}

// ModuleIn is the file that "import name" would run in a folder; empty if there is none.
func ModuleIn(dir, name string) string {
	for _, file := range []string{filepath.Join(name, "__init__.py"), name + ".py", name + ".pyc"} {
		if path := filepath.Join(dir, file); name != "" && filepath.IsLocal(file) && host.Exists(path) {
			return path
		}
	}
	return ""
}
