package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

func init() {
	register(phaseFull, checkEnvironments)
	register(phaseFull, checkActivated)
	register(phaseFull, checkSharedCache)
}

var (
	rivalEnvs = Define(Kind{
		Code: "env-rivals", Severity: Info, Topic: TopicScan,
		Meaning: "The project has several environments with an equal claim. The choice among them is stable.",
	})
	strayEnv = Define(Kind{
		Code: "env-stray", Severity: Warning, Topic: TopicScan,
		Meaning: "`uv run` left an empty `.venv` in another manager's project, and that manager may adopt it.",
	})
	skipped = Define(Kind{
		Code: "source-skipped", Severity: Warning, Topic: TopicScan,
		Meaning: "A folder or a manager's file could not be read, so an environment may have been missed. " +
			"It is a note if the choice does not hang on it.",
	})
	staleActive = Define(Kind{
		Code: "env-activated-elsewhere", Severity: Warning, Topic: TopicScan,
		Meaning: "The activated environment is not this project's. The project's own is scanned.",
	})
	sharedCache = Define(Kind{
		Code: "shared-manifest-cache", Severity: Info, Topic: TopicScan, Detail: true,
		Meaning: "lcp's own cache mixes the versions of all projects. `serve` gives each environment a cache of its own.",
	})
)

func checkEnvironments(_ context.Context, e *Evidence) (found []Finding) {
	project := e.Project
	automatic := e.scan != nil && e.scan.Origin != probe.FromConfig
	if automatic && project.Own != nil && len(project.Rivals) > 0 {
		var names []string
		for _, rival := range project.Rivals {
			names = append(names, e.show(rival.Root))
		}
		message := fmt.Sprintf("%s is scanned. These have an equal claim: %s. Set scan_python to settle it.", e.show(project.Own.Root),
			strings.Join(names, ", "))
		found = append(found, rivalEnvs.Found(message, set(config.KeyScanPython, project.Own.Python)))
	}
	for _, stray := range project.Strays {
		if e.scan != nil && locate.SameEnv(stray, e.scan.Env) { // the config chose it
			continue
		}
		message := e.show(stray.Root) + " holds no library: uv made it in passing, beside the project's real environment, " +
			"and the project's manager may adopt it."
		fix := RunScript{Label: "Delete the empty environment", Script: stray.Removal(e.Host), DeletesEnvironment: true, FullPaths: true}
		found = append(found, strayEnv.Found(message, fix))
	}
	for _, skip := range project.Skipped {
		if project.Fault != nil && project.Fault.Path == skip.Path {
			continue
		}
		f := skipped.Found(sentence(e.show(skip.Path)+" was skipped: "+skip.Reason), skipFix(e, skip))
		if project.Own != nil || e.Scan != nil || !project.IsPython {
			f.Severity = Info
		}
		found = append(found, f)
	}
	return found
}

func skipFix(e *Evidence, skip locate.Skip) Fix {
	for _, variable := range activationVariables {
		if e.Host.DirFrom(variable, "") == skip.Path {
			return UnsetVariable{Name: variable}
		}
	}
	if info, err := os.Stat(skip.Path); err == nil && info.Mode().IsRegular() && !isForbidden(skip.Path) {
		return EditFile{Path: skip.Path}
	}
	argv := bySystem(e.Host.OS, []string{"ls", "-ld", skip.Path}, []string{"icacls", skip.Path})
	return ManualCommand("Check its permissions", argv...)
}

var activationVariables = []string{"VIRTUAL_ENV", "CONDA_PREFIX"}

func checkActivated(_ context.Context, e *Evidence) (found []Finding) {
	if e.scan == nil || e.scan.Origin != probe.FromProject {
		return nil
	}
	// Only the innermost counts: a virtualenv is often activated on top of a conda environment.
	for _, env := range e.Project.Active[:min(1, len(e.Project.Active))] {
		if e.Project.Owns(env) {
			continue
		}
		variable, fix := deactivation(e, env)
		message := fmt.Sprintf("%s names %s, which is not this project's. lcp describes %s, "+
			"so it will differ from what this shell runs.", variable, e.show(env.Root), e.show(e.scan.Root))
		found = append(found, staleActive.Found(message, fix))
	}
	return found
}

// deactivation returns the variable that activates env, and the fix that undoes that.
func deactivation(e *Evidence, env locate.Env) (variable string, fix Fix) {
	switch {
	case e.Host.DirFrom("VIRTUAL_ENV", "") != "" && host.SameFile(e.Host.DirFrom("VIRTUAL_ENV", ""), env.Root):
		return "VIRTUAL_ENV", UnsetVariable{Name: "VIRTUAL_ENV"}
	case e.Host.Getenv("CONDA_EXE") == "" && e.Host.Getenv("MAMBA_EXE") != "":
		return "CONDA_PREFIX", ManualCommand("Deactivate the environment", "micromamba", "deactivate")
	}
	return "CONDA_PREFIX", ManualCommand("Deactivate the environment", "conda", "deactivate")
}

func checkSharedCache(_ context.Context, e *Evidence) []Finding {
	dir := filepath.Join(e.Host.Home(), ".lcp", "cache")
	if !host.Exists(dir) {
		return nil
	}
	return []Finding{sharedCache.Found(e.show(dir)+" mixes the versions of all projects. "+
		"serve does not use it; a client that starts lcp itself does.", nil)}
}
