package project

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/config/shell"
	"lcp-configure/plugin/client"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/self"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

const pluginOrConnection = "The plugin adds skills and hooks; a plain connection is only the server."

// clientSteps lists the ways to have an agent start lcp, the plugin first. The first is
// wanted unless the person has switched lcp off somewhere, or it would displace something.
func clientSteps(survey *probe.Survey, problems []Problem) (ways []Step, wanted bool) {
	statuses := client.List(survey.Host, survey.Dir)
	state := claude.ReadState(survey.Host, survey.Dir)
	upstream, _ := state.Plugin(claude.UpstreamID)
	ours, installed := state.Plugin(claude.PluginID)
	connected := slices.ContainsFunc(statuses, client.Status.StartsLCP)
	switchedOff := installed && !ours.Enabled || state.PluginServerOff ||
		slices.ContainsFunc(statuses, func(s client.Status) bool { return s.State == client.Disabled })
	needsRepair := slices.ContainsFunc(problems, callsForPlugin)
	if step, ok := pluginStep(survey); ok && (!connected || upstream.Enabled || needsRepair) {
		ways = append(ways, step)
	}
	for _, status := range statuses {
		if connected || !status.Found || status.State == client.Unreadable {
			continue
		}
		if step, ok := connectStep(survey, status.Client); ok {
			ways = append(ways, step)
		}
	}
	return ways, len(ways) > 0 && ways[0].Risk == "" && !switchedOff
}

func callsForPlugin(problem Problem) bool {
	fix, reruns := problem.Fix.(doctor.Rerun)
	return reruns && slices.Equal(fix.Args, []string{"plugin", "install"})
}

func pluginLabel(survey *probe.Survey) string {
	state := claude.ReadState(survey.Host, survey.Dir)
	if upstream, _ := state.Plugin(claude.UpstreamID); upstream.Enabled {
		return "Switch Claude Code from lcp's own plugin to this one"
	}
	if ours, _ := state.Plugin(claude.PluginID); ours.Enabled {
		return "Update the Claude Code plugin"
	}
	return "Install the Claude Code plugin"
}

func pluginStep(survey *probe.Survey) (step Step, ok bool) {
	cli, found := claude.Find(survey.Host)
	if !found {
		return step, false
	}
	previewed, err := cli.PlanInstall(survey.Dir)
	if err != nil || len(previewed) == 0 {
		return step, false
	}
	step = Step{
		Kind: StepClient, Label: pluginLabel(survey), Notes: []string{pluginOrConnection}, Risk: displaced(previewed),
		Next: "Start Claude Code here, or type /reload-plugins in an open session.",
	}
	for _, part := range previewed {
		if part.Args != nil {
			step.Script = append(step.Script, shell.Run(append([]string{"claude"}, part.Args...)...)...)
		}
	}
	step.run = func(ctx context.Context, output io.Writer) error {
		return claude.InstallJob.Run(ctx, cli, survey.Dir, claude.RunOptions{
			Previewed: previewed,
			OnWait:    func() { fmt.Fprintln(output, "Waiting for another plugin install or uninstall to finish") },
			RunSteps:  func(steps []claude.Step) error { return runPluginSteps(ctx, steps, output) },
		})
	}
	return step, true
}

func displaced(steps []claude.Step) string {
	var reasons []string
	for _, step := range steps {
		if step.Displaces != "" {
			reasons = append(reasons, step.Displaces)
		}
	}
	return strings.Join(reasons, " ")
}

func runPluginSteps(ctx context.Context, steps []claude.Step, output io.Writer) error {
	for _, step := range steps {
		fmt.Fprintln(output, safetext.Line(step.What))
		if err := step.Do(ctx); err != nil {
			return err
		}
	}
	return nil
}

// connectStep plans an entry that the client could start. One in a project's file finds
// this program by name, so off PATH it takes the user's own file, which holds a full path.
func connectStep(survey *probe.Survey, c *client.Client) (step Step, ok bool) {
	h, dir := survey.Host, survey.Dir
	step = Step{Kind: StepClient, Label: "Connect " + c.Title, Next: c.Next}
	plan, err := c.Connect(h, dir, !h.CanBeProject(dir))
	if _, onPath := h.LookPath(self.Name); err == nil && plan.Scope == client.Project && !onPath {
		step.Label += " for every project"
		plan, err = c.Connect(h, dir, true)
	}
	if err != nil || !plan.Needed() {
		return step, false
	}
	for _, argv := range plan.Commands {
		step.Script = append(step.Script, shell.Run(argv...)...)
	}
	step.Notes = append([]string{`Adds the server "lcp" to ` + h.Shorten(dir, plan.Path) + "."}, plan.Notes...)
	if plan.Conflict {
		step.Risk = c.Title + " has another lcp entry, which this replaces. " + plan.RestoreCommand() + " brings it back."
	}
	step.run = func(ctx context.Context, _ io.Writer) error { return plan.Apply(ctx) }
	return step, true
}
