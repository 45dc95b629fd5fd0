package serve

import (
	"context"
	"sync"

	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// starter is the probe.Starter of one launch. An install's script and its python -m lcp run the same
// imports, so a second boot would only slow the first: each waits until the other has failed.
func (s *session) starter() probe.Starter[*server] {
	var locks bootLocks
	return func(ctx context.Context, plan probe.Plan) (*server, *probe.Failure) {
		if form := plan.Launcher.Form; form != probe.Script && form != probe.Module {
			return s.startServer(ctx, plan)
		}
		lock := locks.of(plan.Launcher.Env)
		select {
		case lock <- struct{}{}:
		case <-ctx.Done():
			return nil, &probe.Failure{Kind: probe.Silent, Summary: "not started: the same install was still starting"}
		}
		srv, failure := s.startServer(ctx, plan)
		if failure != nil && ctx.Err() == nil {
			<-lock
		}
		return srv, failure
	}
}

// bootLocks has one lock for each environment.
type bootLocks struct {
	mu    sync.Mutex
	locks []bootLock
}

type bootLock struct {
	env  locate.Env
	held chan struct{}
}

func (b *bootLocks) of(env locate.Env) chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, lock := range b.locks {
		if locate.SameEnv(lock.env, env) {
			return lock.held
		}
	}
	lock := bootLock{env: env, held: make(chan struct{}, 1)}
	b.locks = append(b.locks, lock)
	return lock.held
}
