// Package trust holds back programs that came with a repository until the user
// has approved them. Cloning a project must not be enough to run its code.
package trust

import (
	"context"
	"path/filepath"

	"lcp-configure/config/host"
)

// Subject is something about to be run or imported.
type Subject struct {
	Path string
	// Parts are further files and folders that run when it does.
	Parts []string
	// NamedBy are the project files that chose it, unless it is among the user's
	// own environments anyway.
	NamedBy []string
	// InEnvironment says that it belongs to a Python environment.
	InEnvironment bool
}

// Hold is a subject that waits for approval.
type Hold struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Digest is the state that an approval would cover.
	Digest string `json:"-"`
}

// Gate decides for one project.
type Gate struct {
	host       host.Host
	project    string
	repository Repository
	inGit      bool
}

// NewGate returns the gate of the project in dir.
func NewGate(h host.Host, dir string) Gate {
	repository, inGit := FindRepository(h, dir)
	return Gate{host: h, project: dir, repository: repository, inGit: inGit}
}

// Program returns nil if the program may run.
func (g Gate) Program(ctx context.Context, subject Subject) *Hold {
	for _, repository := range g.repositoriesOf(subject.Path) {
		files, known := repository.tracked(ctx, append([]string{subject.Path}, subject.Parts...)...)
		switch {
		case len(files) > 0:
			return g.unlessApproved(subject.Path, files, "git tracks "+g.short(files[0]))
		case !known:
			return g.unlessApproved(subject.Path, nil, "it lies in a repository, and git could not say whether it came with it")
		}
	}
	switch tracked := g.firstTracked(ctx, subject.NamedBy); {
	case len(subject.NamedBy) == 0:
	case tracked != "":
		return g.unlessApproved(subject.Path, nil, g.short(tracked)+", which git tracks, names it, and it is none of your own environments")
	case !g.inGit && !subject.InEnvironment && (host.Within(g.project, subject.Path) || host.Within(g.scope(), host.RealPath(subject.Path))):
		return g.unlessApproved(subject.Path, nil, g.short(subject.NamedBy[0])+" names it, and it lies in the project outside any environment")
	}
	return nil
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

// Module returns nil if the module, a file or a folder, may be imported at the config file's word.
func (g Gate) Module(ctx context.Context, path string, configFiles ...string) *Hold {
	if !g.inGit || !g.repository.Holds(path) {
		return nil
	}
	configFile := g.firstTracked(ctx, configFiles)
	if configFile == "" {
		return nil
	}
	files, known := g.repository.tracked(ctx, path)
	if known && len(files) == 0 {
		return nil
	}
	return g.unlessApproved(path, files, g.short(configFile)+", which git tracks, preloads this module of the repository")
}

func (g Gate) unlessApproved(path string, files []string, reason string) *Hold {
	hold := Hold{Path: path, Reason: reason, Digest: digest(path, files)}
	if g.isApproved(hold) {
		return nil
	}
	return &hold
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
