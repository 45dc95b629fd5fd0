package probe

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// contest checks a survey's launchers side by side and lets them try in order.
type contest struct {
	LaunchOptions
	survey  *Survey
	entries []*entry
	winner  int // len(entries) while there is none

	ctx      context.Context // checks run ahead of the race and end with the contest
	cancel   context.CancelFunc
	checking sync.WaitGroup
	offline  atomic.Bool // a download has found the index out of reach
}

// entry is one launcher in a contest. Its launcher and failure are settled once checked is closed.
type entry struct {
	index    int
	launcher Launcher
	failure  *Failure

	begin   sync.Once
	began   time.Time
	checked chan struct{}
}

func newContest(ctx context.Context, s *Survey, options LaunchOptions) *contest {
	options.Patience = cmp.Or(options.Patience, DefaultPatience)
	options.Timeout = cmp.Or(options.Timeout, importTimeout)
	c := &contest{LaunchOptions: options, survey: s, winner: len(s.Launchers)}
	c.ctx, c.cancel = context.WithCancel(ctx)
	for i, launcher := range s.Launchers {
		c.entries = append(c.entries, &entry{index: i, launcher: launcher, checked: make(chan struct{})})
	}
	return c
}

// end stops the checks that ran ahead and were not needed.
func (c *contest) end() {
	c.cancel()
	c.checking.Wait()
}

// run lets each launcher that passes its check try, in order, until one succeeds.
func run[T any](c *contest, try func(context.Context, *entry, func()) (T, *Failure), discard func(T)) (winner T, won bool) {
	type placed struct {
		value T
		index int
	}
	entrants := make([]entrant[placed], len(c.entries))
	for i, e := range c.entries {
		entrants[i] = func(ctx context.Context, stalled func()) (result placed, ok bool) {
			if !c.await(ctx, e, stalled) {
				return result, false
			}
			if e.failure == nil {
				value, failure := try(ctx, e, stalled)
				if failure != nil && ctx.Err() != nil {
					return result, false
				}
				result, e.failure = placed{value, i}, failure
			}
			c.report(launcherEvent(i, e.launcher, e.failure))
			return result, e.failure == nil
		}
	}
	first, won := race(c.ctx, entrants, func() {}, func(late placed) { discard(late.value) })
	if won {
		c.winner = first.index
	}
	return first.value, won
}

// runAheadDelay is how long a check may take before those behind it begin too.
// The usual one is done by then, and shares the processor with no other.
const runAheadDelay = 100 * time.Millisecond

// await waits for an entry's check, and reports false if the race ends first.
func (c *contest) await(ctx context.Context, e *entry, stalled func()) bool {
	c.beginCheck(e)
	select {
	case <-e.checked: // however long ago it began, it has not been silent
		return true
	default:
	}
	var slow, outOfPatience <-chan time.Time
	if c.survey.Launchers[e.index].Form != Online { // downloads go one at a time
		slow, outOfPatience = time.After(runAheadDelay), time.After(time.Until(e.began.Add(c.Patience)))
	}
	for {
		select {
		case <-e.checked:
			return true
		case <-ctx.Done():
			return false
		case <-slow:
			c.runAhead(e.index)
		case <-outOfPatience:
			stalled()
		}
	}
}

func (c *contest) runAhead(after int) {
	for _, e := range c.entries[after+1:] {
		if c.survey.Launchers[e.index].Origin != FromDownload {
			c.beginCheck(e)
		}
	}
}

// beginCheck is only called from within the race, so never while the contest ends.
func (c *contest) beginCheck(e *entry) {
	e.begin.Do(func() {
		e.began = time.Now()
		c.checking.Go(func() {
			launcher, failure := c.check(e.index)
			if c.ctx.Err() == nil {
				e.launcher, e.failure = launcher, failure
				close(e.checked)
			}
		})
	})
}

func (c *contest) check(index int) (Launcher, *Failure) {
	launcher := c.survey.Launchers[index]
	switch {
	case launcher.Form == Online && !c.Download:
		return launcher, notFetched()
	case launcher.Form == Online && c.offline.Load():
		return launcher, &Failure{Kind: Unreachable, Summary: "not tried: the package index is out of reach"}
	}
	c.report(Event{Role: RoleLauncher, Index: index, State: Probing, Launcher: launcher})
	launcher, failure := c.survey.check(c.ctx, launcher)
	if failure != nil && failure.Kind == Unreachable {
		c.offline.Store(true)
	}
	return launcher, failure
}

func (c *contest) report(event Event) {
	if c.Report != nil {
		c.Report(event)
	}
}

// passedOver ends the contest and lists the launchers ahead of the winner.
func (c *contest) passedOver() []Attempt {
	c.end()
	attempts := make([]Attempt, c.winner)
	for i, e := range c.entries[:c.winner] {
		attempts[i] = Attempt{Launcher: e.launcher, Failure: cmp.Or(e.failure, c.outwaited())}
	}
	return attempts
}

// outwaited is the failure of a candidate that was still silent when another answered.
func (c *contest) outwaited() *Failure {
	return &Failure{Kind: Silent, Summary: fmt.Sprintf("no answer in %v", c.Patience)}
}
