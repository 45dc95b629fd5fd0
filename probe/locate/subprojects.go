package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

const (
	subProjectDepth = 4
	// maxFolders bounds the search for sub-projects, whatever the project's size.
	// A large folder counts once more for each entriesPerFolder in it.
	maxFolders       = 600
	entriesPerFolder = 16
)

// purpose is what a folder's name says about the projects in it.
type purpose int

const (
	product   purpose = iota
	tooling           // counts if it has an environment
	ancillary         // counts only if it has the only environment
	foreign           // other people's code, or samples: never counts
)

func purposeOf(name string) purpose {
	name = strings.ToLower(name)
	switch strings.TrimLeft(name, "_") {
	case "node_modules", "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "site-packages",
		"pycache__", "pypackages__", "testdata", "test_data", "fixtures", "examples", "example", "samples", "demos", "templates",
		"target", "dist":
		return foreign
	case "docs", "doc", "documentation", "tests", "test", "testing", "e2e", "benchmarks", "requirements":
		return ancillary
	case "scripts", "tools", "ci", "build", "external", "extern", "contrib", "demo", "sample", "tutorials":
		return tooling
	}
	if strings.Contains(name, "{{") { // a cookiecutter template
		return foreign
	}
	return product
}

// likelySubProjects are tried first, and even in a folder too large to list.
var likelySubProjects = []string{"backend", "server", "api", "app", "python", "services", "packages", "apps", "src"}

// below is a folder under the one asked about.
type below struct {
	*folder
	purpose purpose // the least promising on the way down
}

// subProjects returns the projects below this folder other than here, the project that the folder belongs to.
// It gives here the members of its workspace, and an environment below that has no project of its own.
func (f *folder) subProjects(here *projectFolder) (subs []projectFolder) {
	var lastResort []projectFolder
	for _, found := range f.walk(here.hasEnvironment()) {
		sub := found.lookUp()
		switch {
		case sub.askedAtMember:
			here.addMembers(sub)
			for i := range subs {
				subs[i].addMembers(sub)
			}
		case sub.folder != found.folder:
		case found.purpose == ancillary && sub.hasEnvironment():
			lastResort = append(lastResort, sub)
		case here.isSeparateFrom(sub, found.purpose):
			subs = append(subs, sub)
		}
	}
	if len(subs) == 0 && !here.isProject() {
		subs = lastResort
	}
	if len(subs) == 1 && here.adopts(subs[0]) {
		here.claims = addClaims(here.claims, subs[0].claimsFrom(f))
		return nil
	}
	for i := range subs {
		subs[i].claims = subs[i].claimsFrom(f)
	}
	return subs
}

func (pf *projectFolder) addMembers(workspace projectFolder) {
	if pf.dir == workspace.dir && !pf.askedAtMember {
		pf.members = append(pf.members, workspace.members...)
	}
}

// adopts reports whether an environment below lies in this project, and not in one of its own.
func (pf projectFolder) adopts(sub projectFolder) bool {
	return sub.hasEnvironment() && !sub.hasManifest() && pf.isProject() && !slices.ContainsFunc(pf.claims, claim.isDefault)
}

// isSeparateFrom reports whether a folder below is a project in its own right.
func (pf projectFolder) isSeparateFrom(sub projectFolder, purpose purpose) bool {
	switch {
	case purpose == ancillary:
		return false
	case sub.hasEnvironment() && !sub.hasManifest() && slices.ContainsFunc(pf.claims, sub.claims[0].sameAs):
		return false // only the folder in which that project keeps its environment
	case sub.hasEnvironment():
		return purpose == product || sub.hasManifest() || !pf.hasEnvironment()
	case purpose == tooling:
		return false
	case pf.isProject(): // without a lock of its own it is a part of that project; a submodule is someone else's
		return namesEnvironment(sub.claims) && sub.claims[0].rank <= missingLocked && !sub.has(".git")
	}
	return sub.requiresEnvironment(sub.needs())
}

// isProject reports whether the folder has an environment, calls for one, or builds a package.
func (pf projectFolder) isProject() bool {
	return namesEnvironment(pf.claims) || pf.hasManifest() && (pf.declared(pf.dir).Name != "" || pf.requiresEnvironment(pf.needs()))
}

// claimsFrom says in each claim which folder below start it comes from.
func (pf projectFolder) claimsFrom(start *folder) []claim {
	claims := slices.Clone(pf.claims)
	for i, c := range claims {
		if c.owner == pf.dir {
			claims[i].Source = "sub-project " + start.relative(pf.dir) + ": " + c.Source
		}
	}
	return claims
}

// walk lists the folders below that have a manifest or name an environment, nearest first.
// Its limit is reported unless the project has an environment and nothing was found.
func (f *folder) walk(hasEnvironment bool) (found []below) {
	if !f.inProject {
		return nil
	}
	level, budget := []below{{folder: f}}, maxFolders
	for range subProjectDepth {
		var next []below
		for _, parent := range level {
			for _, name := range parent.subFolders() {
				if budget <= 0 {
					if len(found) > 0 || !hasEnvironment {
						f.skip(parent.path(name), "the search for sub-projects reached its limit here")
					}
					return found
				}
				child := below{folder: f.open(parent.path(name), parent.folder), purpose: max(parent.purpose, purposeOf(name))}
				child.inProject = true
				budget -= 1 + len(child.entries)/entriesPerFolder
				if child.has("pyvenv.cfg") || child.has("conda-meta") || child.isLinkedWorktree() {
					continue
				}
				f.sawPython = f.sawPython || child.isPython()
				named := namesEnvironment(child.claims())
				if named || child.hasManifest() {
					found = append(found, child)
				}
				if child.purpose != ancillary && !child.has("__init__.py") && (!named || child.isUVWorkspace()) {
					next = append(next, child)
				}
			}
		}
		level = next
	}
	return found
}

func (f *folder) relative(path string) string {
	if rel, err := filepath.Rel(f.dir, path); err == nil {
		return rel
	}
	return path
}

// subFolders never follows a link: it could lead anywhere, or back here.
func (f *folder) subFolders() (names []string) {
	for _, name := range likelySubProjects {
		if f.has(name) && isDir(f.path(name)) && !isLink(f.path(name)) {
			names = append(names, name)
		}
	}
	for _, entry := range f.entries {
		name := entry.Name()
		if entry.IsDir() && name[0] != '.' && purposeOf(name) != foreign && !slices.Contains(likelySubProjects, name) {
			names = append(names, name)
		}
	}
	return names
}

// combine describes a folder that has sub-projects. Those that all share one environment are not several.
func combine(here projectFolder, subs []projectFolder) Project {
	var all []Project
	for _, sub := range subs {
		all = append(all, sub.choose())
	}
	if here.isProject() {
		// A root that only points at a sub-project's environment, as an editor's setting does, is no project.
		if root := here.choose(); here.requiresEnvironment(needs{root: root.needs.root}) || !slices.ContainsFunc(all, root.sharesEnv) {
			all = append(all, root)
		}
	}
	slices.SortFunc(all, func(a, b Project) int { return strings.Compare(a.Dir, b.Dir) })
	p := slices.MinFunc(all, func(a, b Project) int { return cmp.Compare(a.startOrder(here.dir), b.startOrder(here.dir)) })
	if len(all) == 1 || !slices.ContainsFunc(all, func(other Project) bool { return !p.sharesEnv(other) }) {
		return p
	}
	p.SubProjects, p.Envs = all, slices.Clone(p.Envs)
	listed := map[string]bool{}
	for _, e := range p.Envs {
		listed[e.Root] = true
	}
	for _, sub := range all {
		for _, e := range sub.Envs {
			if !listed[e.Root] {
				listed[e.Root] = true
				p.Envs = append(p.Envs, e)
			}
		}
	}
	return p
}

func (p Project) sharesEnv(other Project) bool {
	return p.Chosen() != nil && other.Chosen() != nil && SameEnv(*p.Chosen(), *other.Chosen())
}

// startOrder ranks a sub-project as the one that a server in root starts with; lower is better.
func (p Project) startOrder(root string) int {
	return slices.Index([]bool{
		p.Dir == root && p.Own != nil,
		p.Own != nil && slices.ContainsFunc(p.Active, p.Own.same),
		p.Dir == root && p.FallbackFits,
		p.Own != nil,
		p.Fallback != nil,
		p.Fault != nil,
		true,
	}, true)
}

// SubProjectAt returns the innermost sub-project that holds a path.
func (p Project) SubProjectAt(path string) (sub Project, found bool) {
	for _, candidate := range slices.Backward(p.SubProjects) {
		if host.Within(candidate.Dir, path) {
			return candidate, true
		}
	}
	return Project{}, false
}
