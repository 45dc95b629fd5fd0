package declared

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library/document"
)

// lock is the little that is kept of a lock file. Its maps are by normal name.
type lock struct {
	Pins map[string][]Pin
	// Distributions gives the Python distribution that a conda package installs.
	Distributions map[string]string
	// Virtual are the members of a uv workspace that are never installed.
	Virtual map[string]bool
	Sources sources

	seen map[namedPin]bool
}

type namedPin struct {
	name string
	Pin
}

func (l *lock) pin(name, version, marker string) {
	pin := namedPin{NormalName(name), Pin{Version: version, Marker: marker}}
	if name != "" && version != "" && !l.seen[pin] {
		l.seen[pin] = true
		l.Pins[pin.name] = append(l.Pins[pin.name], pin.Pin)
	}
}

// loadLock has its own cache entry, which a workspace's members share and an edit to a manifest leaves valid.
func loadLock(h host.Host, path string) lock {
	slot := filecache.At[lock](h, "locks", cacheFormat, path)
	if cached, found := slot.Load(); found {
		return cached
	}
	asked := time.Now()
	r := &reader{dir: filepath.Dir(path), limit: maxLockSize}
	l := lock{Pins: map[string][]Pin{}, Distributions: map[string]string{}, Virtual: map[string]bool{}, seen: map[namedPin]bool{}}
	switch name := filepath.Base(path); {
	case name == "Pipfile.lock":
		readPipfileLock(r, path, &l)
	case name == "pixi.lock":
		readPixiLock(r, path, &l)
	case filepath.Ext(name) == ".txt":
		readCompiledRequirements(r, path, &l)
	default:
		readTOMLLock(r, path, &l)
	}
	l.Sources = r.sources
	slot.Store(l, asked, r.Watched...)
	return l
}

// readTOMLLock reads the locks of uv, Poetry and PDM, and pylock.toml, which differ only in the names of keys.
func readTOMLLock(r *reader, path string, l *lock) {
	root := r.toml(path)
	for _, entry := range append(root.Get("package").Items(), root.Get("packages").Items()...) {
		name, source := entry.Get("name").Text(), entry.Get("source")
		if source.Get("virtual").Exists() {
			l.Virtual[NormalName(name)] = true
		}
		// A folder's version is whatever its source says today.
		folders := []document.Node{
			source.Get("virtual"), source.Get("editable"), source.Get("directory"), entry.Get("directory"), entry.Get("path"),
		}
		if slices.ContainsFunc(folders, document.Node.Exists) || source.Get("type").Text() == "directory" {
			continue
		}
		markers := slices.Concat(entry.Get("resolution-markers").Texts(), entry.Get("marker").Texts(), entry.Get("markers").Texts())
		if groups := entry.Get("markers"); groups.Get("main").Exists() {
			markers = groups.Get("main").Texts()
		}
		l.pin(name, entry.Get("version").Text(), joinMarkers("or", markers...))
	}
}

// findLock returns the path of the project's lock, or "".
func (r *reader) findLock(pyproject document.Node) string {
	if root := r.workspaceRoot(pyproject); root != "" {
		path := filepath.Join(root, "uv.lock")
		if r.watch(path) && host.Exists(path) {
			return path
		}
	}
	names := []string{"uv.lock", "poetry.lock", "pdm.lock", "pixi.lock", "Pipfile.lock", "pylock.toml"}
	// A stray "uv run" leaves a uv.lock in a project of any other manager.
	if !pyproject.Get("tool", "uv").Exists() && (pyproject.Get("tool", "poetry").Exists() || !pyproject.Get("project").Exists()) {
		names = append(names[1:], "uv.lock")
	}
	for _, name := range names {
		if host.Exists(r.path(name)) {
			return r.path(name)
		}
	}
	return r.compiledRequirements()
}

// workspaceRoot returns the folder above whose uv workspace has this project as a member, or "".
func (r *reader) workspaceRoot(pyproject document.Node) string {
	if !pyproject.Exists() || pyproject.Get("tool", "uv", "workspace").Exists() {
		return ""
	}
	for dir := r.dir; dir != filepath.Dir(dir) && !host.Exists(filepath.Join(dir, ".git")); {
		dir = filepath.Dir(dir)
		// A file above is not this project's, so it is watched but neither listed nor reported.
		above := newReader(dir)
		workspace := above.toml(above.path("pyproject.toml")).Get("tool", "uv", "workspace")
		r.watch(above.path("pyproject.toml"))
		if !workspace.Exists() {
			continue
		}
		relative, _ := filepath.Rel(dir, r.dir)
		matches := func(pattern string) bool {
			matched, _ := doublestar.PathMatch(filepath.Clean(pattern), relative)
			return matched
		}
		members, excluded := workspace.Get("members").Texts(), workspace.Get("exclude").Texts()
		if slices.ContainsFunc(members, matches) && !slices.ContainsFunc(excluded, matches) {
			return dir
		}
		break
	}
	return ""
}
