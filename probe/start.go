package probe

import (
	"context"
	"fmt"
	"io"
	"lcp-configure/config/host"
	"slices"
	"time"
)

// startPlan starts one plan, and again if the start itself shows what to leave out.
func startPlan[S io.Closer](ctx context.Context, c *contest, plan Plan, start Starter[S]) (started[S], *Failure) {
	began := time.Now()
	result, unset, failure := withoutHarmfulVariables(plan.host, func(h host.Host) (started[S], *Failure) {
		reduced := plan
		reduced.host = h
		return startOnce(ctx, c.Timeout, reduced, start)
	})
	plan = plan.without(unset)
	result.plan = plan
	if failure == nil || !slices.Contains([]string{flagScanPython, flagScanTimeout}, failure.Flag) {
		return result, failure
	}
	c.survey.rememberFlags(ctx, plan.Launcher, c.survey.lacksScanFlags(plan.Launcher), began)
	plan, refusal := plan.withoutScanFlags()
	if refusal != nil {
		refusal.Run = failure.Run
		return result, refusal
	}
	return startOnce(ctx, c.Timeout, plan, start)
}

func startOnce[S io.Closer](ctx context.Context, timeout time.Duration, plan Plan, start Starter[S]) (started[S], *Failure) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	server, failure := start(ctx, plan)
	if failure != nil && ctx.Err() == context.DeadlineExceeded {
		failure.Kind, failure.Summary = Silent, fmt.Sprintf("no answer in %v", timeout)
	}
	return started[S]{server: server, plan: plan}, plan.Launcher.explain(failure)
}
