package cli

import (
	"context"

	"lcp-configure/tui"
	"lcp-configure/tui/flow"
)

type wizardOptions struct {
	library            string
	accessible, global bool
}

// runWizard opens the wizard. The caller has checked canPrompt.
func (app *App) runWizard(ctx context.Context, options wizardOptions) error {
	dir, err := app.projectDir()
	if err != nil {
		return err
	}
	accessible := options.accessible || app.Host.Getenv("ACCESSIBLE") != "" || app.Host.Getenv("TERM") == "dumb"
	result, err := tui.Run(ctx, tui.Options{
		Options: flow.Options{Host: app.Host, Dir: dir, Library: options.library, Global: options.global, Checks: app.doctorChecks()},
		In:      app.In, Out: app.Out, Accessible: accessible,
	})
	if err != nil {
		return err
	}
	page := app.page(result.Dir)
	if accessible {
		page.Width = 0
		app.print(tui.Spoken(result.Summary(page)))
	} else {
		app.print(result.Summary(page))
	}
	switch {
	case result.Cancelled:
		return context.Canceled
	case result.FollowUp != nil:
		if err := result.FollowUp.Run(ctx); err != nil {
			return err
		}
	}
	if !result.Report.OK {
		return errReported
	}
	return nil
}
