package cli

import (
	"context"
	"errors"

	"lcp-configure/plugin/project"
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
	if accessible { // for the summary too
		app.Host = app.Host.With("ACCESSIBLE", "1")
	}
	result, err := tui.Run(ctx, tui.Options{
		Options: flow.Options{Host: app.shell(), Dir: dir, Library: options.library, Global: options.global},
		In:      app.In, Out: app.Out, Accessible: accessible,
	})
	if err != nil {
		return err
	}
	page := app.page(result.Dir)
	app.print(result.Summary(page))
	if result.Cancelled {
		return context.Canceled
	}
	if result.Warm {
		app.print("\n")
		err := warmOptions{App: app}.warm(ctx, project.Open(app.shell(), result.Dir))
		if err != nil && !errors.Is(err, errReported) { // its table names a library that cannot be scanned, and lcp works regardless
			return err
		}
	}
	app.print(result.Next(page))
	if !result.Report.OK {
		return errReported
	}
	return nil
}
