// Package trust keeps programs that came with a project from running until the user
// has approved them. Cloning or unpacking a project must not be enough to run its code.
package trust

import (
	"context"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// Subject is something about to be run or imported.
type Subject struct {
	Path string
	// Env is the environment that it runs in; the zero value if unknown.
	Env locate.Env
	// NamedBy are the project files that chose it, unless it is among the user's
	// own environments anyway.
	NamedBy []string
	// Typed says that the user has just named it, so it waits only if git tracks it.
	Typed bool
}

// files are the files and folders that run when the subject does.
func (s Subject) files() []string {
	if s.Env.Python == "" {
		return []string{s.Path}
	}
	return append([]string{s.Path, s.Env.Python, filepath.Join(s.Env.Root, "pyvenv.cfg")}, s.Env.SitePackages()...)
}

// Pending is a subject that waits for approval.
type Pending struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Digest is the state that an approval would cover.
	Digest string `json:"-"`
}

// Gate decides for one project.
type Gate struct {
	host       host.Host
	project    string
	folders    []string // the project and its related folders
	repository Repository
	inGit      bool
}

// NewGate returns the gate of the project in dir. The related folders are those
// above or below it that supply its config or an environment.
func NewGate(h host.Host, dir string, related ...string) Gate {
	repository, inGit := FindRepository(h, dir)
	folders := slices.DeleteFunc(slices.Compact(append([]string{dir}, related...)), func(folder string) bool {
		return !h.CanBeProject(folder) || host.Within(folder, h.Home())
	})
	return Gate{host: h, project: dir, folders: folders, repository: repository, inGit: inGit}
}

// Program returns nil if the program may run.
func (g Gate) Program(ctx context.Context, subject Subject) *Pending {
	for _, repository := range g.repositoriesOf(subject.Path) {
		files, known := repository.tracked(ctx, subject.files()...)
		switch {
		case len(files) > 0:
			return g.unlessApproved(subject.Path, files, "git tracks "+g.short(files[0]))
		case !known:
			reason := "it lies in a repository, and git could not say whether it came with it"
			return g.unlessApproved(subject.Path, nil, repository.unlessGitIsMissing(reason))
		}
	}
	if subject.Typed {
		return nil
	}
	if tracked := g.firstTracked(ctx, subject.NamedBy); tracked != "" && !g.inCheckoutEnvironment(ctx, subject.Path) {
		reason := g.short(tracked) + ", which git tracks, names it, and it is none of your own environments"
		return g.unlessApproved(subject.Path, nil, g.repository.unlessGitIsMissing(reason))
	}
	return g.untrackedProgram(ctx, subject)
}

// inCheckoutEnvironment reports whether the program is the Python or lcp of an environment
// that the user put in the checkout: git tracks none of it, so no clone brought it.
func (g Gate) inCheckoutEnvironment(ctx context.Context, program string) bool {
	root, found := locate.EnvironmentOf(g.host, program)
	return found && IsPythonOrLCP(program) && host.Within(g.repository.root, resolveFolder(root)) && !g.repository.Tracks(ctx, root)
}

// firstTracked is empty if git tracks none of the files.
func (g Gate) firstTracked(ctx context.Context, files []string) string {
	for _, file := range files {
		if g.inGit && g.repository.Tracks(ctx, file) {
			return file
		}
	}
	return ""
}

// repositoriesOf lists the checkouts that a program may have come with: the
// project's, and one cloned inside the project, as a sub-project may be.
func (g Gate) repositoriesOf(program string) (repositories []Repository) {
	if g.inGit {
		repositories = append(repositories, g.repository)
	}
	inner, found := FindRepository(g.host, host.RealPath(filepath.Dir(program)))
	if scope := g.scope(); found && inner.root != scope && host.Within(scope, inner.root) && g.host.CanBeProject(scope) {
		repositories = append(repositories, inner)
	}
	return repositories
}

func (g Gate) unlessApproved(path string, files []string, reason string) *Pending {
	return g.pendingUnlessApproved(path, reason, func(name naming) string { return digest(name, path, files) })
}

// scope is what an approval is good for: one checkout, from any of its folders.
func (g Gate) scope() string {
	if g.inGit {
		return g.repository.root
	}
	return host.RealPath(g.project)
}

func (g Gate) short(path string) string {
	if rel, err := filepath.Rel(g.scope(), resolveFolder(path)); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
