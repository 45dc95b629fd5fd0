package main

import (
	"strconv"
	"time"

	"lcp-configure/probe/probetest"
)

// benchSizes times every interface on a usual machine and a large one. The
// stand-in starts at once here, so that the times are lcp-configure's own.
func benchSizes(b bench) {
	small, big := b.machine(usual), b.machine(large)
	header("Interface", "Usual, cold", "Usual, warm", "Large, cold", "Large, warm")
	for _, c := range []struct {
		name   string
		sample func(*probetest.Sandbox) sample
	}{
		{"wizard, first paint", b.firstPaint},
		{"wizard, a key while probes run", b.keyWhileProbing},
		{"wizard, a key in the library filter", b.filterKey},
		{"`discover`", b.discover},
		{"`doctor`", func(box *probetest.Sandbox) sample { return b.process(box, 0, b.ours(box, "doctor")) }},
		{"`--non-interactive`, with a write", b.scriptedWrite},
		{"`serve`, to tools listed", b.toolsListed},
		{"`serve --dry-run`", func(box *probetest.Sandbox) sample { return b.process(box, 0, b.ours(box, "serve", "--dry-run")) }},
		{"`hook session-start`, seeding", b.seeding},
		{"`connect cursor`", b.connect},
	} {
		m := medians(slowRounds, b.cold(small, c.sample(small)), c.sample(small), b.cold(big, c.sample(big)), c.sample(big))
		row(c.name, ms(m[0]), ms(m[1]), ms(m[2]), ms(m[3]))
	}
}

func (b bench) connect(box *probetest.Sandbox) sample {
	return func() time.Duration {
		defer box.Output(b.binary, "disconnect", "cursor")
		return b.process(box, 0, b.ours(box, "connect", "cursor"))()
	}
}

var writes int

func (b bench) scriptedWrite(box *probetest.Sandbox) sample {
	return func() time.Duration {
		writes++
		return b.process(box, 0, b.ours(box, "--non-interactive", "--scan-timeout", strconv.Itoa(60+writes)))()
	}
}

func (b bench) toolsListed(box *probetest.Sandbox) sample {
	return func() time.Duration {
		cmd, began := b.ours(box, "serve")(), time.Now()
		client := box.Connect(cmd)
		defer client.Close()
		client.Request("tools/list", nil)
		took := time.Since(began)
		if answer := client.Resolve("package0000"); answer.Get("status").Str != "loaded" {
			b.t.Fatalf("resolved %s", answer.Raw)
		}
		return took
	}
}
