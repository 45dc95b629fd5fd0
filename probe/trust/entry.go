package trust

import (
	"context"

	"lcp-configure/probe/filecache"
)

// Entry returns nil if a server entry in one of the project's client files may
// be started. The approval covers its text and the files that it names. Outside
// git nothing tells the user's own file from one that came with the folder.
func (g Gate) Entry(ctx context.Context, file, text string, named []string, reason string) *Pending {
	if g.inGit && !g.repository.Tracks(ctx, file) {
		return nil
	}
	if g.inGit {
		reason = g.repository.unlessGitIsMissing(reason)
	}
	return g.pendingUnlessApproved(file, reason, func(name naming) string { return filecache.Hash(text, digest(name, "", named)) })
}
