// Package trust holds back programs that came with a repository until the user
// has approved them. Cloning a project must not be enough to run its code.
package trust

import (
	"context"
	"fmt"
	"path/filepath"

	"lcp-configure/config/host"
)

// Subject is something about to be run or imported.
type Subject struct {
	Path string
	// Parts are further files and folders that run when it does.
	Parts []string
	// NamedBy is the project file that chose it, unless it is among the user's
	// own environments anyway.
	NamedBy string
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
	if !g.inGit {
		inProject := host.Within(g.project, subject.Path) || host.Within(resolve(g.project), resolve(subject.Path))
		if subject.NamedBy != "" && !subject.InEnvironment && inProject {
			return g.unlessApproved(subject.Path, nil, fmt.Sprintf("%s names it, and it lies in the project outside any environment", g.short(subject.NamedBy)))
		}
		return nil
	}
	files, known := g.repository.tracked(ctx, append([]string{subject.Path}, subject.Parts...)...)
	switch {
	case len(files) > 0:
		return g.unlessApproved(subject.Path, files, "git tracks "+g.short(files[0]))
	case !known:
		return g.unlessApproved(subject.Path, nil, "it lies in a repository, and git could not say whether it came with it")
	case subject.NamedBy != "" && g.repository.Tracks(ctx, subject.NamedBy):
		return g.unlessApproved(subject.Path, nil, fmt.Sprintf("%s, which git tracks, names it, and it is none of your own environments", g.short(subject.NamedBy)))
	}
	return nil
}

// Module returns nil if the module, a file or a folder, may be imported at the config file's word.
func (g Gate) Module(ctx context.Context, path, configFile string) *Hold {
	if !g.inGit || !g.repository.Holds(path) || !g.repository.Tracks(ctx, configFile) {
		return nil
	}
	files, known := g.repository.tracked(ctx, path)
	if known && len(files) == 0 {
		return nil
	}
	return g.unlessApproved(path, files, fmt.Sprintf("%s, which git tracks, preloads this module of the repository", g.short(configFile)))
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
	return resolve(g.project)
}

func (g Gate) short(path string) string {
	if rel, err := filepath.Rel(g.scope(), path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
