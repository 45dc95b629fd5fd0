package locate

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// These bound the search for sub-projects, whatever the project's size.
const (
	subProjectDepth = 4
	maxSubProjects  = 500
	// maxFolders counts the folders that turn out to be no project. A large one counts once more for each entriesPerFolder in it.
	maxFolders       = 600
	entriesPerFolder = 16
	// maxFoldersBesideEnv replaces maxFolders in a project that has an environment, and so seldom has sub-projects.
	maxFoldersBesideEnv = 150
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
	purpose  purpose // the least promising on the way down
	examined bool
}

// walker searches downwards, nearest folders first.
type walker struct {
	budget    int
	found     []*below
	stoppedAt string // where a limit was reached, if one was
}

// foldersBelow lists the folders below that have a manifest or name an environment.
// Its limit is reported unless the project has an environment and nothing was found.
func (f *folder) foldersBelow(hasEnvironment bool) []*below {
	if !f.inProject {
		return nil
	}
	w := walker{budget: maxFolders}
	if hasEnvironment {
		w.budget = maxFoldersBesideEnv
	}
	level := []*below{{folder: f, examined: true}}
	for range subProjectDepth {
		var next []*below
		for _, parent := range level {
			next = append(next, w.children(parent)...)
		}
		level = next
	}
	if w.stoppedAt != "" && (len(w.found) > 0 || !hasEnvironment) {
		f.skip(w.stoppedAt, "the search for sub-projects reached its limit here")
	}
	return w.found
}

// children opens a folder's sub-folders, and returns those that may hold more projects.
func (w *walker) children(parent *below) (next []*below) {
	for _, name := range parent.subFolders() {
		path := parent.path(name)
		if slices.ContainsFunc(parent.claimed, func(c claim) bool { return c.Root == path }) {
			continue
		}
		if w.budget <= 0 || len(w.found) >= maxSubProjects {
			w.stoppedAt = cmp.Or(w.stoppedAt, path)
			return nil
		}
		child := &below{folder: parent.open(path, parent.folder), purpose: max(parent.purpose, purposeOf(name))}
		child.inProject = true
		if child.has("pyvenv.cfg") || child.has("conda-meta") {
			w.examine(parent)
			continue
		}
		if child.isLinkedWorktree() {
			continue
		}
		parent.sawPython = parent.sawPython || child.isPython()
		if !child.mayBeProject() || !w.examine(child) {
			w.budget -= 1 + len(child.entries)/entriesPerFolder
		}
		if child.purpose != ancillary && !child.has("__init__.py") && (!namesEnvironment(child.claimed) || child.isUVWorkspace()) {
			next = append(next, child)
		}
	}
	return next
}

// examine asks the managers about a folder, once, and reports whether it was listed.
func (w *walker) examine(b *below) bool {
	if b.examined {
		return false
	}
	b.examined = true
	listed := namesEnvironment(b.claims()) || b.hasManifest()
	if listed {
		w.found = append(w.found, b)
	}
	return listed
}

// mayBeProject goes by names alone, which spares asking the managers about each folder of source files.
func (f *folder) mayBeProject() bool {
	isSetting := func(entry fs.DirEntry) bool {
		name := entry.Name()
		return name[0] == '.' || slices.Contains([]string{".toml", ".lock", ".yml", ".yaml", ".ini"}, filepath.Ext(name))
	}
	return f.hasManifest() || f.first(usualNames...) != "" || f.has("pyrightconfig.json") || slices.ContainsFunc(f.entries, isSetting) ||
		len(virtualenvwrapperClaims(f)) > 0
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
