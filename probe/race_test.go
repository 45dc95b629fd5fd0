package probe

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// The winner is the first to answer among those that may run: each attempt may
// once all before it have failed or stalled.
func TestRaceAgreesWithItsRule(t *testing.T) {
	const patience = 8 * time.Second
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 300 {
		synctest.Test(t, func(t *testing.T) {
			var attempts []attempt[int]
			var running atomic.Int32
			want, wantAt, start := -1, time.Hour, time.Duration(0)
			for i := range 1 + random.IntN(5) {
				// Distinct powers of two keep any two moments apart.
				takes, succeeds := time.Duration(random.IntN(20))*time.Second+1<<i, random.IntN(2) == 0
				if succeeds && start+takes < wantAt {
					want, wantAt = i, start+takes
				}
				start += min(takes, patience)
				attempts = append(attempts, func(ctx context.Context, stalled func()) (int, bool) {
					running.Add(1)
					defer running.Add(-1)
					defer time.AfterFunc(patience, stalled).Stop()
					select {
					case <-time.After(takes):
						return i, succeeds
					case <-ctx.Done():
						return i, false
					}
				})
			}
			got, won := race(t.Context(), attempts, func(int) {})
			if won != (want >= 0) || won && got != want || running.Load() != 0 {
				t.Errorf("round %d: %d won (%v), want %d; %d still run", round, got, won, want, running.Load())
			}
		})
	}
}
