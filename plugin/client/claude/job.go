package claude

import (
	"context"
	"errors"
	"slices"
)

// Job is an install or an uninstall of the plugin.
type Job struct {
	Plan   func(CLI, string) ([]Step, error)
	verify func(CLI, string) error
}

// The two jobs.
var (
	InstallJob   = Job{Plan: CLI.PlanInstall, verify: CLI.VerifyInstall}
	UninstallJob = Job{Plan: CLI.PlanUninstall, verify: CLI.VerifyUninstall}
)

// RunOptions say what the person agreed to, and how to show progress.
type RunOptions struct {
	// Previewed steps may displace what they said they would; with DisplaceAnything, any step may.
	Previewed        []Step
	DisplaceAnything bool
	OnWait           func()
	RunSteps         func([]Step) error
}

// Run plans again under the lock, since another job may have run since the preview.
func (job Job) Run(ctx context.Context, cli CLI, dir string, options RunOptions) error {
	unlock, err := Lock(ctx, cli.Host, options.OnWait)
	if err != nil {
		return err
	}
	defer unlock()
	steps, err := job.Plan(cli, dir)
	if err != nil {
		return err
	}
	for _, step := range steps {
		agreed := slices.ContainsFunc(options.Previewed, func(seen Step) bool { return seen.Displaces == step.Displaces })
		if step.Displaces != "" && !agreed && !options.DisplaceAnything {
			return errors.New("nothing was changed, because Claude Code's plugins changed in the meantime; run this again")
		}
	}
	if err := options.RunSteps(steps); err != nil {
		return err
	}
	return job.verify(cli, dir)
}
