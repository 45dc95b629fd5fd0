package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"lcp-configure/config/host"
)

type started[S io.Closer] struct {
	server S
	plan   Plan
}

func (s started[S]) discard() { _ = s.server.Close() }

func startLauncher[S io.Closer](ctx context.Context, c *selection, l Launcher, start Starter[S], stalled func()) (started[S], *Failure) {
	plan, failure := c.survey.PlanFor(ctx, l)
	if failure != nil {
		return started[S]{}, failure
	}
	defer c.afterSilence(c.Patience, stalled)()
	return startPlan(ctx, c, plan, start)
}

// startPlan starts one plan, and again if the start itself shows what to leave out.
func startPlan[S io.Closer](ctx context.Context, c *selection, plan Plan, start Starter[S]) (started[S], *Failure) {
	began := time.Now()
	result, unset, failure := withoutHarmfulVariables(plan.host, func(h host.Host) (started[S], *Failure) {
		reduced := plan
		reduced.host = h
		return startOnce(ctx, c, reduced, start)
	})
	plan = plan.without(unset)
	result.plan = plan
	if failure != nil && failure.Flag == flagPreload && len(plan.Options.Preload) > 0 {
		plan.Options.Preload = nil
		return startPlan(ctx, c, plan, start)
	}
	if failure == nil || !slices.Contains([]string{flagScanPython, flagScanTimeout}, failure.Flag) {
		return result, failure
	}
	c.survey.rememberFlags(ctx, plan.Launcher, c.survey.lacksScanFlags(plan.Launcher), began)
	plan, refusal := plan.withoutScanFlags(ctx)
	if refusal != nil {
		refusal.Run = failure.Run
		return result, refusal
	}
	return startOnce(ctx, c, plan, start)
}

func startOnce[S io.Closer](ctx context.Context, c *selection, plan Plan, start Starter[S]) (started[S], *Failure) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer c.afterSilence(c.Timeout, func() { cancel(context.DeadlineExceeded) })()
	server, failure := start(ctx, plan)
	if failure != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		failure.Kind, failure.Summary = Silent, fmt.Sprintf("no answer in %v", c.Timeout)
	}
	return started[S]{server: server, plan: plan}, plan.Launcher.explain(failure)
}

// afterSilence calls act once a server has been asked for that long, unless it is stopped first.
func (o LaunchOptions) afterSilence(limit time.Duration, act func()) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		if o.Asked != nil {
			select {
			case <-o.Asked:
			case <-stopped:
			}
		}
		select {
		case <-time.After(limit):
			act()
		case <-stopped:
		}
	}()
	return func() { close(stopped) }
}
