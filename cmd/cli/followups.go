package cli

import (
	"context"
	"slices"

	"lcp-configure/plugin/client"
	"lcp-configure/plugin/client/claude"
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
	options := clientOptions{App: &here, global: !app.Host.CanBeProject(dir)}
	for _, status := range statuses {
		if status.Found && status.State != client.Unreadable {
			offers = append(offers, tui.FollowUp{
				Label: "Connect " + status.Client.Title,
				Run:   func(ctx context.Context) error { return options.connect(ctx, status.Client, dir) },
			})
		}
	}
	return offers
}
