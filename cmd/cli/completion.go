package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/config"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
)

// addCompletions teaches the shells the values of flags. Completing reads files
// and runs nothing, so a Tab in a stranger's repository is safe.
func (app *App) addCompletions(root *cobra.Command) {
	complete := func(cmd *cobra.Command, flag string, files cobra.ShellCompDirective, values func(*probe.Survey) []string) {
		_ = cmd.RegisterFlagCompletionFunc(flag, app.completeWith(files, values))
	}
	const noFiles, orFiles = cobra.ShellCompDirectiveNoFileComp, cobra.ShellCompDirectiveDefault
	for _, key := range config.Keys {
		switch spec := key.Spec(); spec.Kind {
		case config.KindImportNames:
			complete(root, spec.Flag, noFiles, importNames)
		case config.KindInterpreter:
			complete(root, spec.Flag, orFiles, interpreterPaths)
		case config.KindSeconds, config.KindURLs:
			_ = root.RegisterFlagCompletionFunc(spec.Flag, cobra.NoFileCompletions)
		case config.KindProgram: // the shell completes file names
		}
	}
	complete(root, "library", noFiles, importNames)
	complete(root, "unset", noFiles, setKeys)
	doctor, _, _ := root.Find([]string{"doctor"})
	complete(doctor, "library", noFiles, importNames)

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  source <(lcp-configure completion bash)"
}

func (app *App) completeWith(files cobra.ShellCompDirective, values func(*probe.Survey) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (matches []cobra.Completion, _ cobra.ShellCompDirective) {
		if survey, err := app.open(); err == nil {
			for _, value := range values(survey) {
				if strings.HasPrefix(value, typed) && safetext.Line(value) == value {
					matches = append(matches, value)
				}
			}
		}
		return matches, files
	}
}

func importNames(survey *probe.Survey) (names []string) {
	if len(survey.Interpreters) == 0 {
		return nil
	}
	for _, installed := range library.Distributions(survey.Interpreters[0].SitePackages()) {
		names = append(names, installed.Imports...)
	}
	return names
}

func interpreterPaths(survey *probe.Survey) (paths []string) {
	for _, interpreter := range survey.Interpreters {
		paths = append(paths, interpreter.Python)
	}
	return paths
}

func setKeys(survey *probe.Survey) (keys []string) {
	for _, key := range config.Keys {
		if len(survey.Settings.Values(key)) > 0 {
			keys = append(keys, string(key))
		}
	}
	return keys
}
