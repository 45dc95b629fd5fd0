package trust

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/filecache"
)

// placeholders are tracked to keep a folder in place, and are never run.
var placeholders = []string{".gitignore", ".gitkeep", ".keep"}

// Repository is a git checkout.
type Repository struct {
	host host.Host
	root string // with links resolved
}

// FindRepository returns the checkout that contains dir. A home folder under git
// has its owner's own files, so it does not count.
func FindRepository(h host.Host, dir string) (repository Repository, found bool) {
	root, found := host.RepositoryRoot(dir)
	if root = host.RealPath(root); !found || root == host.RealPath(h.Home()) {
		return Repository{}, false
	}
	return Repository{host: h, root: root}, true
}

// Contains reports whether path lies in the checkout.
func (r Repository) Contains(path string) bool { return len(r.names(path)) > 0 }

// Tracks reports whether git tracks the file, or cannot be asked.
func (r Repository) Tracks(ctx context.Context, path string) bool {
	files, known := r.tracked(ctx, path)
	return len(files) > 0 || !known
}

// names gives the names that git may know a path by: its own, and its target's.
func (r Repository) names(path string) []string {
	var names []string
	for _, resolved := range []string{resolveFolder(path), host.RealPath(path)} {
		if rel, err := filepath.Rel(r.root, resolved); err == nil && filepath.IsLocal(rel) && rel != "." {
			names = append(names, filepath.ToSlash(rel))
		}
	}
	return slices.Compact(names)
}

// tracked lists the tracked files that are, or lie below, the paths.
func (r Repository) tracked(ctx context.Context, paths ...string) (files []string, known bool) {
	var names []string
	for _, path := range paths {
		names = append(names, r.names(path)...)
	}
	return r.listFiles(ctx, names, math.MaxInt)
}

// tracksAnyOf is false if git cannot be asked. The folder's links must be resolved.
func (r Repository) tracksAnyOf(ctx context.Context, folder string) bool {
	name, err := filepath.Rel(r.root, folder)
	if err != nil {
		return false
	}
	files, _ := r.listFiles(ctx, []string{filepath.ToSlash(name)}, 1)
	return len(files) > 0
}

// listFiles returns at most limit files. It asks git once for each state of the index.
func (r Repository) listFiles(ctx context.Context, names []string, limit int) (files []string, known bool) {
	index := r.indexPath()
	if _, err := os.Stat(index); len(names) == 0 || err != nil {
		return nil, true
	}
	args := []string{"ls-files", "-z", "--recurse-submodules", "--"}
	for _, name := range names {
		args = append(args, ":(literal,icase)"+name) // .VENV is .venv on macOS and Windows
	}
	slot := filecache.At[[]string](r.host, "tracked", r.root, args, limit)
	if files, found := slot.Load(); found {
		return files, true
	}
	asked := time.Now()
	listing, ok := r.git(ctx, args)
	if !ok {
		return nil, false
	}
	for name := range strings.SplitSeq(listing, "\x00") {
		if name != "" && len(files) < limit && !slices.Contains(placeholders, filepath.Base(name)) {
			files = append(files, filepath.Join(r.root, name))
		}
	}
	slot.Store(files, asked, index, filepath.Join(r.root, ".git", "modules"))
	return files, true
}

func (r Repository) indexPath() string {
	gitDir := filepath.Join(r.root, ".git")
	if pointer, err := safefile.Read(gitDir, 4096); err == nil { // a worktree or a submodule
		gitDir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
		if !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(r.root, gitDir)
		}
	}
	return filepath.Join(gitDir, "index")
}

// resolveFolder resolves every link in a path but the last.
func resolveFolder(path string) string {
	return filepath.Join(host.RealPath(filepath.Dir(path)), filepath.Base(path))
}
