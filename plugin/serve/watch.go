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

// watch avoids a costly check while the times of a few files and folders are unchanged.
type watch struct {
	paths []string
	// maxAge is how long one check is valid, since other files may matter too.
	maxAge time.Duration

	stamp            string
	stamped, checked time.Time
}

// needsCheck reports whether anything may have changed since it last returned true.
func (w *watch) needsCheck(now time.Time) bool {
	if stamp := filecache.Stamp(w.paths...); stamp != w.stamp {
		w.stamp, w.stamped = stamp, now
	}
	if w.checked.Sub(w.stamped) > clockTick && now.Sub(w.checked) < w.maxAge {
		return false
	}
	w.checked = now
	return true
}

// watchProject covers the config and the scan interpreter. A manager may also switch environments
// by a file of its own, so maxAge is shorter than the agent's turn in which that would happen.
func watchProject(survey *probe.Survey) watch {
	if survey.Scan == nil {
		return watch{} // an environment may appear anywhere
	}
	paths := []string{survey.Scan.Python, config.GlobalPath(survey.Host)}
	folders, _ := host.UpToRepository(survey.Dir)
	for _, dir := range folders {
		paths = append(paths, dir, filepath.Join(dir, config.ProjectFileName), filepath.Join(dir, config.LegacyFileName))
	}
	for _, sub := range survey.Project.SubProjects {
		paths = append(paths, sub.Dir)
	}
	return watch{paths: paths, maxAge: time.Second}
}
