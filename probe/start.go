package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"lcp-configure/config/host"
)

type started[S io.Closer] struct {
	server         S
	plan           Plan
	preloadFailure *Failure
}

func (s started[S]) discard() { _ = s.server.Close() }

// startLauncher starts one launcher, and without its preloads if they stall or end it.
func startLauncher[S io.Closer](ctx context.Context, c *selection, l Launcher, start Starter[S], stalled func()) (started[S], *Failure) {
	plan, failure := c.survey.PlanFor(ctx, l)
	if failure != nil {
		return started[S]{}, failure
	}
	var asPlanned, withoutPreloads atomic.Pointer[Failure]
	tryPlan := func(plan Plan, failed *atomic.Pointer[Failure]) attempt[started[S]] {
		return func(ctx context.Context, stalled func()) (started[S], bool) {
			if earlier := asPlanned.Load(); earlier != nil && earlier.Kind == TooOld && earlier.Flag != flagPreload {
				return started[S]{}, false
			}
			defer c.afterSilence(c.Patience, stalled)()
			result, failure := startPlan(ctx, c, plan, start)
			if ctx.Err() == nil {
				failed.Store(failure)
			}
			return result, failure == nil
		}
	}
	attempts := []attempt[started[S]]{tryPlan(plan, &asPlanned)}
	if bare := plan; len(plan.Options.Preload) > 0 {
		bare.Options.Preload = nil
		attempts = append(attempts, tryPlan(bare, &withoutPreloads))
	}
	result, won := race(ctx, attempts, stalled, started[S].discard)
	if !won {
		return result, cmp.Or(withoutPreloads.Load(), asPlanned.Load(), c.noAnswerInTime())
	}
	if len(result.plan.Options.Preload) < len(plan.Options.Preload) {
		result.preloadFailure = cmp.Or(asPlanned.Load(), c.noAnswerInTime())
	}
	return result, nil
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
	if failure == nil || !slices.Contains([]string{flagScanPython, flagScanTimeout}, failure.Flag) {
		return result, failure
	}
	c.survey.rememberFlags(ctx, plan.Launcher, c.survey.lacksScanFlags(plan.Launcher), began)
	plan, refusal := plan.withoutScanFlags()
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
