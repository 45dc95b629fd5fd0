package locate

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
)

// active lists the activated environments: VIRTUAL_ENV, then CONDA_PREFIX.
func (s *search) active() []Env {
	var envs []Env
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		root := s.DirFrom(variable, "")
		if root == "" || variable == "CONDA_PREFIX" && s.isCondaBase(root) {
			continue
		}
		e, found := inspectRoot(s.Host, root)
		if !found {
			s.skip(root, variable+" names it, but it is not an environment")
		} else if !slices.ContainsFunc(envs, e.same) {
			e.Source = "activated (" + variable + ")"
			envs = append(envs, e)
		}
	}
	return envs
}

// isCondaBase recognises the environment that conda activates in every shell.
func (s *search) isCondaBase(root string) bool {
	return s.Getenv("CONDA_DEFAULT_ENV") == "base" || root == s.DirFrom("MAMBA_ROOT_PREFIX", "") ||
		isDir(filepath.Join(root, "condabin")) && filepath.Base(filepath.Dir(root)) != "envs"
}

// isTiedTo reports whether anything ties an activated environment to this
// project: its place, its name, a link back, or the project being installed in it.
func (f *folder) isTiedTo(e Env) bool {
	envName, project := normalName(filepath.Base(e.Root)), f.projectName()
	return envName == project || envName == normalName(filepath.Base(f.dir)) ||
		f.containsEnv(e.Root) || f.isLinkedFrom(e.Root) || f.installedFromHere(e, project)
}

// containsEnv reports whether root lies in this folder or in one above it in the
// repository, directly or in a hidden folder such as .tox. A sibling's does not.
func (f *folder) containsEnv(root string) bool {
	holder := host.RealPath(filepath.Dir(root))
	for above := f; above != nil && (above == f || above.inProject); above = above.parent {
		dir := host.RealPath(above.dir)
		if holder == dir || filepath.Dir(holder) == dir && strings.HasPrefix(filepath.Base(holder), ".") {
			return true
		}
	}
	return false
}

// isLinkedFrom reads the .project file that pipenv and virtualenvwrapper leave in an environment.
func (f *folder) isLinkedFrom(root string) bool {
	project, _ := readText(filepath.Join(root, ".project"))
	return project != "" && host.RealPath(firstLine(project)) == host.RealPath(f.dir)
}

// installedFromHere reports whether the project was installed from this folder,
// and not from another checkout.
func (f *folder) installedFromHere(e Env, project string) bool {
	for _, site := range e.SitePackages() {
		for _, entry := range f.names(site) {
			if name, _, ok := splitMetadataName(entry); !ok || normalName(name) != project {
				continue
			}
			origin, _ := readText(filepath.Join(site, entry, "direct_url.json"))
			source, err := url.Parse(gjson.Get(origin, "url").Str)
			if err != nil {
				return false
			}
			path := source.Path
			if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" { // /C:/src
				path = path[1:]
			}
			return path != "" && host.RealPath(filepath.Clean(path)) == host.RealPath(f.dir)
		}
	}
	return false
}
