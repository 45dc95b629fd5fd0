package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/config/safetext"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

type doctorOptions struct {
	*App
	library                            string
	json, offline, configOnly, verbose bool
}

func newDoctorCommand(app *App) *cobra.Command {
	options := doctorOptions{App: app}
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find out why lcp does not work, and how to fix it",
		Long: `Check the config, the launcher and the scan interpreter, then start the server
that serve would, shake hands and scan a package. Each problem comes with its
cause and one command that fixes it. Nothing is changed or downloaded.

The exit code is 1 if there is an error, and 0 if there are only warnings.`,
		Example: `  lcp-configure doctor
  lcp-configure doctor --library yaml
  lcp-configure doctor --config-only`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.json, "json", false, "print one JSON document")
	flags.StringVar(&options.library, "library", "", "explain why the library of this `name` does not resolve")
	flags.BoolVar(&options.offline, "offline", false, "make no request to the registry")
	flags.BoolVar(&options.configOnly, "config-only", false, "check the file alone, run nothing, and fail on any warning")
	flags.BoolVarP(&options.verbose, "verbose", "v", false, "also show details, and every command run with its time")
	cmd.MarkFlagsMutuallyExclusive("config-only", "library")
	bindAgent(cmd, &options)
	return cmd
}

func (o doctorOptions) run(ctx context.Context) error {
	survey, err := o.open()
	if err != nil {
		return err
	}
	diagnose, show := o.diagnose, o.page(survey.Dir).Report
	if o.configOnly {
		diagnose, show = doctor.CheckConfig, o.page(survey.Dir).ConfigReport
	}
	report := diagnose(ctx, survey)
	if err := ctx.Err(); err != nil {
		return err
	}
	return o.conclude(report.OK, o.json, report, show(report))
}

// conclude prints a report in the form asked for, and ends the command by its verdict.
func (app *App) conclude(ok, asJSON bool, document any, text string) error {
	if !asJSON {
		app.print(text)
	} else if err := app.printJSON(document); err != nil {
		return err
	}
	if !ok {
		return errReported
	}
	return nil
}

func (o doctorOptions) diagnose(ctx context.Context, survey *probe.Survey) doctor.Report {
	progress, erase := o.progressLine()
	defer erase()
	return project.Diagnose(ctx, survey, doctor.Options{
		Library: strings.TrimSpace(o.library), Offline: o.offline, Verbose: o.verbose, Progress: progress,
	})
}

// progressLine keeps the running stage on one line of stderr.
func (app *App) progressLine() (progress func(doctor.Progress), erase func()) {
	draw, _ := app.statusLine()
	return func(p doctor.Progress) {
		if p.State == probe.Probing {
			draw(fmt.Sprintf("Checking the %s… %s", p.Stage, safetext.Line(render.Text(p.Detail))))
		}
	}, func() { draw("") }
}
