package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/plugin/client"
)

func newDisconnectCommand(app *App) *cobra.Command {
	options := clientOptions{App: app}
	cmd := &cobra.Command{
		Use:   "disconnect client",
		Short: "Take the server out of an MCP client",
		Long: `Take the lcp entry out of a client, if it starts lcp-configure.
The plugin and the config file stay as they are.`,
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
	options.bind(cmd, "remove an entry that was edited without asking")
	return cmd
}

func (o clientOptions) disconnect(ctx context.Context, c *client.Client, dir string) error {
	plan, err := c.Disconnect(o.Host, dir, o.global)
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
	case plan.Doubtful && !o.yes && o.canPrompt():
		if err := o.agree(ctx, "This entry is not as connect would write it here. Remove it?"); err != nil {
			return err
		}
	}
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	o.print(fmt.Sprintf("Disconnected %s (%s scope).\n", c.Title, plan.Scope))
	return nil
}
