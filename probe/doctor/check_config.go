package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/shell"
)

func init() {
	register(phaseConfig, checkProblems)
	for _, kind := range problemKinds {
		Define(kind)
	}
}

// problemKinds have the codes of config.Problem.
var problemKinds = []Kind{
	{
		Code: Code(config.CodeUnreadable), Severity: Error, Topic: TopicConfig,
		Meaning: "The config cannot be read, or is not a regular file.",
	},
	{
		Code: Code(config.CodeTooLarge), Severity: Error, Topic: TopicConfig,
		Meaning: "The config is too large or too deeply nested, or a list is too long for the server's command line.",
	},
	{
		Code: Code(config.CodeSyntax), Severity: Error, Topic: TopicConfig,
		Meaning: "The config is not JSON. Going on would drop its allow-list, so nothing starts.",
	},
	{
		Code: Code(config.CodeNotObject), Severity: Error, Topic: TopicConfig,
		Meaning: "The config holds a list or a single value in place of an object.",
	},
	{
		Code: Code(config.CodeEncoding), Severity: Warning, Topic: TopicConfig,
		Meaning: "The config has a byte order mark or is UTF-16, which lcp's own plugin cannot read.",
	},
	{
		Code: Code(config.CodeTrailingComma), Severity: Warning, Topic: TopicConfig,
		Meaning: "The config has a trailing comma, which lcp's own plugin cannot read.",
	},
	{
		Code: Code(config.CodeComments), Severity: Info, Topic: TopicConfig,
		Meaning: "The config has comments, which lcp's own plugin cannot read.",
	},
	{
		Code: Code(config.CodeLegacyName), Severity: Warning, Topic: TopicConfig,
		Meaning: "The config has the deprecated name `.lcp.json`.",
	},
	{
		Code: Code(config.CodeMisspeltKey), Severity: Warning, Topic: TopicConfig,
		Meaning: "A key is misspelt. It is an error if the key is `expose`.",
	},
	{
		Code: Code(config.CodeDuplicateKey), Severity: Warning, Topic: TopicConfig,
		Meaning: "A key is given twice.",
	},
	{
		Code: Code(config.CodeUnknownKey), Severity: Warning, Topic: TopicConfig,
		Meaning: "A key is not a setting, and has no effect.",
	},
	{
		Code: Code(config.CodeUnused), Severity: Warning, Topic: TopicConfig,
		Meaning: "lcp never sees a value, such as a second registry.",
	},
	{
		Code: Code(config.CodeLooseValue), Severity: Warning, Topic: TopicConfig,
		Meaning: "A value has a clear meaning in the wrong form, such as a string for a list.",
	},
	{
		Code: Code(config.CodeBadValue), Severity: Warning, Topic: TopicConfig,
		Meaning: "A value has the wrong type or is out of range. It is an error where ignoring it could scan the wrong environment.",
	},
	{
		Code: Code(config.CodePathEscape), Severity: Error, Topic: TopicConfig,
		Meaning: "A Windows path has single backslashes, which JSON reads as control characters.",
	},
	{
		Code: Code(config.CodeEnvironmentFolder), Severity: Warning, Topic: TopicConfig,
		Meaning: "A setting names an environment's folder in place of the program in it.",
	},
	{
		Code: Code(config.CodeCommandIsPython), Severity: Warning, Topic: TopicConfig,
		Meaning: "`command` names a Python, which belongs in `python`.",
	},
	{
		Code: Code(config.CodeCommandArguments), Severity: Warning, Topic: TopicConfig,
		Meaning: "A setting holds a command line, where only one program can go.",
	},
	{
		Code: Code(config.CodeExposeInDoubt), Severity: Error, Topic: TopicConfig,
		Meaning: "The config seems to have an allow-list, but not one that can be told for sure.",
	},
	{
		Code: Code(config.CodeExposeWildcard), Severity: Error, Topic: TopicLibraries,
		Meaning: "`expose` has a wildcard, which matches nothing.",
	},
	{
		Code: Code(config.CodePreloadNotExposed), Severity: Warning, Topic: TopicLibraries,
		Meaning: "A preload is not in `expose`, so it is never loaded.",
	},
}

var problemSeverities = map[config.Severity]Severity{
	config.SeverityFatal: Error, config.SeverityWarning: Warning, config.SeverityInfo: Info,
}

func checkProblems(_ context.Context, e *Evidence) (found []Finding) {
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
		f := catalogue[Code(p.Code)].Found(sentence(place+": "+p.Message), nil).on(p.Key).as(problemSeverities[p.Severity])
		if p.Code == config.CodeSyntax {
			f.Evidence = faultyLine(file.Raw, p.Line, p.Column)
		}
		found = append(found, withProblemFix(e, f, p))
	}
	return found
}

func withProblemFix(e *Evidence, f Finding, p config.Problem) Finding {
	path := e.Config.Active.Path
	if remedy, found := problemRemedy(e, p); found {
		return withRemedy(e, f, remedy)
	}
	switch {
	case p.Code == config.CodeUnreadable && isForbidden(path):
		argv := bySystem(e.Host.OS, []string{"chmod", "u+r", path}, []string{"icacls", path, "/reset"})
		f.Fix = RunCommand("Make the config readable", argv...)
	case p.Code == config.CodeUnreadable && !isRegularFile(path): // moving a real file would drop its allow-list
		f.Fix = RunScript{Label: "Move it out of the way", Script: shell.Move(e.Host.OS, path, path+".bak"), Manual: true}
	case e.scope() == config.ScopeOptions:
		return withRemedy(e, f, Remedy{})
	default:
		f.Fix = EditFile{Path: path}
	}
	return f
}

// problemRemedy finds none where a change could widen the allow-list or lose what was meant.
func problemRemedy(e *Evidence, p config.Problem) (remedy Remedy, found bool) {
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
		return set(p.Key, keep(settings.Preload, e.Settings.Exposes)...), true
	}
	return Remedy{}, false
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
