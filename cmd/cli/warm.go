package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"lcp-configure/config/safetext"
	"lcp-configure/plugin/project"
	"lcp-configure/plugin/serve"
	"lcp-configure/probe"
	"lcp-configure/probe/resolver"
	"lcp-configure/tui/render"
)

type warmOptions struct {
	*App
	names []string
	json  bool
}

func newWarmCommand(app *App) *cobra.Command {
	options := warmOptions{App: app}
	cmd := &cobra.Command{
		Use:   "warm [library...]",
		Short: "Scan libraries before the agent asks for them",
		Long: `Scan libraries now, so that the agent does not wait for them later. With no name,
scan the project's direct dependencies that are installed and exposed.
A scan imports the library. One that is already stored is not made again.`,
		Example: `  lcp-configure warm
  lcp-configure warm pandas PyYAML`,
		ValidArgsFunction: app.completeWith(cobra.ShellCompDirectiveNoFileComp, importNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.names = args
			return options.run(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&options.json, "json", false, "print one JSON document")
	return cmd
}

// warmReport is the JSON of warm.
type warmReport struct {
	OK        bool            `json:"ok"`
	Libraries []resolver.Scan `json:"libraries"`
}

func (o warmOptions) run(ctx context.Context) error {
	survey, err := o.open()
	if err != nil {
		return err
	}
	return o.warm(ctx, survey)
}

func (o warmOptions) warm(ctx context.Context, survey *probe.Survey) error {
	progress, erase := o.warmProgress()
	scans, outcome := project.Warm(ctx, survey, o.names, progress)
	erase()
	if outcome.Plan == nil {
		return errors.Join(ctx.Err(), errors.New(serve.Diagnose(ctx, survey, outcome).Report))
	}
	failed := slices.ContainsFunc(scans, func(scan resolver.Scan) bool { return scan.Cause != "" })
	report := warmReport{OK: !failed && ctx.Err() == nil, Libraries: append([]resolver.Scan{}, scans...)}
	return o.conclude(report.OK, o.json, report, o.page(survey.Dir).Scans(scans))
}

// warmProgress redraws one line on a terminal, and writes a line for each new scan to a log.
func (o warmOptions) warmProgress() (progress func(scan resolver.Scan, total int), erase func()) {
	draw, canRedraw := o.statusLine()
	var mu sync.Mutex
	var running []string
	done := 0
	return func(scan resolver.Scan, total int) {
		mu.Lock()
		defer mu.Unlock()
		name := safetext.Line(render.Text(scan.Library))
		if scan.Done {
			running = slices.DeleteFunc(running, func(other string) bool { return other == name })
			done++
		} else {
			running = append(running, name)
		}
		switch {
		case canRedraw && len(running) > 0:
			draw(fmt.Sprintf("Scanning %s… %d of %d done", strings.Join(running, ", "), done, total))
		case !canRedraw && !scan.Done:
			fmt.Fprintf(o.Err, "Scanning %s\n", name)
		}
	}, func() { draw("") }
}
