package serve

import (
	"path/filepath"
	"time"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
)

// clockTick is how long after one change a second may leave a file's times as they are.
const clockTick = 50 * time.Millisecond

// watch stands in for a costly look, by the times of the few files and folders that usually decide it.
type watch struct {
	paths []string
	// trust is how long one look counts, since other files may have a say too.
	trust time.Duration

	stamp           string
	stamped, looked time.Time
}

// needsLook reports whether anything may have changed since it last said so.
func (w *watch) needsLook(now time.Time) bool {
	if stamp := filecache.Stamp(w.paths...); stamp != w.stamp {
		w.stamp, w.stamped = stamp, now
	}
	if w.looked.Sub(w.stamped) > clockTick && now.Sub(w.looked) < w.trust {
		return false
	}
	w.looked = now
	return true
}

// watchProject covers the config and the scan interpreter. A manager may also switch environments
// by a file of its own, so the trust is shorter than the agent's turn in which that would happen.
func watchProject(survey *probe.Survey) watch {
	if survey.Scan == nil {
		return watch{} // an environment may turn up anywhere
	}
	paths := []string{survey.Scan.Python, config.GlobalPath(survey.Host)}
	folders, _ := host.UpToRepository(survey.Dir)
	for _, dir := range folders {
		paths = append(paths, dir, filepath.Join(dir, config.ProjectFileName), filepath.Join(dir, config.LegacyFileName))
	}
	return watch{paths: paths, trust: time.Second}
}

// watchPackages covers the scan environment: every installer adds or removes an entry of these folders.
func watchPackages(plan probe.Plan) watch {
	if plan.ScanPython == nil {
		return watch{}
	}
	return watch{paths: plan.ScanPython.SearchPath, trust: time.Minute}
}
