package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/plugin/client"
)

type disconnectOptions struct {
	clientOptions
	movedFrom string
}

func newDisconnectCommand(app *App) *cobra.Command {
	options := disconnectOptions{clientOptions: clientOptions{App: app}}
	cmd := &cobra.Command{
		Use:   "disconnect client",
		Short: "Take the server out of an MCP client",
		Long: `Take the lcp entry out of a client, if it starts lcp-configure, and restore
the entry that connect replaced. The plugin and the config file stay as they are.`,
		Example: `  lcp-configure disconnect cursor
  lcp-configure disconnect claude-code --global`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageErrorf("name one client: %s", strings.Join(clientNames(), ", "))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return app.withClient(cmd.Context(), args[0], options.disconnect)
		},
	}
	options.bind(cmd, "ask nothing about an edited entry or a moved project")
	cmd.Flags().StringVar(&options.movedFrom, "moved-from", "", "the `folder` that the project was connected in, if it is not recognised")
	return cmd
}

func (o disconnectOptions) disconnect(ctx context.Context, c *client.Client, dir string) (err error) {
	options := client.DisconnectOptions{Global: o.global, Shared: o.shared, NotMoved: o.yes}
	if o.movedFrom != "" {
		if options.MovedFrom, err = filepath.Abs(o.movedFrom); err != nil {
			return err
		}
	}
	plan, err := c.Disconnect(o.Host, dir, options)
	if _, is := errors.AsType[*client.MovedError](err); is {
		return fmt.Errorf("nothing was changed: %w\nIf this is that project, pass --moved-from with that folder. If not, pass --yes", err)
	}
	if err != nil {
		return err
	}
	o.print(o.page(dir).ClientPlan(plan))
	switch {
	case !plan.Needed():
		o.print(fmt.Sprintf("%s has no lcp entry in the %s scope.\n", c.Title, plan.Scope))
		return nil
	case o.dryRun:
		o.print("Nothing was changed.\n")
		return nil
	case plan.Conflict && !o.yes && o.canPrompt():
		if err := o.agree(ctx, "This entry is not as connect would write it here. Remove it?"); err != nil {
			return err
		}
	}
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	if plan.StillConnected() {
		o.print("Restored your earlier entry, which also starts lcp-configure. To remove it too, run this command again.\n")
		return nil
	}
	o.print(fmt.Sprintf("Disconnected %s (%s scope).\n", c.Title, plan.Scope))
	return nil
}
