package main

import (
	"fmt"
	"os/exec"
	"strconv"
	"time"

	"lcp-configure/probe/probetest"
)

func benchRelay(b bench) {
	box := probetest.New(b.t)
	box.Venv(".venv").InstallLCP(probetest.LCP{TestTools: true})
	serve := b.ours(box, "serve")()
	relayed, direct := box.Connect(serve), box.Connect(box.Program(".venv/bin/lcp", "serve-all"))
	call := func(client *probetest.Client, size int) sample {
		request := fmt.Sprintf(`{"jsonrpc":"2.0","id":"b","method":"tools/call","params":{"name":"test_bytes","arguments":{"n":%d}}}`, size)
		return func() time.Duration {
			return timed(func() {
				if client.Send(request); len(client.Receive()) < size {
					b.t.Fatalf("the reply is short")
				}
			})
		}
	}
	header("Reply", "Through `serve`", "Direct", "Added")
	warmUp := b.scale.relayRounds / 9
	medians(warmUp, call(relayed, 1<<10))
	early := b.resident(serve)
	m := medians(b.scale.relayRounds, call(relayed, 1<<10), call(direct, 1<<10))
	late := b.resident(serve)
	row("1 KB", ms(m[0]), ms(m[1]), ms(m[0]-m[1]))
	m = medians(b.scale.quickRounds, call(relayed, 1<<20), call(direct, 1<<20))
	row("1 MB", ms(m[0]), ms(m[1]), ms(m[0]-m[1]))
	fmt.Printf("\nResident memory: %s after %d calls, %s after %d.\n", early, warmUp, late, warmUp+b.scale.relayRounds)
}

func (b bench) resident(cmd *exec.Cmd) string {
	var kilobytes float64
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(cmd.Process.Pid)).Output()
	if _, scanErr := fmt.Sscan(string(output), &kilobytes); err != nil || scanErr != nil {
		b.t.Fatalf("ps: %v %v", err, scanErr)
	}
	return fmt.Sprintf("%.1f MB", kilobytes/1024)
}
