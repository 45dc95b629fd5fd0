package resolver

import (
	"context"
	"sync"

	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library"
)

// lcpIdentity is the lcp that makes the scans.
type lcpIdentity struct {
	key string // empty if it is not known

	mu    sync.Mutex
	sites []string
	files *library.Fingerprint
}

func identify(ctx context.Context, plan probe.Plan) *lcpIdentity {
	launcher := plan.Launcher
	if launcher.Version == "" { // uv's cache keeps its files to itself
		launcher, _ = plan.Survey().ProbeLauncher(ctx, launcher)
	}
	id := &lcpIdentity{}
	if launcher.Origin != probe.FromDownload {
		id.sites = launcher.Env.SitePackages()
	}
	id.files = id.readFiles()
	if launcher.Version != "" {
		id.key = filecache.Hash(launcher.Version, id.files.Key)
	}
	return id
}

func (id *lcpIdentity) readFiles() *library.Fingerprint {
	index := library.Read(library.Python{SearchPath: id.sites})
	return index.OwnFingerprint(index.Find("lcp", func(string) bool { return true }))
}

// changed reports whether lcp was replaced under the running server.
func (id *lcpIdentity) changed() bool {
	id.mu.Lock()
	defer id.mu.Unlock()
	if !id.files.Edited() {
		return false
	}
	now := id.readFiles()
	if now.Key != id.files.Key {
		return true
	}
	id.files = now
	return false
}
