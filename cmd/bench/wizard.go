package main

import (
	"strings"
	"time"

	"lcp-configure/probe/probetest"
)

const ctrlC = "\x03"

func (b bench) wizard(box *probetest.Sandbox, args ...string) *probetest.Terminal {
	box.Setenv("TERM", "xterm-256color")
	return box.Terminal(b.ours(box, args...)(), probetest.TerminalOptions{})
}

func (b bench) firstPaint(box *probetest.Sandbox) sample {
	return func() time.Duration {
		var terminal *probetest.Terminal
		took := timed(func() { terminal = b.wizard(box).Await("Scan interpreters") })
		terminal.Type(ctrlC).Wait()
		return took
	}
}

// keyWhileProbing times a key that is pressed as soon as there is a screen.
func (b bench) keyWhileProbing(box *probetest.Sandbox) sample {
	return func() time.Duration {
		terminal := b.wizard(box).Await("Scan interpreters")
		took := timed(func() { terminal.Type("s").Await("Where should the settings go?") })
		terminal.Type(ctrlC).Wait()
		return took
	}
}

// filterKey times a key in the list of libraries to expose, to the redrawn screen.
func (b bench) filterKey(box *probetest.Sandbox) sample {
	return func() time.Duration {
		terminal := b.wizard(box).Await("scan found").Type("s")
		for _, question := range []string{"Where should", "Which launcher", "Whose libraries", "How many seconds", "Which registry"} {
			terminal.Await(question).Type("\r")
		}
		terminal.Await("package0000")
		took := timed(func() {
			terminal.Type("7").Until("the filtered list", func() bool { return !strings.Contains(terminal.Text(), "package0000") })
		})
		terminal.Type(ctrlC).Wait()
		return took
	}
}
