package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lcp-configure/config/safefile"
	"lcp-configure/plugin/client"
	"lcp-configure/probe/repair"
)

type undoOptions struct {
	*App
	dryRun bool
}

func newUndoCommand(app *App) *cobra.Command {
	options := undoOptions{App: app}
	cmd := &cobra.Command{
		Use:   "undo",
		Short: "Take back the last write",
		Long: `Take back the last write that was made from this project, byte for byte.
A file that was edited since is left alone. Run it again to go further back.`,
		Example: `  lcp-configure undo --dry-run
  lcp-configure undo`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd.Context()) },
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "show what would be taken back, and change nothing")
	return cmd
}

func (o undoOptions) run(ctx context.Context) error {
	dir, err := o.projectDir()
	if err != nil {
		return err
	}
	store, history := safefile.NewStore(o.Host), repair.HistoryKey(dir)
	var step safefile.Step
	verb, restored, removed := "Took back", "  restored ", "  removed "
	if o.dryRun {
		verb, restored, removed = "Would take back", "  restore ", "  remove "
		step, err = store.Last(history)
	} else {
		step, err = store.Undo(history, func(action safefile.Action) error {
			edit, err := client.ClaudeEditOf(action)
			if err != nil {
				return err
			}
			return edit.Undo(ctx, o.Host)
		})
	}
	if errors.Is(err, safefile.ErrChanged) {
		return fmt.Errorf("nothing was taken back: %w\nThe earlier bytes are in %s", err, step.Backup)
	}
	if err != nil {
		return err
	}
	page := o.page(dir)
	o.print(verb + " the write of " + step.Time.Local().Format(time.DateTime) + ":\n")
	report := func(name string, before []byte) {
		if before == nil {
			o.print(removed + name + "\n")
		} else {
			o.print(restored + name + "\n")
		}
	}
	// Only names are shown: a client's file may hold other servers' secrets.
	for _, change := range step.Changes {
		report(page.Path(change.Path), change.Before)
	}
	if step.Action == nil {
		return nil
	}
	edit, err := client.ClaudeEditOf(*step.Action)
	if err == nil {
		report("Claude Code's lcp entry ("+string(edit.Scope)+" scope)", edit.Before)
	}
	return err
}
