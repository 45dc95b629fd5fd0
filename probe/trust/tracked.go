package trust

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/proc"
)

// placeholders are tracked to keep a folder in place, and are never run.
var placeholders = []string{".gitignore", ".gitkeep", ".keep"}

// Repository is a git checkout.
type Repository struct {
	host host.Host
	root string // with links resolved
}

// FindRepository returns the checkout that holds dir. A home folder under git
// holds its owner's own files, so it does not count.
func FindRepository(h host.Host, dir string) (repository Repository, found bool) {
	root, found := host.RepositoryRoot(dir)
	if root = host.RealPath(root); !found || root == host.RealPath(h.Home()) {
		return Repository{}, false
	}
	return Repository{host: h, root: root}, true
}

// Holds reports whether path lies in the checkout.
func (r Repository) Holds(path string) bool { return len(r.names(path)) > 0 }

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

// tracked lists the tracked files that are, or lie below, the paths. It asks
// git once for each state of the index.
func (r Repository) tracked(ctx context.Context, paths ...string) (files []string, known bool) {
	argv := []string{
		"", "-c", "core.fsmonitor=false", "-c", "safe.directory=*", // run none of the checkout's hooks
		"ls-files", "-z", "--recurse-submodules", "--",
	}
	options := len(argv)
	for _, path := range paths {
		for _, name := range r.names(path) {
			argv = append(argv, ":(literal,icase)"+name) // .VENV is .venv on macOS and Windows
		}
	}
	index := r.indexPath()
	if _, err := os.Stat(index); len(argv) == options || err != nil {
		return nil, true
	}
	slot := filecache.At[[]string](r.host, "tracked", r.root, argv)
	if files, found := slot.Load(); found {
		return files, true
	}
	if argv[0], known = r.findGit(); !known {
		return nil, false
	}
	asked := time.Now()
	run := proc.Run(ctx, proc.Command{Argv: argv, Dir: r.root, Env: []string{"SYSTEMROOT=" + r.host.Getenv("SYSTEMROOT")}},
		proc.Options{Timeout: 10 * time.Second, MaxOutput: 64 << 20})
	if !run.OK() {
		return nil, false
	}
	for name := range strings.SplitSeq(run.Stdout, "\x00") {
		if name != "" && !slices.Contains(placeholders, filepath.Base(name)) {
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

// findGit also looks where a desktop client's short PATH does not, and never in the checkout.
func (r Repository) findGit() (path string, found bool) {
	usual := []string{"/usr/bin", "/usr/local/bin", "/opt/homebrew/bin", filepath.Join(r.host.Getenv("ProgramFiles"), "Git", "cmd")}
	for _, dir := range append(r.host.PathDirs(), usual...) {
		if path, found := r.host.ProgramIn(dir, "git"); found && filepath.IsAbs(path) && !r.Holds(path) {
			return path, true
		}
	}
	return "", false
}

// resolveFolder resolves every link in a path but the last.
func resolveFolder(path string) string {
	return filepath.Join(host.RealPath(filepath.Dir(path)), filepath.Base(path))
}
