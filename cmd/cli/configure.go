package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
)

// configureOptions are the root command's: the wizard's, and those of --non-interactive.
type configureOptions struct {
	*App
	nonInteractive, accessible bool
	library                    string

	remedy                               doctor.Remedy
	exposeDeclared                       bool
	sync, install, dryRun, json, offline bool
}

// wizardFlags work without --non-interactive.
var wizardFlags = []string{"project", "library", "global", "accessible", "non-interactive"}

func bindConfigure(app *App, root *cobra.Command) {
	options := configureOptions{App: app}
	flags := root.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.library, "library", "", "find out why this `library` does not resolve")
	flags.BoolVar(&options.accessible, "accessible", false, "ask line by line, for screen readers (or set ACCESSIBLE=1)")
	flags.BoolVar(&options.remedy.Global, "global", false, "change ~/.lcp/config.json, not the project's file")
	flags.BoolVar(&options.nonInteractive, "non-interactive", false, "apply the flags below and every safe repair, then verify")
	settings := map[config.Key]*[]string{}
	for _, key := range config.Keys {
		settings[key] = new([]string)
		flags.Var(settingFlag{key, settings[key]}, key.Spec().Flag, key.Spec().Help)
	}
	flags.BoolVar(&options.exposeDeclared, "expose-declared", false, "expose the project's direct dependencies, and any --expose")
	unset := flags.StringArray("unset", nil, "remove a `key` from the file; repeatable")
	flags.BoolVar(&options.remedy.Rebuild, "rebuild", false, "rebuild a file that cannot be parsed from what can be read")
	flags.BoolVar(&options.sync, "sync", false, "create or sync the project's environment, which may run its code")
	flags.BoolVar(&options.install, "install", false, "install or upgrade lcp if no launcher works")
	flags.BoolVar(&options.offline, "offline", false, "do not check the registry")
	flags.BoolVar(&options.dryRun, "dry-run", false, "show and verify the change, but write and install nothing")
	flags.BoolVar(&options.json, "json", false, "print one JSON document")
	root.MarkFlagsMutuallyExclusive("non-interactive", "accessible")
	root.MarkFlagsMutuallyExclusive("expose-declared", "global")

	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !options.nonInteractive {
			return options.openWizard(cmd.Context(), scriptFlags(cmd.Flags()))
		}
		for _, name := range *unset {
			// A flag's name stands for its key, and may also be a stray key in the file.
			options.remedy.Unset = append(options.remedy.Unset, slices.Compact([]config.Key{config.KeyOfFlag(name), config.Key(name)})...)
		}
		for _, key := range config.Keys {
			if values := *settings[key]; values != nil {
				if slices.Contains(options.remedy.Unset, key) {
					return usageErrorf("--%s and --unset %s contradict each other", key.Spec().Flag, key)
				}
				options.remedy.Set = append(options.remedy.Set, doctor.Setting{Key: key, Values: values})
			}
		}
		if options.exposeDeclared && slices.Contains(options.remedy.Unset, config.KeyExpose) {
			return usageErrorf("--expose-declared and --unset expose contradict each other")
		}
		return options.runScripted(cmd.Context())
	}
}

func (o configureOptions) openWizard(ctx context.Context, scriptFlags []string) error {
	switch {
	case len(scriptFlags) > 0:
		return usageErrorf("%s needs --non-interactive", strings.Join(scriptFlags, ", "))
	case !o.canPrompt():
		return usageErrorf("the wizard needs a terminal; in a script use --non-interactive, or 'lcp-configure doctor' to only look")
	}
	return o.runWizard(ctx, wizardOptions{library: o.library, accessible: o.accessible, global: o.remedy.Global})
}

func scriptFlags(flags *pflag.FlagSet) (given []string) {
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(wizardFlags, flag.Name) {
			given = append(given, "--"+flag.Name)
		}
	})
	return given
}

// settingFlag collects the values of one config key.
type settingFlag struct {
	key    config.Key
	values *[]string
}

func (f settingFlag) Set(value string) error {
	if strings.TrimSpace(value) == "" { // an unset shell variable must not drop a setting
		return fmt.Errorf("it is empty; to remove the setting, use --unset %s", f.key)
	}
	if !f.key.IsList() {
		*f.values = nil
	}
	*f.values = append(*f.values, value)
	return nil
}

func (f settingFlag) String() string { return strings.Join(*f.values, ",") }

// Type tells shell completion that a list's flag may be repeated.
func (f settingFlag) Type() string {
	if f.key.IsList() {
		return "stringArray"
	}
	return "string"
}
