package main

import (
	"fmt"
	"time"
)

// tolerance is how far past its limit a time may be and still meet a goal.
const tolerance = 5 * time.Millisecond

// A goal limits our time to a multiple of another, or to a fixed time more than it.
type goal struct {
	factor float64
	added  time.Duration
	noScan bool
}

// A comparison is our time beside the one that its goal refers to.
type comparison struct {
	ours, base time.Duration
	scanned    bool // by ours, in any round
}

func (g goal) String() string {
	switch {
	case g.added > 0:
		return fmt.Sprintf("%d ms added", g.added.Milliseconds())
	case g.noScan:
		return fmt.Sprintf("no scan; %gx", g.factor)
	}
	return fmt.Sprintf("%gx", g.factor)
}

func (g goal) limit(base time.Duration) time.Duration {
	if g.added > 0 {
		return base + g.added
	}
	return time.Duration(g.factor * float64(base))
}

// result is in the goal's own unit.
func (g goal) result(c comparison) string {
	if g.added > 0 {
		return ms(c.ours-c.base) + " added"
	}
	return ratio(c.ours, c.base)
}

func (g goal) verdict(c comparison) string {
	switch gap := c.ours - g.limit(c.base); {
	case g.noScan && c.scanned:
		return "**no**: it scanned"
	case gap <= 0:
		return "yes"
	case gap < tolerance:
		return "yes, " + ms(gap) + " over"
	default:
		return "**no**, " + ms(gap) + " over"
	}
}

func goalHeader() {
	header("Wait for", "Input", "Server", "Ours", "Beside", "Its time", "Result", "Goal", "Met")
}

// A goalRow is what the rows of one goal have in common.
type goalRow struct {
	wait, beside string
	goal         goal
}

func (r goalRow) print(input, server string, c comparison) {
	row(r.wait, input, server, ms(c.ours), r.beside, ms(c.base), r.goal.result(c), r.goal.String(), r.goal.verdict(c))
}
