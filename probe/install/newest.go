package install

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
)

// newestLifetime is how long the package index is taken to have no newer lcp than an install got from it.
const newestLifetime = 24 * time.Hour

func newestFile(h host.Host) string { return filepath.Join(h.CacheDir(), "newest-lcp") }

// RecordNewest notes which release a plan got, if it asked for the newest. Call it once the plan has run.
func RecordNewest(h host.Host, plan Plan) {
	if plan.Newest == nil {
		return
	}
	env := *plan.Newest
	for _, tool := range locate.Tools(h) {
		if env.Python == "" && tool.Manager == env.Manager && filepath.Base(tool.Root) == "lcp" {
			env = tool
		}
	}
	if env.Python == "" {
		return
	}
	if version, found := library.InstalledVersion(locate.Inspect(h, env.Python).SitePackages(), "lcp"); found {
		_ = safefile.WriteCache(newestFile(h), []byte(version)) // without the record, an upgrade is offered once more
	}
}

// NewestIsTooOld reports whether a launcher was too old although a recent install found no newer release.
func (p Planner) NewestIsTooOld() bool { return slices.ContainsFunc(p.PassedOver, p.isNewestAndTooOld) }

func (p Planner) isNewestAndTooOld(attempt probe.Attempt) bool {
	if attempt.Failure.Kind != probe.TooOld {
		return false
	}
	info, err := os.Stat(newestFile(p.Host))
	if err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()) > newestLifetime {
		return false
	}
	newest, _ := os.ReadFile(newestFile(p.Host))
	version, found := library.InstalledVersion(p.environmentOf(attempt.Launcher).SitePackages(), "lcp")
	return found && version == string(newest)
}
