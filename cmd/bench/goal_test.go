package main

import (
	"testing"
	"time"
)

func TestVerdict(t *testing.T) {
	const milli = time.Millisecond
	for _, c := range []struct {
		goal     goal
		measured comparison
		want     string
	}{
		{goal{factor: 0.2}, comparison{ours: 200 * milli, base: 1000 * milli}, "yes"},
		{goal{factor: 0.2}, comparison{ours: 204 * milli, base: 1000 * milli}, "yes, 4.0 ms over"},
		{goal{factor: 0.2}, comparison{ours: 205 * milli, base: 1000 * milli}, "**no**, 5.0 ms over"},
		{goal{added: 2 * milli}, comparison{ours: 102 * milli, base: 100 * milli}, "yes"},
		{goal{added: 2 * milli}, comparison{ours: 110 * milli, base: 100 * milli}, "**no**, 8.0 ms over"},
		{goal{factor: 1.2, noScan: true}, comparison{ours: milli, base: 100 * milli, scanned: true}, "**no**: it scanned"},
	} {
		if got := c.goal.verdict(c.measured); got != c.want {
			t.Errorf("%v with %+v: got %q, want %q", c.goal, c.measured, got, c.want)
		}
	}
}
