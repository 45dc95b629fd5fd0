package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"

	"lcp-configure/config"
)

func init() { register(ofFile, checkProblems) }

var problemKinds = defineProblems([]Kind{
	problem(config.CodeUnreadable, Error, "The config cannot be read, or is not a regular file."),
	problem(config.CodeTooLarge, Error, "The config is too large or too deeply nested, or a list is too long for the server's command line."),
	problem(config.CodeSyntax, Error, "The config is not JSON. Going on would drop its allow-list, so nothing starts."),
	problem(config.CodeNotObject, Error, "The config holds a list or a single value in place of an object."),
	problem(config.CodeEncoding, Warning, "The config has a byte order mark or is UTF-16, which lcp's own plugin cannot read."),
	problem(config.CodeTrailingComma, Warning, "The config has a trailing comma, which lcp's own plugin cannot read."),
	problem(config.CodeComments, Info, "The config has comments, which lcp's own plugin cannot read."),
	problem(config.CodeLegacyName, Warning, "The config has the deprecated name `.lcp.json`."),
	problem(config.CodeMisspeltKey, Warning, "A key is misspelt. It is an error if the key is `expose`."),
	problem(config.CodeDuplicateKey, Warning, "A key is given twice."),
	problem(config.CodeUnknownKey, Warning, "A key is not a setting, and has no effect."),
	problem(config.CodeUnused, Warning, "lcp never sees a value, such as a second registry."),
	problem(config.CodeLooseValue, Warning, "A value has a clear meaning in the wrong form, such as a string for a list."),
	problem(config.CodeBadValue, Warning, "A value has the wrong type or is out of range. It is an error where ignoring it could scan the wrong environment."),
	problem(config.CodePathEscape, Error, "A Windows path has single backslashes, which JSON reads as control characters."),
	problem(config.CodeEnvironmentFolder, Warning, "A setting names an environment's folder in place of the program in it."),
	problem(config.CodeCommandIsPython, Warning, "`command` names a Python, which belongs in `python`."),
	problem(config.CodeCommandArguments, Warning, "A setting holds a command line, where only one program can go."),
	problem(config.CodeExposeInDoubt, Error, "The config seems to have an allow-list, but not one that can be told for sure."),
	problem(config.CodeExposeWildcard, Error, "`expose` has a wildcard, which matches nothing."),
	problem(config.CodePreloadNotExposed, Warning, "A preload is not in `expose`, so it is never loaded."),
})

func problem(code config.ProblemCode, severity Severity, meaning string) Kind {
	kind := Kind{Code: Code(code), Severity: severity, Topic: TopicConfig, Meaning: meaning}
	if code == config.CodeExposeWildcard || code == config.CodePreloadNotExposed {
		kind.Topic = TopicLibraries
	}
	return kind
}

func defineProblems(kinds []Kind) map[config.ProblemCode]Kind {
	byCode := map[config.ProblemCode]Kind{}
	for _, kind := range kinds {
		byCode[config.ProblemCode(kind.Code)] = Define(kind)
	}
	byCode[config.CodeRegistryUnusable] = registryUnusable
	return byCode
}

var problemSeverities = map[config.Severity]Severity{
	config.SeverityFatal: Error, config.SeverityWarning: Warning, config.SeverityInfo: Info,
}

func checkProblems(_ context.Context, e *exam) (found []Finding) {
	file := e.Config.Active
	if file == nil {
		return nil
	}
	for _, p := range file.Problems {
		place := e.show(file.Path)
		if file.Scope == config.ScopeOptions {
			place = "The plugin's options"
		} else if p.Line > 0 {
			place += fmt.Sprintf(", line %d, column %d", p.Line, p.Column)
		}
		f := problemKinds[p.Code].Found(sentence(place+": "+p.Message), "").on(p.Key).as(problemSeverities[p.Severity])
		if p.Code == config.CodeSyntax {
			f.Evidence = faultyLine(file.Raw, p.Line, p.Column)
		}
		found = append(found, e.withProblemFix(f, p))
	}
	return found
}

func (e *exam) withProblemFix(f Finding, p config.Problem) Finding {
	path := e.Config.Active.Path
	if remedy, found := e.problemRemedy(p); found {
		return e.remedied(f, remedy)
	}
	switch {
	case p.Code == config.CodeUnreadable && isForbidden(path):
		f.Fix = e.either(e.shell("chmod", "u+r", path), e.shell("icacls", path, "/reset"))
	case p.Code == config.CodeUnreadable && !isRegularFile(path): // moving a real file would drop its allow-list
		f.Fix = e.move(path, path+".bak")
	case e.scope() == config.ScopeOptions:
		return e.remedied(f, Remedy{})
	default:
		f.Fix = e.edit(path)
	}
	return f
}

// problemRemedy finds none where a change could widen the allow-list or lose what was meant.
func (e *exam) problemRemedy(p config.Problem) (remedy Remedy, found bool) {
	if p.Repairable {
		return Remedy{}, true
	}
	switch settings := e.Settings; p.Code {
	case config.CodeLegacyName:
		return Remedy{}, true
	case config.CodeSyntax, config.CodeNotObject:
		draft := config.NewDraft(e.Host, e.Dir, e.Config, e.scope())
		return Remedy{Rebuild: true}, draft.Rebuild() == nil && draft.File().Fatal() == nil
	case config.CodeUnknownKey, config.CodeUnused:
		if p.Key == config.KeyRegistries {
			return set(p.Key, settings.Registries[0]), true
		}
		// --unset also takes a flag's name, as "registry" is, for that flag's setting.
		return set(config.Key(p.Name)), len(settings.Values(config.KeyOfFlag(p.Name))) == 0
	case config.CodeDuplicateKey:
		values := e.Config.Active.FlagValues(p.Key)
		return set(p.Key, values...), len(values) > 0
	case config.CodeBadValue, config.CodeCommandIsPython:
		return set(p.Key), p.Key != config.KeyExpose
	case config.CodeCommandArguments:
		return set(p.Key), p.Severity != config.SeverityFatal
	case config.CodeExposeWildcard:
		// Removing the key allows every library, which only "*" asks for.
		names := keep(settings.Expose, func(name string) bool { return !config.IsPattern(name) })
		return set(p.Key, names...), len(names) > 0 || slices.Contains(settings.Expose, "*")
	case config.CodeRegistryUnusable:
		return set(p.Key, p.Replacement...), true
	case config.CodePreloadNotExposed:
		return set(p.Key, keep(settings.Preload, e.exposes)...), true
	}
	return Remedy{}, false
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
