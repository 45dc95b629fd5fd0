package project

import (
	"slices"
	"time"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library/declared"
	"lcp-configure/probe/locate"
)

// Readiness is what the hooks need to know of a project whose files show no fault.
// It is cached, since opening a project takes a third of a hook's time.
type Readiness struct {
	Root         string
	SitePackages []string
	// StandardLibrary is the folder of Python's own modules, in the POSIX layout.
	StandardLibrary string
	Expose          []string
	// Downloads says that no installed lcp can start.
	Downloads bool
	// Monorepo says that the environment depends on the file.
	Monorepo bool
}

func readinessSlot(h host.Host, dir string) filecache.Slot[Readiness] {
	var values []string
	for _, name := range append([]string{"HOME", "PATH", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX"}, config.OptionVariables()...) {
		values = append(values, h.Getenv(name))
	}
	return filecache.At[Readiness](h, "readiness", dir, values)
}

// KnownGood reports whether the files showed no fault and have not changed since, and the last start did not fail.
func KnownGood(h host.Host, dir string) bool {
	if _, cached := readinessSlot(h, dir).Load(); !cached {
		return false
	}
	start, recorded := probe.LoadLastStart(h, dir)
	return !recorded || len(start.Launcher) > 0
}

// Remember caches the readiness of a project that was opened at that time.
func Remember(survey *probe.Survey, opened time.Time) {
	launcher, found := likelyLauncher(survey)
	if active := survey.Config.Active; !found || active != nil && active.Scope == config.ScopeOptions { // they may be seeded yet
		return
	}
	scan := survey.ScanFor(launcher)
	watched, _ := host.UpToRepository(survey.Dir) // where a config or an environment may appear
	watched = append(watched, config.GlobalPath(survey.Host), scan.Python, launcher.Argv[0], launcher.Env.Python)
	if active := survey.Config.Active; active != nil {
		watched = append(watched, active.Path)
	}
	if survey.Project.Own == nil { // another environment counts only while it fits
		watched = append(watched, declared.Read(survey.Host, survey.Dir).Watched...)
	}
	watched = slices.Concat(watched, scan.SitePackages(), launcher.Env.SitePackages())
	readinessSlot(survey.Host, survey.Dir).Store(readinessOf(survey, launcher, scan.Env, survey.Dir), opened, watched...)
}

// Answering describes the environment from which lcp would answer for a file, if it can
// answer as far as the files and the record of the last start show. It runs nothing.
func Answering(h host.Host, dir, file string) (ready Readiness, canAnswer bool) {
	start, recorded := probe.LoadLastStart(h, dir)
	if recorded && len(start.Launcher) == 0 {
		return ready, false
	}
	ready, found := readinessSlot(h, dir).Load()
	if !found || ready.Monorepo {
		opened := time.Now()
		survey := Open(h, dir)
		Remember(survey, opened)
		ready, found = readinessFor(survey, file)
	}
	return ready, found && (recorded || !ready.Downloads)
}

func readinessFor(survey *probe.Survey, file string) (ready Readiness, found bool) {
	launcher, found := likelyLauncher(survey)
	if !found {
		return ready, false
	}
	scan := survey.ScanFor(launcher)
	sub, inSubProject := survey.Project.SubProjectAt(file)
	switch {
	case !inSubProject || scan.Origin == probe.FromConfig:
		return readinessOf(survey, launcher, scan.Env, survey.Dir), true
	case sub.Chosen() == nil:
		return ready, false
	}
	return readinessOf(survey, launcher, *sub.Chosen(), sub.Dir), true
}

// likelyLauncher is the first that the files show no flaw in, unless they show that no start can succeed.
func likelyLauncher(survey *probe.Survey) (launcher probe.Launcher, found bool) {
	if _, fails := survey.KnownFailure(); fails {
		return launcher, false
	}
	return survey.Launchers[slices.IndexFunc(survey.Launchers, func(l probe.Launcher) bool { return l.Flaw == nil })], true
}

func readinessOf(survey *probe.Survey, launcher probe.Launcher, env locate.Env, root string) Readiness {
	return Readiness{
		Root:            root,
		SitePackages:    env.SitePackages(),
		StandardLibrary: env.StandardLibrary(survey.Host),
		Expose:          survey.Settings.Expose,
		Downloads:       launcher.Origin == probe.FromDownload,
		Monorepo:        len(survey.Project.SubProjects) > 0,
	}
}
