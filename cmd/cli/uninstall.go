package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/client"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/probe/trust"
	"lcp-configure/tui/render"
)

type uninstallOptions struct {
	*App
	dryRun, yes bool
}

func newUninstallCommand(app *App) *cobra.Command {
	options := uninstallOptions{App: app}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the plugin, every connection, and lcp-configure's data",
		Long: `Show what lcp-configure has set up for your user, ask, and remove it: the Claude Code
plugin, the connections made in any project, the private lcp, the backups and the cache.

Entries that connect replaced are restored first. If one cannot be, nothing else
is removed. Config files stay, and so does an lcp installed with uv, pipx or pip.`,
		Example: `  lcp-configure uninstall --dry-run
  lcp-configure uninstall`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd.Context()) },
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "show the steps, and change nothing")
	cmd.Flags().BoolVarP(&options.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (o uninstallOptions) run(ctx context.Context) error {
	dir, err := o.projectDir()
	if err != nil {
		return err
	}
	page := o.page(dir)
	steps, obstacle := o.plan(ctx, dir)
	if len(steps) == 0 {
		if obstacle == nil {
			o.print("There is nothing to remove.\n")
		}
		return obstacle
	}
	if o.dryRun || !o.yes {
		o.print("This would:\n" + o.describeSteps(page, steps) + "\n")
	}
	switch {
	case o.dryRun:
		o.print("Nothing was changed.\n")
		return obstacle
	case o.yes:
	case !o.canPrompt():
		return errors.Join(obstacle, errors.New("nothing was changed; to go ahead, run the same command with --yes"))
	default:
		if err := o.agree(ctx, "Go ahead?"); err != nil {
			return err
		}
	}
	if err := o.runSteps(ctx, page, steps); err != nil || obstacle != nil {
		return errors.Join(err, obstacle)
	}
	o.printRemaining(page, dir)
	return nil
}

// plan lists the steps. With an obstacle, they only restore what can be restored.
func (o uninstallOptions) plan(ctx context.Context, dir string) (steps []claude.Step, obstacle error) {
	removal := client.PlanRemoval(o.Host, dir)
	for _, plan := range removal.Restores {
		steps = append(steps, o.disconnectStep(ctx, "Restore the earlier lcp entry of ", plan))
	}
	cli, found := claude.Find(o.Host)
	pluginSteps, err := cli.PlanUninstall(dir)
	pluginSteps = slices.DeleteFunc(pluginSteps, func(step claude.Step) bool { return step.Args == nil }) // they delete parts of the data folder
	if !found && len(pluginSteps) > 0 {
		err = fmt.Errorf("the plugin cannot be removed: %w", claude.ErrNotFound)
	}
	if obstacle := errors.Join(o.obstacles(removal), err); obstacle != nil {
		return steps, fmt.Errorf("uninstall stops before it removes anything else.\n%w", obstacle)
	}
	for _, plan := range removal.Removes {
		steps = append(steps, o.disconnectStep(ctx, "Disconnect ", plan))
	}
	steps = append(steps, pluginSteps...)
	if cache := o.Host.CacheDir(); host.Exists(cache) {
		steps = append(steps, claude.Step{What: "Delete the cache, " + cache, Do: func(context.Context) error { return os.RemoveAll(cache) }})
	}
	if data := o.Host.DataDir(); host.Exists(data) {
		steps = append(steps, claude.Step{
			What: "Delete the backups, the approvals and any private lcp, " + data,
			Do:   func(ctx context.Context) error { return o.deleteData(ctx, cli, dir) },
		})
	}
	return steps, nil
}

func (o uninstallOptions) disconnectStep(ctx context.Context, verb string, plan *client.Plan) claude.Step {
	what := verb + plan.Describe()
	if plan.Edited() {
		what += ". Your edits to the current entry are lost"
	}
	if repository, inGit := trust.FindRepository(o.Host, filepath.Dir(plan.Path)); inGit && repository.Tracks(ctx, plan.Path) {
		what += ". git tracks that file: do not commit this change if your team uses the entry"
	}
	return claude.Step{What: what, Do: plan.Apply}
}

// obstacles are the reasons why the backups are still needed.
func (o uninstallOptions) obstacles(removal client.Removal) error {
	obstacles := slices.Clone(removal.Failures)
	for _, entry := range removal.Unrestorable {
		advice := "Another entry is in its place."
		if entry.FolderGone {
			advice = "The project is gone. If it was moved, run " + entry.RestoreCommand + " in its new folder."
		}
		obstacles = append(obstacles, fmt.Errorf("An lcp entry of %s that connect replaced cannot be restored. %s\n"+ //nolint:staticcheck // sentences
			"It is kept in %s; to go on without it, move that file elsewhere", entry.Describe(), advice, entry.Backup))
	}
	for _, path := range safefile.NewStore(o.Host).Unreadable() {
		obstacles = append(obstacles, fmt.Errorf("%s cannot be read, and may hold an entry that connect replaced; "+
			"to go on, move it elsewhere", path))
	}
	return errors.Join(obstacles...)
}

// deleteData checks once more that nothing needs the data folder: another command may have run since the preview.
func (o uninstallOptions) deleteData(ctx context.Context, cli claude.CLI, dir string) error {
	unlock, err := claude.Lock(ctx, o.Host, func() { o.notef("waiting for a plugin install or uninstall to finish") })
	if err != nil {
		return err
	}
	pluginSteps, err := cli.PlanUninstall(dir)
	unlock() // Windows cannot delete a locked file
	removal := client.PlanRemoval(o.Host, dir)
	if err := errors.Join(err, o.obstacles(removal)); err != nil {
		return err
	}
	pluginLeft := slices.ContainsFunc(pluginSteps, func(step claude.Step) bool { return step.Args != nil })
	if pluginLeft || len(removal.Restores)+len(removal.Removes) > 0 {
		return errors.New("the plugin or a connection is still there, so the backups were kept; run this again")
	}
	return os.RemoveAll(o.Host.DataDir())
}

// printRemaining names what uninstall leaves that starts this program.
func (o uninstallOptions) printRemaining(page render.Page, dir string) {
	o.print("\nUninstalled. Your config files are as they were.\n")
	for _, status := range client.List(o.Host, dir) {
		if status.State == client.Connected {
			text := fmt.Sprintf("%s still starts lcp-configure, through an entry in %s that connect did not make.",
				status.Client.Title, status.Path)
			o.print(page.Paragraph(render.Warn.Render(render.MarkWarn)+" ", render.Text(text)))
		}
	}
	if program, err := os.Executable(); err == nil && host.Exists(program) {
		o.print(page.Paragraph("", render.Text("The program itself is "+program+". Remove it the way you installed it.")))
	}
}
