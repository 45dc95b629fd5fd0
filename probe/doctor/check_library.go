package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

var (
	resolves       = TopicLibraries.define("library-resolves", Info, "The library named by `--library` resolves.")
	notExposed     = TopicLibraries.define("library-not-exposed", Error, "The library is not in `expose`.")
	notImportName  = TopicLibraries.define("library-distribution-name", Error, "The name is a distribution's, such as `PyYAML`. lcp takes import names, such as `yaml`.")
	elsewhere      = TopicLibraries.define("library-in-other-environment", Error, "The library is installed, but not in the scan environment.")
	notInstalled   = TopicLibraries.define("library-not-installed", Error, "The library is not installed in any environment that was found.")
	importFails    = TopicLibraries.define("library-import-fails", Error, "The library's own import fails. Doctor shows the error, which lcp discards.")
	libraryFails   = TopicLibraries.define("library-scan-fails", Error, "The library imports, but lcp cannot scan it.")
	projectLibrary = TopicLibraries.define("library-is-project", Info, "The library is the project's own code or an editable install, which doctor does not run.")
)

// checkLibrary explains the library that was asked about. Without a server,
// whatever stopped the start is the explanation, beyond what the files show.
func (e *exam) checkLibrary(ctx context.Context) []Finding {
	name := e.options.Library
	if name == "" || e.outcome.ConfigProblem != nil {
		return nil
	}
	if e.python != nil {
		if names := e.installed().importNames(name); len(names) > 0 {
			message := fmt.Sprintf("lcp takes import names, and %s is imported as %s. Ask for that.", name, strings.Join(names, " or "))
			return []Finding{notImportName.Found(message, e.self("doctor", "--library", names[0]))}
		}
	}
	if !e.exposes(name) {
		f := notExposed.Found(fmt.Sprintf(`%s is not in "expose", so the server refuses it. Names must match exactly.`, name), "", "expose: "+clip(strings.Join(e.Settings.Expose, ", ")))
		return []Finding{e.remedied(f.on(config.KeyExpose), set(config.KeyExpose, append(slices.Clone(e.Settings.Expose), name)...))}
	}
	switch {
	case e.server == nil:
		return nil
	case e.python != nil && e.installed().isProjects(name):
		message := fmt.Sprintf("%s was not tried: importing it could run the project's own code or an editable install, and doctor runs neither.", name)
		return []Finding{projectLibrary.Found(message, e.shell(e.scan.Python, "-c", "import sys; __import__(sys.argv[1])", name))}
	}
	reply := e.server.resolve(ctx, name, e.libraryTimeout())
	return append(e.importNoise(name), e.libraryCause(ctx, name, reply))
}

// libraryTimeout leaves room for lcp's own limit on a scan to strike first.
func (e *exam) libraryTimeout() time.Duration {
	return cmp.Or(e.options.Timeout, proofTimeout+time.Duration(cmp.Or(e.Settings.ScanTimeout, defaultScanTimeout)*float64(time.Second)))
}

func (e *exam) libraryCause(ctx context.Context, name string, reply resolution) Finding {
	switch {
	case reply.loaded() && reply.version == unknownVersion:
		return resolves.Found(fmt.Sprintf("%s resolves, with %d symbols.", name, reply.symbols), "")
	case reply.loaded():
		return resolves.Found(fmt.Sprintf("%s resolves: version %s, with %d symbols.", name, reply.version, reply.symbols), "")
	case reply.timedOut():
		return e.longerTimeout(name)
	case reply.death != nil && reply.death.Kind != probe.Silent:
		return e.crash(name, reply.death).as(Error)
	}
	f := libraryFails.Found(fmt.Sprintf("lcp cannot scan %s.", name), e.upgradeFix(), trial{name: name, resolution: reply}.String())
	if e.python == nil || reply.death != nil {
		return f
	}
	switch run := e.tryImport(ctx, name, e.timeout()); {
	case run.absent():
		return e.fromRegistry(ctx, name, e.absentLibrary(name), registrySupplies)
	case !run.finished():
		f = e.brokenImport(name, run)
	}
	return e.fromRegistry(ctx, name, f, registryHides)
}

func (e *exam) absentLibrary(name string) Finding {
	here := e.show(e.scan.Python)
	if top := topLevel(name); top != name && e.installed().has(top) {
		return notInstalled.Found(fmt.Sprintf("%s is installed for %s, but has no module %s.", top, here, name), e.self("doctor", "--library", top))
	}
	for _, env := range e.otherEnvironments() {
		packages := locate.Packages(env.SitePackages())
		i := slices.IndexFunc(packages, provides(name))
		if i < 0 {
			continue
		}
		f := elsewhere.Found(fmt.Sprintf("%s %s is installed in %s (%s), but lcp scans %s, which lacks it.", packages[i].Name, packages[i].Version, e.show(env.Root), env.Source, here),
			e.shell(e.pinnedInstall(e.scan.Env, false, packages[i].Name)...))
		if e.isProjects(env) {
			f.Topic = TopicScan
			return e.remediedAsIs(f.on(e.scan.Key), set(config.KeyScanPython, env.Python))
		}
		return f
	}
	message := fmt.Sprintf("%s is not installed for %s. Check its distribution's name before installing: it may differ from the import name.", name, here)
	return notInstalled.Found(message, e.shell(e.pinnedInstall(e.scan.Env, false, strings.TrimLeft(topLevel(name), "-"))...))
}

func (e *exam) otherEnvironments() (envs []locate.Env) {
	for _, interpreter := range e.Interpreters {
		envs = append(envs, interpreter.Env)
	}
	for _, l := range e.Launchers {
		env := l.Env
		env.Source = "lcp's own environment"
		envs = append(envs, env)
	}
	return keep(envs, func(env locate.Env) bool { return env.Python != "" && !locate.SameEnv(env, e.scan.Env) })
}

func (e *exam) brokenImport(name string, run imported) Finding {
	failure := probe.Explain(run.Result)
	var fix []string
	switch pkg, found := e.installed().provider(name); {
	case !found:
		fix = e.pinnedInstall(e.scan.Env, false, topLevel(name))
	case strings.HasPrefix(failure.Summary, "ModuleNotFoundError") && !strings.Contains(failure.Summary, "'"+topLevel(name)+"."):
		fix = e.pinnedInstall(e.scan.Env, false, exactRequirement(pkg)) // this brings what it requires
	default:
		fix = e.reinstallExactly(e.scan.Env, pkg)
	}
	return importFails.Found(sentence(name+" is installed, but importing it fails: "+failure.Summary), e.shell(fix...), lastLines(run.Stderr)...)
}
