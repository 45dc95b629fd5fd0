package main

import (
	"fmt"
	"strconv"
	"time"

	"lcp-configure/probe/probetest"
)

// benchSizes times every interface on a usual machine and a large one. The
// stand-in starts at once here, so that the times are lcp-configure's own.
func benchSizes(b bench) {
	small, big := b.machine(b.scale.usual), b.machine(b.scale.large)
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
		{"`uninstall --dry-run`", b.uninstallDryRun},
	} {
		m := medians(b.scale.slowRounds, b.cold(small, c.sample(small)), c.sample(small), b.cold(big, c.sample(big)), c.sample(big))
		row(c.name, ms(m[0]), ms(m[1]), ms(m[2]), ms(m[3]))
	}
	// An empty cache would leave it something to scan.
	m := medians(b.scale.slowRounds, b.warmAgain(small), b.warmAgain(big))
	row("`warm`, with nothing to scan", "", ms(m[0]), "", ms(m[1]))

	fmt.Println()
	b.largeProjects()
}

func (b bench) connect(box *probetest.Sandbox) sample {
	return func() time.Duration {
		defer box.Output(b.binary, "disconnect", "cursor")
		return b.process(box, 0, b.ours(box, "connect", "cursor"))()
	}
}

// uninstallDryRun has one connection to find.
func (b bench) uninstallDryRun(box *probetest.Sandbox) sample {
	return func() time.Duration {
		box.Output(b.binary, "connect", "cursor")
		defer box.Output(b.binary, "disconnect", "cursor")
		return b.printing(box, "mcp.json", b.ours(box, "uninstall", "--dry-run"))()
	}
}

func (b bench) warmAgain(box *probetest.Sandbox) sample {
	box.Output(b.binary, "warm", "package0000")
	return b.printing(box, `"cache"`, b.ours(box, "warm", "--json", "package0000"))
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
		began := time.Now()
		a := b.open(box, b.ours(box, "serve"))
		defer a.Close()
		took := time.Since(began)
		a.resolve("package0000")
		return took
	}
}
