package cli

import (
	"encoding/json"
	"io"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lcp-configure/plugin/hook"
)

const (
	sessionStart = "session-start"
	preToolUse   = "pre-tool-use"
)

// newHookCommand is there for help and completion; see runHook.
func newHookCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "hook {session-start | pre-tool-use}",
		Short: "Run one of the Claude Code plugin's hooks",
		Long: `Run one of the plugin's hooks. Claude Code calls these; you need not.

session-start writes .lcp-config.json from the plugin's options, if there is no config,
and gives the cause and a fix if lcp cannot start.
pre-tool-use blocks a conversation's first write of Python that imports a third-party
library, once, unless a library was looked up first.

The exit code is always 0.`,
		Example:            `  lcp-configure hook pre-tool-use < event.json`,
		ValidArgs:          []string{sessionStart, preToolUse},
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if wantsHelp(args) {
				return cmd.Help()
			}
			app.notef("the hooks are %s and %s", sessionStart, preToolUse)
			return nil
		},
	}
}

// runHook runs the command line if it names a hook, and reports whether it did.
// It comes before cobra, whose usage errors exit 2, which would block the agent's
// write, and whose command tree would be built on every call.
func (app *App) runHook(args []string) bool {
	run := app.selectHook(args)
	if run == nil {
		return false
	}
	if reply := hook.Guard(hook.Timeout, run); reply != nil {
		signal.Ignore(syscall.SIGPIPE)
		_ = json.NewEncoder(app.Out).Encode(reply)
	}
	return true
}

// selectHook returns nil if the command line is not a hook's.
func (app *App) selectHook(args []string) func() *hook.Reply {
	at := slices.Index(args, "hook")
	switch {
	case len(args) == 0 && app.Host.Getenv("CLAUDE_PLUGIN_ROOT") != "" && !app.canPrompt():
		return app.runHookForEvent
	case at < 0 || wantsHelp(args) || args[0] == "help" || args[0] == cobra.ShellCompRequestCmd:
		return nil
	case slices.Contains(args[at:], preToolUse):
		return func() *hook.Reply { return app.runPreToolUse(args, app.In) }
	case slices.Contains(args[at:], sessionStart):
		return func() *hook.Reply { return app.runSessionStart(args) }
	}
	return nil
}

// runHookForEvent serves a client that started the plugin's command without its arguments.
func (app *App) runHookForEvent() *hook.Reply {
	switch name, input := hook.EventName(app.In); name {
	case "PreToolUse":
		return app.runPreToolUse(nil, input)
	case "SessionStart":
		return app.runSessionStart(nil)
	}
	return nil
}

func (app *App) runPreToolUse(args []string, input io.Reader) *hook.Reply {
	dir, err := app.hookProject(args)
	if err != nil {
		return nil
	}
	return hook.PreToolUse(app.Host, dir, input)
}

func (app *App) runSessionStart(args []string) *hook.Reply {
	dir, err := app.hookProject(args)
	if err != nil {
		return nil
	}
	return hook.SessionStart(app.Host, dir)
}

func (app *App) hookProject(args []string) (string, error) {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVar(&app.projectFlag, "project", "", "")
	if err := flags.Parse(args); err != nil {
		return "", err
	}
	return app.projectDir()
}

func wantsHelp(args []string) bool {
	return slices.Contains(args, "--help") || slices.Contains(args, "-h")
}
