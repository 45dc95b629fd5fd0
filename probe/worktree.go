package probe

import (
	"path/filepath"

	"lcp-configure/config/host"
)

// Worktree is a git worktree that borrows its main checkout's environment. That one's editable
// installs point at the other checkout, so their paths are moved to this one. The zero value moves nothing.
type Worktree struct {
	main, root  string
	environment string
}

func (s *Survey) worktree() Worktree {
	root, found := host.RepositoryRoot(s.Dir)
	if !found || s.Project.MainCheckout == "" || s.Scan == nil || s.ScanIsOwn() {
		return Worktree{}
	}
	return Worktree{main: s.Project.MainCheckout, root: root, environment: s.Scan.Root}
}

// Move gives the path in this checkout that stands for one in the main checkout.
func (w Worktree) Move(path string) string {
	if w.main == "" || host.Within(w.environment, path) {
		return path
	}
	target := host.RealPath(path)
	rest, err := filepath.Rel(host.RealPath(w.main), target)
	if err != nil || !filepath.IsLocal(rest) || host.Within(host.RealPath(w.root), target) { // a worktree may lie inside the main checkout
		return path
	}
	return filepath.Join(w.root, rest)
}
