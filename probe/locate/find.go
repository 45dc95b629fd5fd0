package locate

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
)

// Project is what the files say about a folder's Python environments.
// At most one of Own, Fallback and Fault is set.
type Project struct {
	Dir      string // as given
	Root     string // the folder that owns the environment or the manifest
	IsPython bool   // there is some sign of a Python project

	Own *Env // its own environment
	// Fallback is not the project's own. It fits what the project declares or,
	// if that is nothing, is activated or pinned.
	Fallback *Env
	Fault    *Fault // its own is broken, or it needs one and nothing fits

	// FallbackFits is true if Fallback was held against what the project declares.
	FallbackFits bool
	// MainCheckout is the root of the checkout whose environment a git worktree borrows as its Fallback.
	MainCheckout string
	// SubProjects is set, sorted by Dir, if the folder holds several. It may itself be one of them.
	// The other fields then describe the one that a server starts with.
	SubProjects []Project

	Envs    []Env // all that the project's files lead to, best first, broken ones included
	Rivals  []Env // the others with a claim equal to Own's
	Active  []Env // VIRTUAL_ENV, then a non-base CONDA_PREFIX, whether or not they are chosen
	Strays  []Env // an empty .venv that uv made beside another manager's environment
	Skipped []Skip

	needs      needs  // what an environment must hold
	withoutOwn *Fault // the fault if no fallback is allowed; nil with Own
	noUserSite bool   // its files set PYTHONNOUSERSITE for every environment
}

// Find locates the environment of the project at dir, which must be absolute. It looks
// in dir, upwards and in sub-projects. In the home and root folders only what is activated counts.
func Find(h host.Host, dir string) Project {
	s := newSearch(h)
	var p Project
	if h.CanBeProject(dir) {
		p = s.openWithParents(dir).find()
	} else {
		p = projectFolder{folder: &folder{search: s, dir: dir, complete: true}}.choose()
	}
	p.Dir, p.Skipped = dir, s.skipped
	p.IsPython = p.IsPython || s.sawPython
	return p
}

// Chosen is the environment to scan, its own or the fallback. It is nil if there is none.
func (p Project) Chosen() *Env { return cmp.Or(p.Own, p.Fallback) }

// OwnOnly is the project with no fallback: it has Own or else a Fault.
func (p Project) OwnOnly() Project {
	if p.Own == nil {
		p.Fallback, p.FallbackFits, p.MainCheckout, p.Fault = nil, false, "", p.withoutOwn
	}
	return p
}

// HasNotebooks reports whether the folder holds a Jupyter notebook.
func (p Project) HasNotebooks() bool {
	entries, _, _ := listSome(p.Dir, maxEntries)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == ".ipynb" })
}

// Inspect describes any interpreter as this project would run it.
func (p Project) Inspect(h host.Host, python string) Env {
	e := Inspect(h, python)
	hidesUserSite := func(listed Env) bool { return listed.NoUserSite && SameEnv(listed, e) }
	e.NoUserSite = e.NoUserSite || p.noUserSite || slices.ContainsFunc(p.Envs, hidesUserSite)
	return e
}

func (f *folder) find() Project {
	here, top := f.lookUp(), f.top()
	subs := f.subProjects(&here)
	if len(subs) == 0 && top != f && !namesEnvironment(here.claims) && (here.folder == top || !here.hasManifest()) {
		subs = top.subProjects(&here) // from docs/ or frontend/
	}
	if len(subs) == 0 {
		return here.choose()
	}
	return combine(here, subs)
}

// projectFolder is a folder that owns an environment or a manifest.
type projectFolder struct {
	*folder
	claims []claim // best first
	// members are the folders of its uv workspace that count for it: the one asked about, or else all.
	members       []*folder
	askedAtMember bool
}

// lookUp returns the nearest folder, from this one upwards, that names an environment,
// or else the nearest with a manifest, or else this one.
func (f *folder) lookUp() projectFolder {
	var owner *folder
	var claims []claim
	for above := f; above != nil; above = above.parent {
		f.sawPython = f.sawPython || above.isPython() && (above == f || above.inProject || above.hasManifest())
		own := above.claims()
		claims = addClaims(claims, own)
		if namesEnvironment(own) {
			owner = above
			break
		}
		if owner == nil && above.hasManifest() {
			owner = above
		}
	}
	found := projectFolder{folder: cmp.Or(owner, f)}
	if !slices.ContainsFunc(claims, claim.isDefault) {
		claims = addClaims(claims, found.installedClaims())
	}
	found.claims = claims
	if root := found.uvWorkspaceAbove(); root != nil && len(claims) > 0 && claims[0].owner == root.dir {
		return projectFolder{folder: root, claims: addClaims(root.lookUp().claims, claims), members: []*folder{found.folder}, askedAtMember: true}
	}
	return found
}

// namesEnvironment reports whether claims say more than which Python version to use, or what could be offered.
func namesEnvironment(claims []claim) bool { return len(claims) > 0 && claims[0].rank < offered }

// hasEnvironment reports whether one of its own exists, working or not.
func (pf projectFolder) hasEnvironment() bool {
	return slices.ContainsFunc(pf.claims, func(c claim) bool { return !c.missing() && c.rank < offered })
}
