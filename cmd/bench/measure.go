package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"lcp-configure/probe/library"
	"lcp-configure/probe/probetest"
)

type bench struct {
	t      probetest.T
	binary string
	scale  scale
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
		middle[i] = median(times[i])
	}
	return middle
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// process times a command to its end. Another exit code means that something else was timed.
func (b bench) process(box *probetest.Sandbox, wantCode int, command func() *exec.Cmd) sample {
	return b.checked(box, command, func(result probetest.Result) bool { return result.Code == wantCode })
}

// printing is process for a command that must succeed and print some text.
func (b bench) printing(box *probetest.Sandbox, text string, command func() *exec.Cmd) sample {
	return b.checked(box, command, func(result probetest.Result) bool { return result.Code == 0 && strings.Contains(result.Stdout, text) })
}

func (b bench) checked(box *probetest.Sandbox, command func() *exec.Cmd, isExpected func(probetest.Result) bool) sample {
	return func() time.Duration {
		cmd := command()
		var result probetest.Result
		took := timed(func() { result = box.Finish(cmd) })
		if !isExpected(result) {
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

// forgetScans empties the store of scans, and leaves the rest of the cache.
func (b bench) forgetScans(box *probetest.Sandbox) {
	b.check(os.RemoveAll(library.NewStore(box.Host()).Dir))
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

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

func list(items []string) string { return strings.Join(items, ", ") }

func ratio(ours, base time.Duration) string {
	return fmt.Sprintf("%.3gx", float64(ours)/float64(base))
}
