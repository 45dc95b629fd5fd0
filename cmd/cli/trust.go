package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/trust"
)

type trustOptions struct {
	*App
	programs    []string
	dryRun, yes bool
}

func newTrustCommand(app *App) *cobra.Command {
	options := trustOptions{App: app}
	cmd := &cobra.Command{
		Use:   "trust [program...]",
		Short: "Approve programs that came with the project",
		Long: `Show and approve the launchers, interpreters, preloads and client entries that came
with this project. Nothing runs them until then. An approval lasts until the
thing changes.

In a terminal you are asked first. Without one, running this command is the approval.
Name a program to approve one that the config does not mention yet.`,
		Example: `  lcp-configure trust --dry-run
  lcp-configure trust`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.programs = args
			return options.run(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "show what waits for approval, and approve nothing")
	cmd.Flags().BoolVarP(&options.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (o trustOptions) run(ctx context.Context) error {
	survey, err := o.open()
	if err != nil {
		return err
	}
	pending, err := o.listPending(ctx, survey)
	if err != nil {
		return err
	}
	o.print(o.page(survey.Dir).PendingApprovals(pending))
	if len(pending) == 0 || o.dryRun {
		return nil
	}
	if o.canPrompt() && !o.yes {
		if agreed, err := o.confirm(ctx, "Let these run with your rights?"); !agreed {
			return errors.Join(err, errors.New("nothing was approved"))
		}
	}
	if err := project.Approve(survey, pending...); err != nil {
		return err
	}
	o.print("Approved, until they change.\n")
	return nil
}

func (o trustOptions) listPending(ctx context.Context, survey *probe.Survey) ([]trust.Pending, error) {
	if len(o.programs) == 0 {
		return project.PendingApprovals(ctx, survey), nil
	}
	var pending []trust.Pending
	for _, program := range o.programs {
		path, err := filepath.Abs(program)
		if err != nil {
			return nil, err
		}
		request, flaw := survey.CheckProgram(ctx, path)
		if flaw != nil {
			return nil, usageErrorf("%s: %v", program, flaw)
		}
		if request != nil {
			pending = append(pending, *request)
		}
	}
	return pending, nil
}
