package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

const (
	subProjectDepth = 2
	// maxFolders bounds the search for sub-projects, whatever the project's size.
	// A large folder counts once more for each entriesPerFolder in it.
	maxFolders       = 200
	entriesPerFolder = 64
)

var (
	// notSubProjects hold other people's code, or projects that only serve as samples.
	notSubProjects = []string{
		"node_modules", "vendor", "third_party", "site-packages", "__pycache__", "__pypackages__",
		"testdata", "fixtures", "examples", "templates", "target", "dist",
	}
	// likelySubProjects are tried first, and even in a folder too large to list.
	likelySubProjects = []string{"backend", "server", "api", "app", "python", "services", "packages", "apps", "src"}
)

// subProject is a folder below the one asked about, with decisive claims.
type subProject struct {
	*folder
	claims []claim
}

func (sub subProject) created() bool {
	return slices.ContainsFunc(sub.claims, func(c claim) bool { return !c.missing() && c.rank < interpreterOnly })
}

// chooseBelow settles on a sub-project, or on the fault of there being several.
// owner is the nearest folder, from start upwards, with a manifest.
func (p *Project) chooseBelow(start, owner *folder) (settled bool) {
	all := p.subProjects(start)
	subs := slices.DeleteFunc(slices.Clone(all), func(sub subProject) bool { return !sub.created() })
	// Uncreated ones matter only if they are all the Python there is. Beside a
	// project proper they are its docs or tooling.
	if len(subs) == 0 && !owner.hasManifest() {
		subs = all
	}
	switch {
	case len(subs) == 0:
		return false
	case len(subs) == 1 || !subs[0].created():
		p.choose(subs[0].folder, subs[0].claims)
	default:
		p.chooseAmong(start, subs)
	}
	return true
}

func (p *Project) chooseAmong(start *folder, subs []subProject) {
	var claims []claim
	var choices []Env
	var names []string
	for _, sub := range subs {
		kept, strays := withoutStrays(sub.claims)
		claims, p.Strays = append(claims, kept...), append(p.Strays, strays...)
		choices = append(choices, kept[slices.IndexFunc(kept, func(c claim) bool { return !c.missing() })].Env)
		names = append(names, start.relative(sub.dir))
	}
	p.list(claims)
	if p.chooseActivated(claims) {
		return
	}
	example := choices[max(0, slices.IndexFunc(choices, func(e Env) bool { return e.Fault == nil }))]
	p.Rivals = choices
	p.Fault = &Fault{
		Kind:   Ambiguous,
		Path:   start.dir,
		Detail: "several sub-projects have their own environment: " + strings.Join(names, ", "),
	}
	choose := shell.Run("lcp-configure", "--non-interactive", "--project", start.dir, "--scan-python", example.Python)
	p.Fault.withRepair(repair{script: choose})
}

// subProjects looks two levels down, nearest first.
func (p *Project) subProjects(start *folder) (subs []subProject) {
	if !start.inProject {
		return nil
	}
	level, budget := []*folder{start}, maxFolders
	var seen fileSet
	for range subProjectDepth {
		var next []*folder
		for _, parent := range level {
			for _, name := range parent.subFolders() {
				if budget--; budget < 0 {
					start.skip(parent.path(name), "the search for sub-projects reached its limit here")
					return subs
				}
				f := start.open(parent.path(name), parent)
				budget -= len(f.entries) / entriesPerFolder
				if f.has("pyvenv.cfg") || f.has("conda-meta") || f.isLinkedWorktree() {
					continue
				}
				p.IsPython = p.IsPython || f.isPython()
				claims := f.claims()
				if !namesEnvironment(claims) {
					next = append(next, f)
				} else if identity, err := claims[0].identity(); err != nil || seen.add(identity) { // members share one
					subs = append(subs, subProject{f, start.withSubProjectName(claims)})
				}
			}
		}
		level = next
	}
	return subs
}

// withSubProjectName says in each claim which sub-project it comes from.
func (f *folder) withSubProjectName(claims []claim) []claim {
	for i, c := range claims {
		claims[i].Source = "sub-project " + f.relative(c.owner) + ": " + c.Source
	}
	return claims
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
		if entry.IsDir() && name[0] != '.' && !slices.Contains(notSubProjects, name) && !slices.Contains(likelySubProjects, name) {
			names = append(names, name)
		}
	}
	return names
}

// isLinkedWorktree recognises another checkout of the repository, kept inside this one.
func (f *folder) isLinkedWorktree() bool {
	if !f.has(".git") {
		return false
	}
	if _, inside := host.RepositoryRoot(f.parent.dir); !inside {
		return false
	}
	link, _ := readText(f.path(".git"))
	return filepath.Base(filepath.Dir(firstLine(link))) == "worktrees"
}
