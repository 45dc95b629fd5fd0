package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// library is what a scan interpreter can import, as far as files show.
type library struct {
	python      *probe.Python
	packages    []locate.Package
	projectDirs []string
}

func newLibrary(python *probe.Python, projectDirs []string) *library {
	return &library{python: python, packages: python.Packages(), projectDirs: projectDirs}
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

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// moduleIn is the file that "import name" would run in a folder; empty if there is none.
func moduleIn(dir, name string) string {
	for _, file := range []string{filepath.Join(name, "__init__.py"), name + ".py", name + ".pyc"} {
		if path := filepath.Join(dir, file); name != "" && filepath.IsLocal(file) && exists(path) {
			return path
		}
	}
	return ""
}

// origin is the first folder on the search path that holds a module; empty if none does.
func (l *library) origin(name string) string {
	for _, dir := range l.python.SearchPath {
		if moduleIn(dir, topLevel(name)) != "" {
			return dir
		}
	}
	return ""
}

func (l *library) find(matches func(locate.Package) bool) (pkg locate.Package, found bool) {
	if i := slices.IndexFunc(l.packages, matches); i >= 0 {
		return l.packages[i], true
	}
	return pkg, false
}

// provider is the package that "import name" imports from.
func (l *library) provider(name string) (locate.Package, bool) { return l.find(provides(name)) }

func provides(name string) func(locate.Package) bool {
	return func(p locate.Package) bool { return slices.Contains(p.Imports, topLevel(name)) }
}

// has may be false of a module that is built into the interpreter.
func (l *library) has(name string) bool {
	_, provided := l.provider(name)
	return provided || l.origin(name) != ""
}

// importNames are what to write for a name that is a distribution's, or is in the wrong case.
func (l *library) importNames(name string) []string {
	if _, provided := l.provider(name); provided {
		return nil
	}
	for _, p := range l.packages {
		if i := slices.IndexFunc(p.Imports, func(own string) bool { return normalName(own) == normalName(name) }); i >= 0 {
			return p.Imports[i : i+1]
		}
	}
	if p, found := l.find(func(p locate.Package) bool { return normalName(p.Name) == normalName(name) }); found && l.origin(name) == "" {
		return p.Imports
	}
	return nil
}

// isProjects reports whether importing a name could run the project's files or another checkout's.
func (l *library) isProjects(name string) bool {
	top := topLevel(name)
	_, editable := l.find(func(p locate.Package) bool {
		return p.Editable && (provides(top)(p) || normalName(p.Name) == normalName(top))
	})
	return editable || l.holdsSource(name)
}

// holdsSource reports whether the project has a module of that name.
func (l *library) holdsSource(name string) bool {
	top := topLevel(name)
	inProject := slices.ContainsFunc(l.projectDirs, func(dir string) bool { return moduleIn(dir, top) != "" })
	return inProject || slices.ContainsFunc(l.python.SearchPath, func(dir string) bool {
		return l.isSourceDir(dir) && (exists(filepath.Join(dir, top)) || moduleIn(dir, top) != "")
	})
}

// isSourceDir reports whether a folder on the search path is the project's, and not an environment's inside it.
func (l *library) isSourceDir(dir string) bool {
	inEnvironment := host.Within(l.python.Prefix, dir) && strings.Contains(strings.ToLower(dir[min(len(dir), len(l.python.Prefix)):]), "lib")
	return !inEnvironment && slices.ContainsFunc(l.projectDirs, func(project string) bool { return host.Within(project, dir) })
}
