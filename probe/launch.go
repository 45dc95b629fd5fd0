package probe

import (
	"context"
	"io"
	"time"

	"lcp-configure/config"
)

// DefaultPatience is how long a silent candidate holds up the next. Slow is not
// dead, so it is only ended when another has answered.
const DefaultPatience = 8 * time.Second

// A Starter starts the planned server and returns once it has answered. It
// ends what it started if it fails, or if the context ends first; a server
// that it returns must outlive the context. Calls may overlap.
type Starter[S io.Closer] func(ctx context.Context, plan Plan) (S, *Failure)

// LaunchOptions say how far a launch may go.
type LaunchOptions struct {
	// Download lets the launchers that download be tried.
	Download bool
	// Patience replaces the 8 s for which a silent candidate holds up the next.
	Patience time.Duration
	// Timeout replaces the 30 s after which a silent server is given up.
	Timeout time.Duration
	// Asked, if set, is closed once there is something to ask a server. Until
	// then its silence does not count.
	Asked <-chan struct{}
	// Report, if set, hears of each launcher's progress, from several goroutines.
	Report func(Event)
}

// Attempt is a launcher that was passed over.
type Attempt struct {
	Launcher Launcher
	Failure  *Failure
}

// Outcome is how a launch went. Plan is set if a server started.
type Outcome struct {
	Plan *Plan
	// ConfigProblem and ScanFailure each stop a launch before any launcher is tried.
	ConfigProblem *config.Problem
	ScanFailure   *Failure
	// PassedOver are the launchers ahead of the chosen one, or all if there is none.
	PassedOver []Attempt
}

// WouldDownload is the first launcher that was passed over only because it downloads.
func (o Outcome) WouldDownload() (launcher Launcher, found bool) {
	for _, attempt := range o.PassedOver {
		if attempt.Failure.Kind == NotFetched {
			return attempt.Launcher, true
		}
	}
	return Launcher{}, false
}

// Launch starts the first launcher, by priority, that works.
func Launch[S io.Closer](ctx context.Context, s *Survey, options LaunchOptions, start Starter[S]) (server S, outcome Outcome) {
	outcome.ConfigProblem = s.ConfigProblem()
	if outcome.ConfigProblem != nil {
		return server, outcome
	}
	outcome.ScanFailure = s.checkScan(ctx)
	if outcome.ScanFailure != nil {
		return server, outcome
	}
	c := newSelection(ctx, s, options)
	defer c.end()
	winner, won := run(c, func(ctx context.Context, e *candidate, stalled func()) (started[S], *Failure) {
		return startLauncher(ctx, c, e.launcher, start, stalled)
	}, started[S].discard)
	outcome.PassedOver = c.passedOver()
	if ctx.Err() == nil {
		c.recordFailedStarts()
	}
	if won {
		outcome.Plan = &winner.plan
	}
	return winner.server, outcome
}

// Pick finds the first launcher, by priority, that answers --version, whatever
// the state of the config and the scan interpreter. It starts no server.
func (s *Survey) Pick(ctx context.Context, options LaunchOptions) (picked *Launcher, passedOver []Attempt) {
	c := newSelection(ctx, s, options)
	defer c.end()
	picked, _ = run(c, func(ctx context.Context, e *candidate, stalled func()) (*Launcher, *Failure) {
		defer time.AfterFunc(c.Patience, stalled).Stop()
		launcher, failure := s.askVersion(ctx, e.launcher)
		return &launcher, failure
	}, func(*Launcher) {})
	return picked, c.passedOver()
}

func (s *Survey) checkScan(ctx context.Context) *Failure {
	if s.ScanFault != nil {
		return envFailure(s.ScanFault)
	}
	if s.Scan == nil {
		return nil
	}
	_, failure := s.ProbeInterpreter(ctx, *s.Scan)
	return failure
}
