package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/plugin/serve"
	"lcp-configure/probe"
	"lcp-configure/probe/proc"
	"lcp-configure/tui/render"
)

type serveOptions struct {
	*App
	exec, dryRun, json bool
}

func newServeCommand(app *App) *cobra.Command {
	options := serveOptions{App: app}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Start the lcp server on stdio, for an MCP client",
		Long: `Start the lcp server on stdio, for an MCP client.

It uses the first launcher that works, relays the messages, and starts the server
again when it dies or when the config or the packages change. When nothing can
start, it still connects, and its one tool tells the agent the cause and the fix.`,
		Example: `  lcp-configure serve
  lcp-configure serve --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd.Context()) },
	}
	cmd.Flags().BoolVar(&options.exec, "exec", false, "hand the process over to the server instead of supervising it")
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "print the server's command line and start no server")
	cmd.Flags().BoolVar(&options.json, "json", false, "with --dry-run, print one JSON document")
	return cmd
}

func (o serveOptions) run(ctx context.Context) error {
	switch {
	case o.json && !o.dryRun:
		return usageErrorf("--json needs --dry-run")
	case o.dryRun:
		return o.printCommand(ctx)
	case o.exec:
		return o.execServer(ctx)
	}
	// Otherwise a closed stdout or stderr would end us before we had ended the server.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	debug.SetGCPercent(25)                                            // a relay has little live memory, so collecting early is cheap
	open := func() (*probe.Survey, error) { return o.openOn(o.Host) } // a client's working directory is not the person's
	err := serve.Run(ctx, serve.Options{Host: o.Host, Survey: open, In: o.In, Out: o.Out, Err: o.Err, Input: inputKind(o.In)})
	if errors.Is(err, serve.ErrNoServer) {
		return errReported
	}
	return err
}

func inputKind(in io.Reader) serve.Input {
	if _, isTerminal := terminal(in); isTerminal {
		return serve.Terminal
	}
	if file, isFile := in.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
			return serve.File
		}
	}
	return serve.Pipe
}

// chooseLauncher chooses as a supervised start would, without starting a server.
func (o serveOptions) chooseLauncher(ctx context.Context, h host.Host) (*probe.Survey, probe.Outcome, error) {
	survey, err := o.openOn(h)
	if err != nil {
		return nil, probe.Outcome{}, err
	}
	o.noteAll(serve.ConfigNotes(survey))
	options := probe.LaunchOptions{Download: !o.dryRun, Patience: serve.TimeoutsFor(o.Host).Launcher}
	version, outcome := probe.Launch(ctx, survey, options, survey.DryRun)
	if outcome.Plan != nil {
		outcome.Plan.Launcher.Version = string(version)
	}
	return survey, outcome, ctx.Err()
}

func (o serveOptions) noteAll(notes []string) {
	for _, note := range notes {
		o.notef("%s", note)
	}
}

func (o serveOptions) printCommand(ctx context.Context) error {
	survey, outcome, err := o.chooseLauncher(ctx, o.shell())
	if err != nil {
		return err
	}
	if outcome.Plan == nil && !o.planDownload(ctx, survey, &outcome) {
		return errors.New(serve.Diagnose(ctx, survey, outcome).Report)
	}
	o.noteAll(serve.StartNotes(o.Host, outcome))
	dryRun := serve.NewDryRun(*outcome.Plan)
	if o.json {
		return o.printJSON(dryRun)
	}
	o.print(render.Text(safetext.Command(o.shell(), dryRun.Argv...)) + "\n")
	return nil
}

// planDownload completes a dry run's outcome with the launcher that a real start would go on to.
func (o serveOptions) planDownload(ctx context.Context, survey *probe.Survey, outcome *probe.Outcome) bool {
	for i, attempt := range outcome.PassedOver {
		if attempt.Failure.Kind != probe.NotFetched {
			continue
		}
		if plan, failure := survey.PlanFor(ctx, attempt.Launcher); failure == nil {
			outcome.Plan, outcome.PassedOver = &plan, outcome.PassedOver[:i]
			o.notef("no installed lcp works, so serve would download one; this command line has not been tried")
			return true
		}
	}
	return false
}

func (o serveOptions) execServer(ctx context.Context) error {
	survey, outcome, err := o.chooseLauncher(ctx, o.Host)
	if err != nil {
		return err
	}
	if outcome.Plan == nil {
		diagnosis := serve.Diagnose(ctx, survey, outcome)
		serve.SaveStart(survey, nil, diagnosis.First, diagnosis.Report)
		return errors.New(diagnosis.Report)
	}
	notes := serve.StartNotes(o.Host, outcome)
	o.noteAll(notes)
	serve.SaveStart(survey, outcome.Plan, "", notes...)
	code, err := proc.HandOver(outcome.Plan.Command())
	if err != nil {
		return err
	}
	return exitError(code)
}
