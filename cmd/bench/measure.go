package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"lcp-configure/probe/probetest"
)

// How many rounds a median is taken over.
const (
	slowRounds  = 15  // for what starts Python's imports
	quickRounds = 101 // for what takes milliseconds
)

type bench struct {
	t      probetest.T
	binary string
}

// A sample does something once and says how long the part that counts took.
type sample func() time.Duration

// medians takes the samples in turn, so that they share the machine's noise.
// The first round only warms the caches.
func medians(rounds int, samples ...sample) []time.Duration {
	times := make([][]time.Duration, len(samples))
	for round := range rounds + 1 {
		for i, take := range samples {
			if took := take(); round > 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	middle := make([]time.Duration, len(samples))
	for i := range times {
		slices.Sort(times[i])
		middle[i] = times[i][rounds/2]
	}
	return middle
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// process times a command to its end. Another exit code means that something else was timed.
func (b bench) process(box *probetest.Sandbox, wantCode int, command func() *exec.Cmd) sample {
	return func() time.Duration {
		cmd := command()
		var result probetest.Result
		took := timed(func() { result = box.Finish(cmd) })
		if result.Code != wantCode {
			b.t.Fatalf("%q: %+v", cmd.Args, result)
		}
		return took
	}
}

// ours is a command line of lcp-configure.
func (b bench) ours(box *probetest.Sandbox, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return box.Program(b.binary, args...) }
}

// cold takes a sample as on a first ever run: with lcp-configure's cache empty.
func (b bench) cold(box *probetest.Sandbox, take sample) sample {
	return func() time.Duration {
		b.check(os.RemoveAll(box.Host().CacheDir()))
		return take()
	}
}

func (b bench) check(err error) {
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}

func header(columns ...string) {
	row(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func ms(d time.Duration) string {
	value := d.Seconds() * 1000
	switch {
	case value >= 20:
		return fmt.Sprintf("%.0f ms", value)
	case value >= 1:
		return fmt.Sprintf("%.1f ms", value)
	}
	return fmt.Sprintf("%.2f ms", value)
}

func ratio(ours, base time.Duration) string {
	return fmt.Sprintf("%.3gx", float64(ours)/float64(base))
}
