package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in release builds.
var version string

// Version is this build's version.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

// RootCommand builds the whole command tree.
func (app *App) RootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lcp-configure",
		Short: "Set up, diagnose and start the lcp MCP server",
		Long: `Set up, diagnose and start the lcp MCP server.

With no command, open the wizard. It finds the launchers that can run the server
and the interpreters whose libraries it can describe, writes .lcp-config.json,
and proves the result with a real connection.`,
		Example: `  lcp-configure
  lcp-configure --library yaml
  lcp-configure --non-interactive --scan-python .venv/bin/python --expose httpx`,
		Version:       Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(app.In)
	root.SetOut(app.Out)
	root.SetErr(app.Err)
	root.PersistentFlags().StringVar(&app.projectFlag, "project", "", "the project's `folder` (default: $CLAUDE_PROJECT_DIR, else the working directory)")
	_ = root.MarkPersistentFlagDirname("project")

	root.AddCommand(
		newConnectCommand(app),
		newDisconnectCommand(app),
		newDiscoverCommand(app),
		newDoctorCommand(app),
		newHookCommand(app),
		newPluginCommand(app),
		newSchemaCommand(app),
		newServeCommand(app),
		newTrustCommand(app),
		newUndoCommand(app),
		newUninstallCommand(app),
		newWarmCommand(app),
	)
	bindConfigure(app, root)
	app.addCompletions(root)
	return root
}
