package declared

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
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
	for _, entry := range append(root.get("package").items(), root.get("packages").items()...) {
		name, source := entry.get("name").text(), entry.get("source")
		if source.get("virtual").exists() {
			l.Virtual[NormalName(name)] = true
		}
		// A folder's version is whatever its source says today.
		folders := []node{source.get("virtual"), source.get("editable"), source.get("directory"), entry.get("directory"), entry.get("path")}
		if slices.ContainsFunc(folders, node.exists) || source.get("type").text() == "directory" {
			continue
		}
		markers := slices.Concat(entry.get("resolution-markers").texts(), entry.get("marker").texts(), entry.get("markers").texts())
		if groups := entry.get("markers"); groups.get("main").exists() {
			markers = groups.get("main").texts()
		}
		l.pin(name, entry.get("version").text(), joinMarkers("or", markers...))
	}
}

// findLock returns the path of the project's lock, or "".
func (r *reader) findLock(pyproject node) string {
	if root := r.workspaceRoot(pyproject); root != "" {
		path := filepath.Join(root, "uv.lock")
		if r.watch(path) && host.Exists(path) {
			return path
		}
	}
	names := []string{"uv.lock", "poetry.lock", "pdm.lock", "pixi.lock", "Pipfile.lock", "pylock.toml"}
	// A stray "uv run" leaves a uv.lock in a project of any other manager.
	if !pyproject.get("tool", "uv").exists() && (pyproject.get("tool", "poetry").exists() || !pyproject.get("project").exists()) {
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
func (r *reader) workspaceRoot(pyproject node) string {
	if !pyproject.exists() || pyproject.get("tool", "uv", "workspace").exists() {
		return ""
	}
	for dir := r.dir; dir != filepath.Dir(dir) && !host.Exists(filepath.Join(dir, ".git")); {
		dir = filepath.Dir(dir)
		// A file above is not this project's, so it is watched but neither listed nor reported.
		above := newReader(dir)
		workspace := above.toml(above.path("pyproject.toml")).get("tool", "uv", "workspace")
		r.watch(above.path("pyproject.toml"))
		if !workspace.exists() {
			continue
		}
		relative, _ := filepath.Rel(dir, r.dir)
		matches := func(pattern string) bool {
			matched, _ := doublestar.PathMatch(filepath.Clean(pattern), relative)
			return matched
		}
		members, excluded := workspace.get("members").texts(), workspace.get("exclude").texts()
		if slices.ContainsFunc(members, matches) && !slices.ContainsFunc(excluded, matches) {
			return dir
		}
		break
	}
	return ""
}
