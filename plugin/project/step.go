package project

import (
	"context"
	"io"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/install"
	"lcp-configure/probe/repair"
)

// StepKind is the part of the set-up that a step changes. A plan runs its steps in this order.
type StepKind int

// The kinds of step.
const (
	StepEnvironment StepKind = iota // creates, repairs or syncs an environment, which may run the project's code
	StepCommand                     // any other fix that is a script
	StepInstall                     // installs, upgrades or reinstalls lcp
	StepConfig
	StepClient
)

// Step is one change, with all that a person needs to see before agreeing to it.
type Step struct {
	Kind  StepKind
	Label string
	// Fix is what Run carries out; nil for StepClient.
	Fix    doctor.Fix
	Script shell.Script
	// Change is the edit of StepConfig.
	Change *repair.Change
	Notes  []string
	// Risk says what the step deletes or displaces. Such a step needs a yes of its own.
	Risk string
	// Next is what the person does in the client for StepClient to take effect.
	Next string
	// Alternatives are other ways to the same end.
	Alternatives []Step

	run func(ctx context.Context, output io.Writer) error
}

// StepID is equal for two steps that would do the same.
type StepID string

// ID identifies the step across plans.
func (s Step) ID() StepID {
	if remedy, editsConfig := s.Fix.(doctor.Remedy); editsConfig {
		return StepID(remedy.String())
	}
	if len(s.Script) == 0 {
		return StepID(s.Label)
	}
	return StepID(s.Script.Line(host.Linux))
}

// Run carries the step out, and writes its output a line at a time. The context's end stops its process tree.
func (s Step) Run(ctx context.Context, output io.Writer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.run(ctx, output)
}

func fixStep(survey *probe.Survey, kind StepKind, fix doctor.Fix, script shell.Script) Step {
	step := Step{Kind: kind, Label: fix.Summary().Label, Fix: fix, Script: script}
	step.run = func(ctx context.Context, output io.Writer) error { return repair.Apply(ctx, survey, fix, output) }
	if fix.Summary().DeletesEnvironment {
		step.Risk = "This deletes an environment, with every package in it. Those that the project does not declare are not put back."
	}
	return step
}

func scriptStep(survey *probe.Survey, topic doctor.Topic, fix doctor.RunScript) Step {
	if topic == doctor.TopicScan {
		return fixStep(survey, StepEnvironment, fix, fix.Script)
	}
	return fixStep(survey, StepCommand, fix, fix.Script)
}

// InstallSteps lists the ways to get a working lcp, best first. Those that change the project's environment come last.
func InstallSteps(survey *probe.Survey, report doctor.Report) (steps []Step) {
	for _, plan := range report.Installs() {
		steps = append(steps, installStep(survey, plan))
	}
	return steps
}

func installStep(survey *probe.Survey, plan install.Plan) Step {
	step := fixStep(survey, StepInstall, doctor.Install{Plan: plan}, plan.Script)
	if plan.InProject {
		step.Notes = []string{"This puts lcp and its dependencies into the project's environment."}
	}
	return step
}

// InstallsIntoProject is true of an install that runs only if the person picks it.
func (s Step) InstallsIntoProject() bool {
	fix, installs := s.Fix.(doctor.Install)
	return installs && fix.Plan.InProject
}

// unlessProvided skips an install if an earlier step has brought lcp, as a sync does where the project depends on it.
func unlessProvided(step Step, before *probe.Survey) Step {
	run := step.run
	step.run = func(ctx context.Context, output io.Writer) error {
		launcher, _ := Open(before.Host, before.Dir).Pick(ctx, probe.LaunchOptions{})
		wasThere := func(old probe.Launcher) bool { return old.Flaw == nil && old.Argv[0] == launcher.Argv[0] }
		if launcher == nil || launcher.Origin != probe.FromProject || slices.ContainsFunc(before.Launchers, wasThere) {
			return run(ctx, output)
		}
		_, err := io.WriteString(output, "Skipped: the project's environment now has lcp.\n")
		return err
	}
	return step
}

// configStep is false for a remedy that needs more answers, such as an allow-list that could not be read.
func configStep(survey *probe.Survey, remedy doctor.Remedy) (step Step, ok bool) {
	change, err := repair.Propose(survey, remedy)
	if err != nil || change.Draft.File().Fatal() != nil || len(change.Draft.Changes()) == 0 {
		return step, false
	}
	step = Step{Kind: StepConfig, Label: "Repair the config", Fix: remedy, Change: change}
	step.run = func(ctx context.Context, _ io.Writer) error { return change.ProbeAndSave(ctx) }
	return step, true
}
