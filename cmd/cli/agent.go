package cli

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"lcp-configure/plugin/client/agent"
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

type agentOptions struct {
	*doctorOptions
	agent.Limits
}

// bindAgent adds --agent and its limits to doctor.
func bindAgent(cmd *cobra.Command, plain *doctorOptions) {
	options := agentOptions{doctorOptions: plain}
	flags := cmd.Flags()
	useAgent := flags.Bool("agent", false, "also have a real agent call the tool; this uses your Claude account")
	flags.StringVar(&options.Model, "model", agent.Cheap.Model, "with --agent, the `model` to ask")
	flags.IntVar(&options.MaxTurns, "max-turns", agent.Cheap.MaxTurns, "with --agent, the most `turns` to take")
	flags.Float64Var(&options.BudgetUSD, "max-budget-usd", agent.Cheap.BudgetUSD, "with --agent, the most `dollars` to spend")
	flags.DurationVar(&options.Timeout, "timeout", agent.Cheap.Timeout, "with --agent, the longest `time` to wait for it")
	for _, other := range []string{"config-only", "library", "offline"} {
		cmd.MarkFlagsMutuallyExclusive("agent", other)
	}

	withoutAgent := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *useAgent {
			return options.run(cmd.Context())
		}
		for _, name := range []string{"model", "max-turns", "max-budget-usd", "timeout"} {
			if flags.Changed(name) {
				return usageErrorf("--%s needs --agent", name)
			}
		}
		return withoutAgent(cmd, args)
	}
}

func (o agentOptions) run(ctx context.Context) error {
	switch {
	case o.MaxTurns <= 0 || o.Timeout <= 0 || o.BudgetUSD <= 0 || math.IsNaN(o.BudgetUSD) || math.IsInf(o.BudgetUSD, 0):
		return usageErrorf("--max-turns, --max-budget-usd and --timeout must be numbers above 0")
	case strings.TrimSpace(o.Model) == "" || strings.HasPrefix(o.Model, "-"):
		return usageErrorf("--model needs a model's name, such as %s", agent.Cheap.Model)
	}
	survey, err := o.open()
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	o.notef("--agent uses your Claude account: one run of %s, capped at %d turns and %g USD.", o.Model, o.MaxTurns, o.BudgetUSD)
	report := o.diagnose(ctx, survey)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	progress, erase := o.agentProgress()
	result := agent.Run(ctx, survey, agent.Options{
		Limits: o.Limits, Server: []string{program, "serve", "--project", survey.Dir}, Proof: report.Proof, Progress: progress,
	})
	erase()
	report.Add(result.Findings...)
	return o.show(ctx, survey.Dir, report, result)
}

func (o agentOptions) show(ctx context.Context, dir string, report doctor.Report, result agent.Result) error {
	report.OK = report.OK && ctx.Err() == nil
	switch page := o.page(dir); {
	case o.json:
		if err := o.printJSON(struct {
			doctor.Report
			Agent agent.Result `json:"agent"`
		}{report, result}); err != nil {
			return err
		}
	case ctx.Err() != nil:
		o.print(page.Agent(result))
	default:
		o.print(page.Agent(result) + "\n" + page.Report(report))
	}
	if !report.OK {
		return errReported
	}
	return nil
}

// agentProgress redraws one line on a terminal, and writes a line for each stage to a log.
func (o agentOptions) agentProgress() (progress func(agent.Step), erase func()) {
	draw, isTerminal := o.statusLine()
	return func(step agent.Step) {
		if isTerminal {
			draw(render.AgentStep(step))
		} else if step.State != agent.Running {
			fmt.Fprintln(o.Err, render.AgentStep(step))
		}
	}, func() { draw("") }
}
