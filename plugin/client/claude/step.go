package claude

import (
	"context"
	"fmt"
)

// A Step is one part of an install or an uninstall. Nothing changes until Do is called.
type Step struct {
	What string
	// Args are claude's, if the step is one of its commands.
	Args []string
	// Displaces says why the step needs consent, if it changes what someone else set up.
	Displaces string
	Do        func(ctx context.Context) error
}

func (c CLI) step(dir, what string, args ...string) Step {
	args = append([]string{"plugin"}, args...)
	return Step{What: what, Args: args, Do: func(ctx context.Context) error {
		_, err := c.Run(ctx, dir, args...)
		return err
	}}
}

// nothingLeft turns a plan that still has steps into an error.
func nothingLeft(steps []Step, err error) error {
	if err == nil && len(steps) > 0 {
		return fmt.Errorf("claude reported success, but its settings show that this is still to do: %s", steps[0].What)
	}
	return err
}
