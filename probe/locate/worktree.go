package locate

import (
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
)

// mainCheckout returns the root of the checkout whose linked worktree this folder is, or "".
func (f *folder) mainCheckout() string {
	if !f.has(".git") {
		return ""
	}
	link, _ := readText(f.path(".git"))
	target, isLink := strings.CutPrefix(firstLine(link), "gitdir: ")
	private := resolve(f.Host, host.RealPath(f.dir), target) // MAIN/.git/worktrees/NAME
	common := filepath.Dir(filepath.Dir(private))
	if !isLink || filepath.Base(filepath.Dir(private)) != "worktrees" || filepath.Base(common) != ".git" {
		return ""
	}
	// Any folder can hold a .git file; only git writes the link back.
	back, _ := readText(filepath.Join(private, "gitdir"))
	if !host.SameFile(resolve(f.Host, private, firstLine(back)), f.path(".git")) {
		return ""
	}
	return filepath.Dir(common)
}

// borrowed is the environment of this folder's twin in the main checkout, if this is a worktree.
func (f *folder) borrowed() []Env {
	top := f.top()
	main := top.mainCheckout()
	if main == "" || f.borrowable == nil || !f.CanBeProject(main) {
		return nil
	}
	twin := filepath.Join(main, top.relative(f.dir))
	envs, known := f.borrowable[twin]
	if !known && isDir(twin) {
		s := newSearch(f.Without(activationVariables...))
		s.borrowable = nil
		if own := s.openWithParents(twin).find().ownAt(twin); own != nil {
			own.Source = "the main checkout's environment (" + own.Source + ")"
			envs = []Env{*own}
		}
	}
	f.borrowable[twin] = envs
	return envs
}

// ownAt is the own environment of the project at dir, and never that of one among several below it.
func (p Project) ownAt(dir string) *Env {
	if len(p.SubProjects) == 0 {
		return p.Own
	}
	sub, _ := p.SubProjectAt(dir)
	return sub.Own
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
