package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/plugin/client"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/project"
	"lcp-configure/tui/render"
)

// clientOptions are those of connect and disconnect.
type clientOptions struct {
	*App
	dryRun, yes, global, shared bool
}

func (o *clientOptions) bind(cmd *cobra.Command, yesUsage string) {
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if len(args) == 0 {
			names = slices.DeleteFunc(clientNames(), func(name string) bool { return !strings.HasPrefix(name, typed) })
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "show the change, and make none")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, yesUsage)
	cmd.Flags().BoolVar(&o.global, "global", false, "for all your projects, not this one")
	cmd.Flags().BoolVar(&o.shared, "shared", false, "in the project's file that a team commits, such as .mcp.json")
	cmd.MarkFlagsMutuallyExclusive("global", "shared")
}

func clientNames() (names []string) {
	for _, c := range client.All {
		names = append(names, c.Name)
	}
	return names
}

// withClient runs a command for the client that it names, in the project.
func (app *App) withClient(ctx context.Context, name string, run func(context.Context, *client.Client, string) error) error {
	c, known := client.Named(name)
	if !known {
		return usageErrorf("%q is not a client; name one of %s", name, strings.Join(clientNames(), ", "))
	}
	dir, err := app.projectDir()
	if err != nil {
		return err
	}
	return run(ctx, c, dir)
}

func newConnectCommand(app *App) *cobra.Command {
	options := clientOptions{App: app}
	var json bool
	cmd := &cobra.Command{
		Use:   "connect [client]",
		Short: "Register the server with an MCP client",
		Long: `Register "lcp-configure serve" as the server lcp with one of these clients:
` + strings.Join(clientNames(), ", ") + `.

The entry is for this project only, where the client can do that. Nothing else in
the client's settings changes. With no client, list those found and their state.`,
		Example: `  lcp-configure connect
  lcp-configure connect cursor --dry-run
  lcp-configure connect claude-code --global
  lcp-configure connect claude-code --shared`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return app.listClients(json)
			case json:
				return usageErrorf("--json is for the list: give no client")
			}
			return app.withClient(cmd.Context(), args[0], options.connect)
		},
	}
	options.bind(cmd, "replace a different lcp entry without asking")
	cmd.Flags().BoolVar(&json, "json", false, "print the list as one JSON document")
	return cmd
}

func (app *App) listClients(json bool) error {
	dir, err := app.projectDir()
	if err != nil {
		return err
	}
	statuses := client.List(app.Host, dir)
	if json {
		return app.printJSON(struct {
			Clients []client.Status `json:"clients"`
		}{statuses})
	}
	app.print(app.page(dir).Clients(statuses))
	return nil
}

func (o clientOptions) connect(ctx context.Context, c *client.Client, dir string) error {
	page := o.page(dir)
	plan, err := c.ConnectIn(o.Host, dir, client.ScopeOf(o.global, o.shared))
	if plugin, is := errors.AsType[client.PluginError](err); is {
		o.print(page.Paragraph("", render.Text(plugin.Error())))
		if plugin.ID != claude.PluginID {
			o.print("To switch to the plugin that runs lcp-configure: lcp-configure plugin install\n")
		}
		return nil
	}
	if err != nil {
		return err
	}
	o.print(page.ClientPlan(plan))
	if !o.dryRun {
		if err := o.confirmReplace(ctx, plan); err != nil {
			return err
		}
		if err := plan.Apply(ctx); err != nil {
			return err
		}
	}
	outcome := fmt.Sprintf("Connected %s (%s scope). %s", c.Title, plan.Scope, c.Next)
	switch {
	case !plan.Needed():
		outcome = fmt.Sprintf("%s is already connected (%s scope).", c.Title, plan.Scope)
	case o.dryRun:
		outcome = "Nothing was changed."
	case plan.Conflict:
		outcome += "\nThe earlier entry is backed up: " + render.Text(plan.RestoreCommand()) + " brings it back."
	}
	o.print(page.Paragraph("", outcome))
	if plan.Needed() && !o.dryRun {
		if findings := plan.Verify(ctx, project.Open); len(findings) > 0 {
			o.print("\n" + page.Findings(findings))
		}
	}
	return ctx.Err()
}

func (o clientOptions) confirmReplace(ctx context.Context, plan *client.Plan) error {
	switch {
	case !plan.Conflict || o.yes:
		return nil
	case !o.canPrompt():
		return fmt.Errorf("%s has a different lcp entry; pass --yes to replace it, with a backup", plan.Client.Title)
	}
	return o.agree(ctx, "Replace the lcp entry that is there?")
}

// agree asks a question, and returns an error unless the answer is yes.
func (app *App) agree(ctx context.Context, question string) error {
	if agreed, err := app.confirm(ctx, question); !agreed {
		return errors.Join(err, errors.New("nothing was changed"))
	}
	return nil
}
