package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
)

// librariesToLookUp picks, of the modules that a file imports, the installed third-party libraries that lcp can describe.
func librariesToLookUp(survey *probe.Survey, file string, modules []string) (names []string) {
	scan, canAnswer := project.Answering(survey)
	if !canAnswer {
		return nil
	}
	env, root := scan.Env, survey.Dir
	if sub, found := survey.Project.SubProjectAt(file); found && scan.Origin != probe.FromConfig {
		if sub.Chosen() == nil {
			return nil
		}
		env, root = *sub.Chosen(), sub.Dir
	}
	installed := library.Read(library.Python{SearchPath: env.SitePackages()})
	// A module in one of these comes first, even if a package of its name is installed.
	earlier := []string{filepath.Dir(file), root, filepath.Join(root, "src"), standardLibrary(env)}
	slices.Sort(modules)
	for _, module := range slices.Compact(modules) {
		name, found := libraryOf(installed, module, survey.Settings.Expose)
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

// standardLibrary is where the base install of an environment keeps Python's own modules, in the POSIX layout.
func standardLibrary(env locate.Env) string {
	parts := strings.Split(env.Version, ".")
	release := strings.Join(parts[:min(len(parts), 2)], ".")
	return filepath.Join(filepath.Dir(filepath.Dir(host.RealPath(env.Python))), "lib", "python"+release)
}
