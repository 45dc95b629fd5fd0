package probe

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// selection checks a survey's launchers side by side and lets them try in order.
type selection struct {
	LaunchOptions
	survey     *Survey
	candidates []*candidate
	winner     int // len(candidates) while there is none

	ctx      context.Context // checks run ahead of the race and end with the selection
	cancel   context.CancelFunc
	checking sync.WaitGroup
	offline  atomic.Bool // a download has found the index out of reach
}

// candidate is one launcher in a selection. Its launcher and failure are settled once checked is closed.
type candidate struct {
	index    int
	launcher Launcher
	failure  *Failure
	tried    bool // it passed its check

	begin   sync.Once
	began   time.Time
	checked chan struct{}
}

func newSelection(ctx context.Context, s *Survey, options LaunchOptions) *selection {
	options.Patience = cmp.Or(options.Patience, DefaultPatience)
	options.Timeout = cmp.Or(options.Timeout, importTimeout)
	c := &selection{LaunchOptions: options, survey: s, winner: len(s.Launchers)}
	c.ctx, c.cancel = context.WithCancel(ctx)
	for i, launcher := range s.Launchers {
		c.candidates = append(c.candidates, &candidate{index: i, launcher: launcher, checked: make(chan struct{})})
	}
	return c
}

// end stops the checks that ran ahead and were not needed.
func (c *selection) end() {
	c.cancel()
	c.checking.Wait()
}

// run lets each launcher that passes its check try, in order, until one succeeds.
func run[T any](c *selection, try func(context.Context, *candidate, func()) (T, *Failure), discard func(T)) (winner T, won bool) {
	type ranked struct {
		value T
		index int
	}
	attempts := make([]attempt[ranked], len(c.candidates))
	for i, e := range c.candidates {
		attempts[i] = func(ctx context.Context, stalled func()) (result ranked, ok bool) {
			if !c.await(ctx, e, stalled) {
				return result, false
			}
			if e.failure == nil {
				e.tried = true
				value, failure := try(ctx, e, stalled)
				if failure != nil && ctx.Err() != nil {
					return result, false
				}
				result, e.failure = ranked{value, i}, failure
			}
			c.report(launcherEvent(i, e.launcher, e.failure))
			return result, e.failure == nil
		}
	}
	first, won := race(c.ctx, attempts, func(late ranked) { discard(late.value) })
	if won {
		c.winner = first.index
	}
	return first.value, won
}

// checkAheadDelay is how long a check may take before those behind it begin too.
// The usual one is done by then, and shares the processor with no other.
const checkAheadDelay = 100 * time.Millisecond

// await waits for a candidate's check, and reports false if the race ends first.
func (c *selection) await(ctx context.Context, e *candidate, stalled func()) bool {
	c.beginCheck(e)
	select {
	case <-e.checked: // however long ago it began, it has not been silent
		return true
	default:
	}
	var slow, silent <-chan time.Time
	if c.survey.Launchers[e.index].Form != Online { // downloads go one at a time
		slow, silent = time.After(checkAheadDelay), time.After(time.Until(e.began.Add(c.Patience)))
	}
	for {
		select {
		case <-e.checked:
			return true
		case <-ctx.Done():
			return false
		case <-slow:
			c.checkAhead(e.index)
		case <-silent:
			stalled()
		}
	}
}

func (c *selection) checkAhead(after int) {
	for _, e := range c.candidates[after+1:] {
		if c.survey.Launchers[e.index].Origin != FromDownload {
			c.beginCheck(e)
		}
	}
}

// beginCheck is only called from within the race, so never while the selection ends.
func (c *selection) beginCheck(e *candidate) {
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

func (c *selection) check(index int) (Launcher, *Failure) {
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

func (c *selection) report(event Event) {
	if c.Report != nil {
		c.Report(event)
	}
}

// passedOver ends the selection and lists the launchers ahead of the winner.
func (c *selection) passedOver() []Attempt {
	c.end()
	passed := make([]Attempt, c.winner)
	for i, e := range c.candidates[:c.winner] {
		passed[i] = Attempt{Launcher: e.launcher, Failure: cmp.Or(e.failure, c.noAnswerInTime())}
	}
	return passed
}

// noAnswerInTime is the failure of a candidate that was still silent when another answered.
func (c *selection) noAnswerInTime() *Failure {
	return &Failure{Kind: Silent, Summary: fmt.Sprintf("no answer in %v", c.Patience)}
}
