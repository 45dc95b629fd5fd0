package probe

import (
	"context"
	"sync"
)

// An attempt tries to produce a value. It calls stalled when it has been silent
// for too long to hold up the next, and carries on.
type attempt[T any] func(ctx context.Context, stalled func()) (value T, ok bool)

// race runs attempts in order of priority. Each starts when the one before it has
// failed or stalled, so a later one can only win against an earlier one that stalled.
// The losers have ended,
// and any value they produced is discarded, by the time that race returns.
func race[T any](ctx context.Context, attempts []attempt[T], discard func(T)) (winner T, won bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var running sync.WaitGroup
	var mu sync.Mutex
	for _, try := range attempts {
		if ctx.Err() != nil {
			break
		}
		yielded := make(chan struct{})
		yield := sync.OnceFunc(func() { close(yielded) })
		running.Go(func() {
			defer yield()
			if value, ok := try(ctx, yield); ok {
				mu.Lock()
				defer mu.Unlock()
				if won {
					discard(value)
					return
				}
				winner, won = value, true
				cancel()
			}
		})
		<-yielded
	}
	running.Wait()
	return winner, won
}
