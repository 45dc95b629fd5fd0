package flow

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheHeadStartCountsFromTheFirstJobOnly(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const headStart = time.Second
		j := newJobs(t.Context(), headStart)
		defer j.close()
		time.Sleep(time.Minute) // a long discovery
		for _, want := range []time.Duration{headStart, 0} {
			spawned, waited := time.Now(), make(chan time.Duration)
			j.spawn(func() { waited <- time.Since(spawned) })
			if got := <-waited; got != want {
				t.Errorf("a job waited %v, want %v", got, want)
			}
		}
	})
}
