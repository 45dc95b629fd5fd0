package probe

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// Role tells a launcher from a scan interpreter.
type Role string

// The two roles.
const (
	RoleLauncher Role = "launcher"
	RoleScan     Role = "scan"
)

// State is how far a candidate's probe has come.
type State int

// The states, in the order they occur.
const (
	Waiting State = iota
	Probing
	Passed
	Failed
)

// Event is news of one candidate.
type Event struct {
	Role  Role
	Index int // into the survey's Launchers or Interpreters
	State State

	Launcher Launcher // for RoleLauncher, with all that has been learnt
	Python   *Python  // for RoleScan, once Passed
	Failure  *Failure // once Failed
}

func launcherEvent(index int, launcher Launcher, failure *Failure) Event {
	return Event{Role: RoleLauncher, Index: index, State: stateAfter(failure), Launcher: launcher, Failure: failure}
}

func stateAfter(failure *Failure) State {
	if failure != nil {
		return Failed
	}
	return Passed
}

// slotTime is how long a probe counts as busy. One that takes longer may hang,
// and must not keep the others waiting.
const slotTime = time.Second

// ProbeAll probes every candidate, side by side, and returns when all have
// ended. It downloads nothing. Reports come from several goroutines.
func (s *Survey) ProbeAll(ctx context.Context, report func(Event)) {
	var running sync.WaitGroup
	each := func(role Role, count int, probe func(index int) Event) {
		slots := make(chan struct{}, runtime.NumCPU()+1)
		for i := range count {
			select {
			case slots <- struct{}{}:
			case <-ctx.Done():
				return
			}
			running.Go(func() {
				free := sync.OnceFunc(func() { <-slots })
				defer free()
				defer time.AfterFunc(slotTime, free).Stop()
				report(Event{Role: role, Index: i, State: Probing})
				if event := probe(i); ctx.Err() == nil {
					report(event)
				}
			})
		}
	}
	running.Go(func() {
		each(RoleLauncher, len(s.Launchers), func(i int) Event {
			launcher, failure := s.ProbeLauncher(ctx, s.Launchers[i])
			return launcherEvent(i, launcher, failure)
		})
	})
	each(RoleScan, len(s.Interpreters), func(i int) Event {
		python, failure := s.ProbeInterpreter(ctx, s.Interpreters[i])
		return Event{Role: RoleScan, Index: i, State: stateAfter(failure), Python: python, Failure: failure}
	})
	running.Wait()
}
