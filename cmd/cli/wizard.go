package cli

import (
	"context"

	"lcp-configure/plugin/project"
	"lcp-configure/probe/doctor"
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
	accessible := options.accessible || !app.canDraw(app.Out)
	if accessible { // for the summary and a follow-up, too
		app.Host = app.Host.With("ACCESSIBLE", "1")
	}
	result, err := tui.Run(ctx, tui.Options{
		Options: flow.Options{
			Host: app.shell(), Dir: dir, Library: options.library, Global: options.global, FollowUps: app.followUps,
		},
		In: app.In, Out: app.Out, Accessible: accessible,
	})
	if err != nil {
		return err
	}
	page := app.page(result.Dir)
	app.print(result.Summary(page))
	if result.Cancelled {
		return context.Canceled
	}
	if result.FollowUp != nil {
		app.print("\n")
		if err := result.FollowUp.Run(ctx); err != nil {
			return err
		}
		if !result.Report.OK { // the follow-up may have fixed it
			result.Report = project.Diagnose(ctx, project.Open(app.shell(), result.Dir), doctor.Options{Library: options.library})
			app.print("\n" + page.Report(result.Report))
		}
	}
	if !result.Report.OK {
		return errReported
	}
	return nil
}
