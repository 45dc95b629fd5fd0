package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/plugin/project"
	"lcp-configure/probe/library"
)

// librariesToLookUp picks, of the modules that a file imports, the installed third-party libraries that lcp can describe.
func librariesToLookUp(h host.Host, projectDir, file string, modules []string) (names []string) {
	ready, canAnswer := project.Answering(h, projectDir, file)
	if !canAnswer {
		return nil
	}
	installed := library.Read(library.Python{SearchPath: ready.SitePackages})
	// A module in one of these comes first, even if a package of its name is installed.
	earlier := []string{filepath.Dir(file), ready.Root, filepath.Join(ready.Root, "src"), ready.StandardLibrary}
	slices.Sort(modules)
	for _, module := range slices.Compact(modules) {
		name, found := libraryOf(installed, module, ready.Expose)
		hidden := func(dir string) bool { return hasModule(dir, library.TopLevel(module)) }
		if found && !slices.Contains(names, name) && !slices.ContainsFunc(earlier, hidden) {
			names = append(names, name)
		}
	}
	return names
}

// libraryOf is the name under which lcp resolves a module: the shortest that is exposed and is no namespace.
func libraryOf(installed *library.Index, module string, expose []string) (name string, found bool) {
	for part := range strings.SplitSeq(module, ".") {
		name = strings.TrimPrefix(name+"."+part, ".")
		if len(expose) > 0 && !slices.Contains(expose, name) {
			continue
		}
		l := installed.Find(name, func(string) bool { return true })
		switch {
		case l.Name != name: // a distribution's name, which may also be that of a namespace
		case l.Kind != library.Installed:
			return "", false
		case len(expose) > 0 || filepath.Ext(l.Paths[0]) != "" || hasModule(l.Paths[0], "__init__"):
			return name, true
		}
	}
	return "", false
}

func hasModule(dir, name string) bool {
	return host.Exists(filepath.Join(dir, name+".py")) || host.Exists(filepath.Join(dir, name, "__init__.py"))
}
