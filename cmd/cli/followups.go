package cli

import (
	"context"
	"slices"

	"lcp-configure/plugin/client"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/self"
	"lcp-configure/tui"
)

// followUps are what the wizard's last step offers: the switch from upstream's
// plugin, or a way to start lcp when no client does.
func (app *App) followUps(_ context.Context, dir string) (offers []tui.FollowUp) {
	here := *app
	here.projectFlag = dir // the wizard may have moved to another folder
	_, hasClaude := claude.Find(app.Host)
	if upstream, _ := claude.ReadState(app.Host, dir).Plugin(claude.UpstreamID); upstream.Enabled && hasClaude {
		return []tui.FollowUp{{Label: "Switch Claude Code from lcp's own plugin to this one", Run: here.installPlugin}}
	}
	statuses := client.List(app.Host, dir)
	if slices.ContainsFunc(statuses, client.Status.StartsLCP) {
		return nil
	}
	if hasClaude {
		offers = append(offers, tui.FollowUp{Label: "Install the Claude Code plugin", Run: here.installPlugin})
	}
	for _, status := range statuses {
		if !status.Found || status.State == client.Unreadable {
			continue
		}
		if offer, works := here.connectOffer(status.Client, dir); works {
			offers = append(offers, offer)
		}
	}
	return offers
}

// connectOffer offers an entry that the client could start. One in a project's file finds
// this program by name, so off PATH it takes the user's own file, which holds a full path.
func (app *App) connectOffer(c *client.Client, dir string) (offer tui.FollowUp, works bool) {
	label, options := "Connect "+c.Title, clientOptions{App: app, global: !app.Host.CanBeProject(dir)}
	plan, err := c.Connect(app.Host, dir, options.global)
	if _, onPath := app.Host.LookPath(self.Name); err == nil && plan.Scope == client.Project && !onPath {
		label, options.global = label+" for every project", true
		_, err = c.Connect(app.Host, dir, options.global)
	}
	return tui.FollowUp{Label: label, Run: func(ctx context.Context) error { return options.connect(ctx, c, dir) }}, err == nil
}
