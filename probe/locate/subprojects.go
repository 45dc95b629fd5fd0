package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// subProjects returns the projects below this folder other than here, the project that the folder belongs to.
// It gives here the members of its workspace, and an environment below that has no project of its own.
func (f *folder) subProjects(here *projectFolder) (subs []projectFolder) {
	var lastResort []projectFolder
	for _, found := range f.foldersBelow(here.hasEnvironment()) {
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

func (f *folder) relative(path string) string {
	if rel, err := filepath.Rel(f.dir, path); err == nil {
		return rel
	}
	return path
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
