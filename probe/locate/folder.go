package locate

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// maxEntries bounds a listing. Past it, files are asked for by name.
const maxEntries = 512

// folder is a directory that may be a project. Its listing is read
// once, for every manager's marker files.
type folder struct {
	*search
	dir      string
	parent   *folder // nil at the top of the search
	entries  []fs.DirEntry
	complete bool
	// inProject is true of the folder asked about and its repository: any child
	// of those may be an environment. Other folders also need a Python manifest or source file.
	inProject bool

	// These are nil until they are needed.
	claimed []claim
	set     map[string]variable
}

func (s *search) open(dir string, parent *folder) *folder {
	entries, complete, err := listSome(dir, maxEntries)
	s.skipOnError(dir, err)
	return &folder{search: s, dir: dir, parent: parent, entries: entries, complete: complete}
}

func (f *folder) path(elem ...string) string { return filepath.Join(f.dir, filepath.Join(elem...)) }

func (f *folder) has(name string) bool {
	if !f.complete {
		return host.Exists(f.path(name))
	}
	_, found := slices.BinarySearchFunc(f.entries, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	return found
}

// first returns the first of the names that is there, or "".
func (f *folder) first(names ...string) string {
	if i := slices.IndexFunc(names, f.has); i >= 0 {
		return names[i]
	}
	return ""
}

// pathForms are the paths from which a manager may have hashed this folder.
func (f *folder) pathForms() []string {
	return slices.Compact([]string{host.RealPath(f.dir), f.dir})
}

var manifestNames = []string{"pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile", "requirements.in", "tox.ini"}

func (f *folder) hasManifest() bool {
	if f.first(manifestNames...) != "" || slices.ContainsFunc(f.entries, isRequirementsFile) {
		return true
	}
	if f.has("requirements") && slices.ContainsFunc(f.names(f.path("requirements")), isPipList) {
		return true
	}
	file := f.first("environment.yml", "environment.yaml")
	return file != "" && slices.ContainsFunc(f.yaml(f.path(file)).Get("dependencies").Items(), isPythonDependency)
}

func isRequirementsFile(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), "requirements") && isPipList(entry.Name())
}

func isPipList(name string) bool { return filepath.Ext(name) == ".txt" || filepath.Ext(name) == ".in" }

func (f *folder) isPython() bool {
	return f.hasManifest() || f.has(".python-version") || slices.ContainsFunc(f.entries, func(entry fs.DirEntry) bool {
		ext := filepath.Ext(entry.Name())
		return ext == ".py" || ext == ".ipynb"
	})
}

// openWithParents opens dir and the folders above it that may own it, and returns dir's.
func (s *search) openWithParents(dir string) *folder {
	start := s.open(dir, nil)
	start.inProject = !s.isShared(dir)
	if !start.inProject {
		return start
	}
	for top := start; !top.has(".git"); top = top.parent {
		above := filepath.Dir(top.dir)
		if isLink(top.dir) {
			above = filepath.Dir(host.RealPath(top.dir))
		}
		if s.isShared(above) {
			return start
		}
		top.parent = s.open(above, nil)
	}
	for f := start.parent; f != nil; f = f.parent {
		f.inProject = true
	}
	return start
}

// top returns the repository's root or, outside a repository, the folder itself.
func (f *folder) top() *folder {
	for f.parent != nil && f.parent.inProject {
		f = f.parent
	}
	return f
}

// isShared is true of the folders that hold unrelated projects: home, the root
// and shared folders such as /tmp. An environment in one does not belong to its sub-folders.
func (s *search) isShared(dir string) bool {
	if !s.CanBeProject(dir) || host.Within(dir, s.Home()) {
		return true
	}
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&fs.ModeSticky != 0
}
