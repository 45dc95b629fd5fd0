package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/install"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proof"
	"lcp-configure/probe/resolver"
)

var (
	resolves = Define(Kind{
		Code: "library-resolves", Severity: Info, Topic: TopicLibraries,
		Meaning:  "The library named by `--library` resolves.",
		Silences: []Code{notProven.Code},
	})
	notExposed = Define(Kind{
		Code: "library-not-exposed", Severity: Error, Topic: TopicLibraries,
		Meaning: "The library is not in `expose`.",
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
)

// checkLibrary explains the library that was asked about. Without a server,
// whatever stopped the start is the explanation, beyond what the files show.
func checkLibrary(ctx context.Context, e *Evidence) []Finding {
	name := e.options.Library
	if name == "" || e.outcome.ConfigProblem != nil {
		return nil
	}
	if holders := resolver.Holders(e.Survey, name); e.server != nil && len(holders) > 0 {
		return checkLibraryIn(ctx, e, holders)
	}
	if e.python != nil {
		name = e.find(name).Name
	}
	if !e.Settings.Exposes(name) {
		f := notExposed.Found(fmt.Sprintf(`%s is not in "expose", so the server refuses it. Names must match exactly.`, name), nil,
			"expose: "+clip(strings.Join(e.Settings.Expose, ", ")))
		return []Finding{withRemedy(e, f.on(config.KeyExpose), set(config.KeyExpose, append(slices.Clone(e.Settings.Expose), name)...))}
	}
	if e.server == nil {
		return nil
	}
	// There is room for lcp's own limit on a scan to strike first.
	scan := proof.Resolve(ctx, e.server, name, cmp.Or(e.options.Timeout, proof.Timeout+resolver.ScanTimeout(*e.outcome.Plan)))
	return append(checkImportNoise(e, name), libraryCause(ctx, e, scan))
}

// checkLibraryIn asks the sub-projects that would answer the agent.
func checkLibraryIn(ctx context.Context, e *Evidence, dirs []string) (found []Finding) {
	for _, dir := range dirs {
		sub := e.Sub(dir)
		sub.Project.SubProjects = nil // the root may be one of them
		for _, f := range Run(ctx, sub, Options{Library: e.options.Library, Timeout: e.options.Timeout, Offline: e.options.Offline}).Findings {
			if f.isError() || f.Code == resolves.Code {
				f.Message = "Sub-project " + e.show(dir) + ": " + f.Message
				found = append(found, f)
			}
		}
	}
	return found
}

func libraryCause(ctx context.Context, e *Evidence, scan proof.Scan) Finding {
	name, subject := scan.Name, scan.Name
	if asked := e.options.Library; asked != name {
		subject = fmt.Sprintf("%s, imported as %s,", asked, name)
	}
	switch {
	case scan.Loaded() && scan.Source() == resolver.FromRegistry:
		return registryStoodIn(ctx, e, scan)
	case scan.Loaded() && scan.Version() == library.UnknownVersion:
		return resolves.Found(fmt.Sprintf("%s resolves, with %d symbols.", subject, scan.Symbols()), nil)
	case scan.Loaded():
		return resolves.Found(fmt.Sprintf("%s resolves: version %s, with %d symbols.", subject, scan.Version(), scan.Symbols()), nil)
	case scan.Crash != nil && scan.Crash.Run != nil && scan.Crash.Kind != probe.Silent:
		return crashFinding(e, name, scan.Crash).as(Error)
	case scan.Failed(resolver.TimedOut):
		return longerTimeout(e, name)
	case scan.Failed(resolver.WrongEnvironment):
		return wrongEnvironment(e, scan)
	case scan.Failed(resolver.NotInstalled):
		return absentLibrary(e, name)
	case scan.Failed(resolver.ImportFailed):
		return brokenImport(e, scan.Library, *scan.Failure.Import)
	}
	return libraryFails.Found(fmt.Sprintf("lcp cannot scan %s.", name), upgradeFix(e), scan.String())
}

func absentLibrary(e *Evidence, name string) Finding {
	here := e.show(e.scan.Python)
	if top := library.TopLevel(name); top != name && e.find(top).Kind != library.Absent {
		return notInstalled.Found(fmt.Sprintf("%s is installed for %s, but has no module %s.", top, here, name),
			RerunWith("doctor", "--library", top))
	}
	for _, env := range otherEnvironments(e) {
		d := library.Read(library.Python{SearchPath: env.SitePackages()}).Find(name, e.Settings.Exposes).Distribution
		if d == nil {
			continue
		}
		message := fmt.Sprintf("%s %s is installed in %s (%s), but lcp scans %s, which lacks it.", d.Name, d.Version, e.show(env.Root), env.Source, here)
		f := elsewhere.Found(message, RunScript{Label: "Install " + d.Name, Script: installScript(e, d.Name)})
		if e.Project.Owns(env) {
			f.Topic = TopicScan
			return f.on(e.scan.Key).with(set(config.KeyScanPython, env.Python))
		}
		return f
	}
	message := fmt.Sprintf("%s is not installed for %s. Check its distribution's name before installing: "+
		"it may differ from the import name.", name, here)
	script := installScript(e, strings.TrimLeft(library.TopLevel(name), "-"))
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

var missingModule = safetext.Pattern(`^ModuleNotFoundError: No module named '([\w.]+)'`)

// brokenImport reinstalls only where the error shows missing or unusable files. Any other error is the library's own word.
func brokenImport(e *Evidence, l library.Library, run resolver.Import) Finding {
	cause, d := run.Cause(), l.Distribution
	fix := ManualCommand("Import it yourself, to see the whole error", e.scan.Python, "-c", "import sys; __import__(sys.argv[1])", l.Name)
	switch missing := missingModule().FindStringSubmatch(cause); {
	case d == nil || d.Source != "":
	case missing != nil && library.TopLevel(missing[1]) != library.TopLevel(l.Name):
		fix = RunScript{Label: "Install what " + d.Name + " requires", Script: e.installer().Requirement(e.scan.Env, false, install.ExactRequirement(d))}
	case missing != nil || nativeError().MatchString(cause) || strings.HasPrefix(cause, "SyntaxError"):
		fix = RunScript{Label: "Reinstall " + d.Name, Script: e.installer().ReinstallExactly(e.scan.Env, d)}
	}
	return importFails.Found(sentence(l.Name+" is installed, but importing it fails: "+cause), fix, lastLines(run.Stderr)...)
}
