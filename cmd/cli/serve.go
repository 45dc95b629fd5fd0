package cli

import (
	"context"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/proc"
	"lcp-configure/tui/render"

	"github.com/spf13/cobra"
)

type serveOptions struct {
	*App
	exec, dryRun, json bool
}

func newServeCommand(app *App) *cobra.Command {
	options := serveOptions{App: app}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Start the lcp server on stdio, for an MCP client",
		Example: `  lcp-configure serve
  lcp-configure serve --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd.Context()) },
	}
	cmd.Flags().BoolVar(&options.exec, "exec", false, "hand the process over to the server instead of supervising it")
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "print the server's command line and start nothing")
	cmd.Flags().BoolVar(&options.json, "json", false, "with --dry-run, print one JSON document")
	return cmd
}

func (o serveOptions) run(ctx context.Context) error {
	if o.json && !o.dryRun {
		return usageErrorf("--json needs --dry-run")
	}
	survey, err := o.survey()
	if err != nil {
		return err
	}
	_, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{Download: !o.dryRun}, survey.Rehearse)
	for _, attempt := range outcome.PassedOver {
		o.notef("%s: %s", safetext.Command(o.Host.OS, attempt.Launcher.Label()...), attempt.Failure.Summary)
	}
	if outcome.Plan == nil {
		return errReported
	}
	if o.json {
		return o.printJSON(struct {
			Argv []string `json:"argv"`
		}{outcome.Plan.Command().Argv})
	}
	if o.dryRun {
		o.print(render.Text(safetext.Command(o.Host.OS, outcome.Plan.Command().Argv...)) + "\n")
		return nil
	}
	plan, lease := outcome.Plan.Lease()
	defer lease.Release()
	lease.Prune()
	code, err := proc.HandOver(plan.Command(), lease.Descriptors()...)
	if err != nil {
		return err
	}
	return exitError(code)
}
