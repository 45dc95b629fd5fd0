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
	register(inDepth, checkEnvironments)
	register(inDepth, checkActivated)
	register(inDepth, checkSharedCache)
}

var (
	rivalEnvs   = TopicScan.define("env-rivals", Info, "The project has several environments with an equal claim. The choice among them is stable.")
	strayEnv    = TopicScan.define("env-stray", Warning, "`uv run` left an empty `.venv` in another manager's project, and that manager may adopt it.")
	skipped     = TopicScan.define("source-skipped", Warning, "A folder or a manager's file could not be read, so an environment may have been missed. It is a note if the choice does not hang on it.")
	staleActive = TopicScan.define("env-activated-elsewhere", Warning, "The activated environment is not this project's. The project's own is scanned.")
	noProject   = TopicScan.define("no-project-environment", Info, "No environment belongs to this folder, so a general one is scanned.")
	sharedCache = Define(Kind{
		Code: "shared-manifest-cache", Severity: Info, Topic: TopicScan, Detail: true,
		Meaning: "lcp's own cache mixes the versions of all projects. `serve` gives each environment a cache of its own.",
	})
)

func checkEnvironments(_ context.Context, e *exam) (found []Finding) {
	project := e.Project
	automatic := e.scan != nil && e.scan.Origin != probe.FromConfig
	if automatic && project.Own != nil && len(project.Rivals) > 0 {
		var names []string
		for _, rival := range project.Rivals {
			names = append(names, e.show(rival.Root))
		}
		message := fmt.Sprintf("%s is scanned. These have an equal claim: %s. Set scan_python to settle it.", e.show(project.Own.Root), strings.Join(names, ", "))
		found = append(found, e.remediedAsIs(rivalEnvs.Found(message, ""), set(config.KeyScanPython, project.Own.Python)))
	}
	if automatic && project.Own == nil && project.Fault == nil {
		message := "No environment belongs to " + e.show(e.Dir) + ", so lcp describes a general one."
		if !project.IsPython {
			message += " Nothing here looks like a Python project; name one with --project."
		}
		found = append(found, noProject.Found(message, ""))
	}
	for _, stray := range project.Strays {
		if e.scan != nil && locate.SameEnv(stray, e.scan.Env) { // the config chose it
			continue
		}
		message := e.show(stray.Root) + " holds no library: uv made it in passing, beside the project's real environment, and the project's manager may adopt it."
		found = append(found, strayEnv.Found(message, stray.Removal(e.Host).Line(e.Host.OS)))
	}
	for _, skip := range project.Skipped {
		if project.Fault != nil && project.Fault.Path == skip.Path {
			continue
		}
		f := skipped.Found(sentence(e.show(skip.Path)+" was skipped: "+skip.Reason), e.skipFix(skip))
		if project.Own != nil || e.Scan != nil || !project.IsPython {
			f.Severity = Info
		}
		found = append(found, f)
	}
	return found
}

func (e *exam) skipFix(skip locate.Skip) string {
	for _, variable := range activationVariables {
		if e.Host.DirFrom(variable, "") == skip.Path {
			return e.unsetVariables(variable)
		}
	}
	if info, err := os.Stat(skip.Path); err == nil && info.Mode().IsRegular() && !isForbidden(skip.Path) {
		return e.edit(skip.Path)
	}
	return e.either(e.shell("ls", "-ld", skip.Path), e.shell("Get-Item", "-Force", skip.Path))
}

var activationVariables = []string{"VIRTUAL_ENV", "CONDA_PREFIX"}

func checkActivated(_ context.Context, e *exam) (found []Finding) {
	if e.scan == nil || e.scan.Origin != probe.FromProject {
		return nil
	}
	// Only the innermost counts: a virtualenv is often activated on top of a conda environment.
	for _, env := range e.Project.Active[:min(1, len(e.Project.Active))] {
		if e.isProjects(env) {
			continue
		}
		variable, fix := e.deactivation(env)
		message := fmt.Sprintf("%s names %s, which is not this project's. lcp describes %s, so it will differ from what this shell runs.", variable, e.show(env.Root), e.show(e.scan.Root))
		found = append(found, staleActive.Found(message, fix))
	}
	return found
}

// deactivation returns the variable that activates env, and the line that undoes that.
func (e *exam) deactivation(env locate.Env) (variable, fix string) {
	switch {
	case e.Host.DirFrom("VIRTUAL_ENV", "") != "" && host.SameFile(e.Host.DirFrom("VIRTUAL_ENV", ""), env.Root):
		return "VIRTUAL_ENV", e.unsetVariables("VIRTUAL_ENV")
	case e.Host.Getenv("CONDA_EXE") == "" && e.Host.Getenv("MAMBA_EXE") != "":
		return "CONDA_PREFIX", "micromamba deactivate"
	}
	return "CONDA_PREFIX", "conda deactivate"
}

func checkSharedCache(_ context.Context, e *exam) []Finding {
	dir := filepath.Join(e.Host.Home(), ".lcp", "cache")
	if !host.Exists(dir) {
		return nil
	}
	return []Finding{sharedCache.Found(e.show(dir)+" mixes the versions of all projects. serve does not use it; a client that starts lcp itself does.", "")}
}
