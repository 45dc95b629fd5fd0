package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/config/safetext"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/tui/render"
)

type pluginOptions struct {
	*App
	dryRun, yes bool
}

func newPluginCommand(app *App) *cobra.Command {
	options := &pluginOptions{App: app}
	cmd := &cobra.Command{
		Use:   "plugin",
		Short: "Put the lcp plugin into Claude Code, or take it out",
		Example: `  lcp-configure plugin install
  lcp-configure plugin uninstall`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usageErrorf("say install or uninstall") },
	}
	cmd.PersistentFlags().BoolVar(&options.dryRun, "dry-run", false, "show the steps, and change nothing")
	cmd.PersistentFlags().BoolVarP(&options.yes, "yes", "y", false, "do not ask")
	cmd.AddCommand(&cobra.Command{
		Use:   "install",
		Short: "Install or update the plugin, running on this binary",
		Long: `Install the plugin that this binary carries into Claude Code, for all your projects.
Run it again after an upgrade; with nothing to change, it does nothing.

If another plugin named lcp is enabled, you are asked before it is disabled and its
options are taken over. Without a terminal, that needs --yes.`,
		Example: `  lcp-configure plugin install --dry-run
  lcp-configure plugin install`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.install(cmd.Context()) },
	}, &cobra.Command{
		Use:   "uninstall",
		Short: "Take the plugin out of Claude Code",
		Long: `Take out what 'plugin install' put in, and enable again any plugin that it disabled.
Config files, connections made with 'connect', and lcp itself stay.`,
		Example: `  lcp-configure plugin uninstall`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return options.uninstall(cmd.Context()) },
	})
	return cmd
}

// pluginJob is an install or an uninstall.
type pluginJob struct {
	claude.Job
	// The messages for an empty plan and for success.
	unchanged, done string
}

func (o pluginOptions) install(ctx context.Context) error {
	return o.run(ctx, pluginJob{
		Job:       claude.InstallJob,
		unchanged: "The plugin is already installed and up to date.",
		done:      "The plugin is installed. Start Claude Code, or type /reload-plugins in an open session.",
	})
}

func (o pluginOptions) uninstall(ctx context.Context) error {
	return o.run(ctx, pluginJob{
		Job:       claude.UninstallJob,
		unchanged: "The plugin is not installed for your user, so there is nothing to take out.",
		done:      "The plugin is uninstalled. Your config files are as they were.",
	})
}

func (o pluginOptions) run(ctx context.Context, job pluginJob) error {
	dir, err := o.projectDir()
	if err != nil {
		return err
	}
	cli, found := claude.Find(o.Host)
	steps, err := job.Plan(cli, dir)
	page := o.page(dir)
	switch {
	case err != nil:
		return err
	case len(steps) == 0:
		o.print(page.Paragraph("", job.unchanged))
		return nil
	case !found:
		return fmt.Errorf("%w. For another client, use 'lcp-configure connect'", claude.ErrNotFound)
	case o.dryRun:
		o.print(page.Paragraph("", "Dry run. This would:") + o.describeSteps(page, steps))
		return nil
	}
	if err := o.confirmDisplacing(ctx, page, steps); err != nil {
		return err
	}
	err = job.Run(ctx, cli, dir, claude.RunOptions{
		Previewed: steps, DisplaceAnything: o.yes,
		OnWait:   func() { o.notef("waiting for another plugin install or uninstall to finish") },
		RunSteps: func(steps []claude.Step) error { return o.runSteps(ctx, page, steps) },
	})
	if err != nil {
		return err
	}
	o.print("\n" + page.Paragraph("", job.done))
	return nil
}

// runSteps stops at the first step that fails.
func (app *App) runSteps(ctx context.Context, page render.Page, steps []claude.Step) error {
	for _, step := range steps {
		err := ctx.Err()
		if err == nil {
			err = step.Do(ctx)
		}
		if err != nil {
			app.print(page.Paragraph(render.Bad.Render(render.MarkBad)+" ", render.Text(step.What)))
			return err
		}
		app.print(page.Paragraph(render.Good.Render(render.MarkGood)+" ", render.Text(step.What)))
	}
	return nil
}

func (app *App) describeSteps(page render.Page, steps []claude.Step) string {
	var text strings.Builder
	for _, step := range steps {
		text.WriteString(page.Paragraph("  "+render.MarkNote+" ", render.Text(step.What)))
		if step.Args != nil {
			line := safetext.Display(app.Host.OS, append([]string{"claude"}, step.Args...)...)
			text.WriteString("    " + render.Quiet.Render(render.Text(line)) + "\n")
		}
	}
	return text.String()
}

// confirmDisplacing asks before anything is done, if a step changes what someone else set up.
func (o pluginOptions) confirmDisplacing(ctx context.Context, page render.Page, steps []claude.Step) error {
	displacing := slices.DeleteFunc(slices.Clone(steps), func(step claude.Step) bool { return step.Displaces == "" })
	if len(displacing) == 0 || o.yes {
		return nil
	}
	for _, step := range displacing {
		o.print(page.Paragraph(render.Warn.Render(render.MarkWarn)+" ", render.Text(step.Displaces)))
	}
	o.print("\nThis would:\n" + o.describeSteps(page, steps) + "\n")
	if !o.canPrompt() {
		return errors.New("nothing was changed; to go ahead, run the same command with --yes")
	}
	return o.agree(ctx, "Go ahead?")
}
