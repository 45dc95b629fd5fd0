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
	"lcp-configure/probe/install"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proof"
)

var (
	resolves = Define(Kind{
		Code: "library-resolves", Severity: Info, Topic: TopicLibraries,
		Meaning: "The library named by `--library` resolves.",
	})
	notExposed = Define(Kind{
		Code: "library-not-exposed", Severity: Error, Topic: TopicLibraries,
		Meaning: "The library is not in `expose`.",
	})
	notImportName = Define(Kind{
		Code: "library-distribution-name", Severity: Error, Topic: TopicLibraries,
		Meaning: "The name is a distribution's, such as `PyYAML`. lcp takes import names, such as `yaml`.",
	})
	elsewhere = Define(Kind{
		Code: "library-in-other-environment", Severity: Error, Topic: TopicLibraries,
		Meaning: "The library is installed, but not in the scan environment.",
	})
	notInstalled = Define(Kind{
		Code: "library-not-installed", Severity: Error, Topic: TopicLibraries,
		Meaning: "The library is not installed in any environment that was found.",
	})
	importFails = Define(Kind{
		Code: "library-import-fails", Severity: Error, Topic: TopicLibraries,
		Meaning: "The library's own import fails. Doctor shows the error, which lcp discards.",
	})
	libraryFails = Define(Kind{
		Code: "library-scan-fails", Severity: Error, Topic: TopicLibraries,
		Meaning: "The library imports, but lcp cannot scan it.",
	})
	projectLibrary = Define(Kind{
		Code: "library-is-project", Severity: Info, Topic: TopicLibraries,
		Meaning: "The library is the project's own code or an editable install, which doctor does not run.",
	})
)

// checkLibrary explains the library that was asked about. Without a server,
// whatever stopped the start is the explanation, beyond what the files show.
func checkLibrary(ctx context.Context, e *Evidence) []Finding {
	name := e.options.Library
	if name == "" || e.outcome.ConfigProblem != nil {
		return nil
	}
	if e.python != nil {
		if names := e.installed().ImportNames(name); len(names) > 0 {
			message := fmt.Sprintf("lcp takes import names, and %s is imported as %s. Ask for that.", name, strings.Join(names, " or "))
			return []Finding{notImportName.Found(message, RerunWith("doctor", "--library", names[0]))}
		}
	}
	if !e.exposes(name) {
		f := notExposed.Found(fmt.Sprintf(`%s is not in "expose", so the server refuses it. Names must match exactly.`, name), nil,
			"expose: "+clip(strings.Join(e.Settings.Expose, ", ")))
		return []Finding{withRemedy(e, f.on(config.KeyExpose), set(config.KeyExpose, append(slices.Clone(e.Settings.Expose), name)...))}
	}
	switch {
	case e.server == nil:
		return nil
	case e.python != nil && e.installed().RunsProjectCode(name):
		message := fmt.Sprintf("%s was not tried: importing it could run the project's own code or an editable install, "+
			"and doctor runs neither.", name)
		fix := ManualCommand("Import it yourself", e.scan.Python, "-c", "import sys; __import__(sys.argv[1])", name)
		return []Finding{projectLibrary.Found(message, fix)}
	}
	reply := e.server.Resolve(ctx, name, libraryTimeout(e))
	return append(checkImportNoise(e, name), libraryCause(ctx, e, name, reply))
}

// libraryTimeout leaves room for lcp's own limit on a scan to strike first.
func libraryTimeout(e *Evidence) time.Duration {
	return cmp.Or(e.options.Timeout, proof.Timeout+time.Duration(cmp.Or(e.Settings.ScanTimeout, defaultScanTimeout)*float64(time.Second)))
}

func libraryCause(ctx context.Context, e *Evidence, name string, reply proof.Resolution) Finding {
	switch {
	case reply.Loaded() && reply.Version == proof.UnknownVersion:
		return resolves.Found(fmt.Sprintf("%s resolves, with %d symbols.", name, reply.Symbols), nil)
	case reply.Loaded():
		return resolves.Found(fmt.Sprintf("%s resolves: version %s, with %d symbols.", name, reply.Version, reply.Symbols), nil)
	case reply.TimedOut():
		return longerTimeout(e, name)
	case reply.Failure != nil && reply.Failure.Kind != probe.Silent:
		return crashFinding(e, name, reply.Failure).as(Error)
	}
	f := libraryFails.Found(fmt.Sprintf("lcp cannot scan %s.", name), upgradeFix(e), proof.Scan{Name: name, Resolution: reply}.String())
	if e.python == nil || reply.Failure != nil {
		return f
	}
	switch run := tryImport(ctx, e, name, e.timeout()); {
	case run.absent():
		return fromRegistry(ctx, e, name, absentLibrary(e, name), registrySupplies)
	case !run.finished():
		f = brokenImport(e, name, run)
	}
	return fromRegistry(ctx, e, name, f, registryHides)
}

func absentLibrary(e *Evidence, name string) Finding {
	here := e.show(e.scan.Python)
	if top := proof.TopLevel(name); top != name && e.installed().Has(top) {
		return notInstalled.Found(fmt.Sprintf("%s is installed for %s, but has no module %s.", top, here, name),
			RerunWith("doctor", "--library", top))
	}
	for _, env := range otherEnvironments(e) {
		packages := locate.Packages(env.SitePackages())
		i := slices.IndexFunc(packages, proof.Provides(name))
		if i < 0 {
			continue
		}
		f := elsewhere.Found(fmt.Sprintf("%s %s is installed in %s (%s), but lcp scans %s, which lacks it.", packages[i].Name,
			packages[i].Version, e.show(env.Root), env.Source, here),
			RunScript{Label: "Install " + packages[i].Name, Script: installScript(e, packages[i].Name)})
		if e.Project.Owns(env) {
			f.Topic = TopicScan
			return f.on(e.scan.Key).with(set(config.KeyScanPython, env.Python))
		}
		return f
	}
	message := fmt.Sprintf("%s is not installed for %s. Check its distribution's name before installing: "+
		"it may differ from the import name.", name, here)
	script := installScript(e, strings.TrimLeft(proof.TopLevel(name), "-"))
	return notInstalled.Found(message, RunScript{Label: "Install " + name, Script: script, Manual: true}) // the name is a guess
}

func otherEnvironments(e *Evidence) (envs []locate.Env) {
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

func brokenImport(e *Evidence, name string, run imported) Finding {
	failure := probe.Explain(run.Result)
	fix := RunScript{Label: "Reinstall " + name}
	switch pkg, found := e.installed().Provider(name); {
	case !found:
		fix.Script, fix.Manual = e.installer().Requirement(e.scan.Env, false, proof.TopLevel(name)), true // the name is a guess
	case strings.HasPrefix(failure.Summary, "ModuleNotFoundError") && !strings.Contains(failure.Summary, "'"+proof.TopLevel(name)+"."):
		fix.Script = e.installer().Requirement(e.scan.Env, false, install.ExactRequirement(pkg)) // this brings what it requires
	default:
		fix.Script = e.installer().ReinstallExactly(e.scan.Env, pkg)
	}
	return importFails.Found(sentence(name+" is installed, but importing it fails: "+failure.Summary), fix, lastLines(run.Stderr)...)
}
