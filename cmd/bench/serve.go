package main

import (
	"os"
	"os/exec"
	"strings"
	"time"

	"lcp-configure/probe/probetest"
)

// importTime is what the stand-in burns, to start as slowly as the real lcp.
const importTime = 450 * time.Millisecond

// The servers, as the tables name them.
const (
	standIn = "stand-in"
	realLCP = "real lcp"
)

// A setUp is a project with the package demo, and the bare server that describes it.
type setUp struct {
	name string
	box  *probetest.Sandbox
	bare func() *exec.Cmd
}

func (b bench) setUps() []setUp {
	box := probetest.New(b.t)
	venv := box.Venv(".venv")
	venv.Install(tinyPackage, "1.0")
	box.GlobalLCP(probetest.LCP{Burn: importTime})
	all := []setUp{{standIn, box, func() *exec.Cmd {
		return box.Program("lcp", "serve-all", "--no-cache", "--scan-python", venv.Python)
	}}}
	if os.Getenv("LCP_REAL") == "" {
		return all
	}
	realBox := probetest.New(b.t)
	realVenv := realBox.RealVenv(".venv")
	realVenv.Install(tinyPackage, "1.0")
	return append(all, setUp{realLCP, realBox, func() *exec.Cmd { return realBox.Program(realVenv.LCP(), "serve-all", "--no-cache") }})
}

// start times a server from its spawn until it has listed its tools or, if
// resolving, until it has also scanned demo.
func (b bench) start(box *probetest.Sandbox, command func() *exec.Cmd, resolving bool) sample {
	return func() time.Duration {
		b.forgetScans(box) // one from the last round would spare ours the scan
		began := time.Now()
		a := b.open(box, command)
		defer a.Close()
		listed := time.Since(began)
		a.scan(tinyPackage)
		if resolving {
			return time.Since(began)
		}
		return listed
	}
}

func benchServe(b bench) {
	setUps := b.setUps()
	header("Spawn to", "Server", "`serve`", "Bare server", "Ratio")
	for _, s := range setUps {
		serve := b.ours(s.box, "serve")
		m := medians(b.scale.slowRounds,
			b.start(s.box, s.bare, false), b.start(s.box, s.bare, true),
			b.cold(s.box, b.start(s.box, serve, true)), b.start(s.box, serve, false), b.start(s.box, serve, true))
		row("tools listed, later starts", s.name, ms(m[3]), ms(m[0]), ratio(m[3], m[0]))
		row("first tool answer, later starts", s.name, ms(m[4]), ms(m[1]), ratio(m[4], m[1]))
		row("first tool answer, first ever start", s.name, ms(m[2]), ms(m[1]), ratio(m[2], m[1]))
	}

	box := probetest.New(b.t)
	box.Venv(".venv")
	for _, name := range []string{"uv", "uvx", "pipx"} {
		box.Link(probetest.Real(b.t, name))
	}
	m := medians(b.scale.scanRounds, func() time.Duration {
		cmd := b.ours(box, "serve")()
		box.Isolate(cmd)
		began := time.Now()
		client := box.Dial(cmd)
		defer client.Close()
		if instructions := client.Initialize().Get("instructions").Str; !strings.Contains(instructions, "install") {
			b.t.Fatalf("the instructions are %q", instructions)
		}
		return time.Since(began)
	})
	row("the cause, offline with uv and pipx but no lcp", "none", ms(m[0]), "", "")
}
