package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"lcp-configure/probe/probetest"
)

// importTime is what the stand-in burns, to start as slowly as the real lcp.
const importTime = 450 * time.Millisecond

// A setUp is a project with the package demo, and the bare server that describes it.
type setUp struct {
	name string
	box  *probetest.Sandbox
	bare func() *exec.Cmd
}

func (b bench) setUps() []setUp {
	box := probetest.New(b.t)
	venv := box.Venv(".venv")
	venv.Install("demo", "1.0")
	box.GlobalLCP(probetest.LCP{Burn: importTime})
	all := []setUp{{"stand-in", box, func() *exec.Cmd {
		return box.Program("lcp", "serve-all", "--no-cache", "--scan-python", venv.Python)
	}}}
	if os.Getenv("LCP_REAL") == "" {
		fmt.Print("No real lcp is included: set LCP_REAL to add it.\n\n")
		return all
	}
	realBox := probetest.New(b.t)
	realVenv := realBox.RealVenv(".venv")
	realVenv.Install("demo", "1.0")
	return append(all, setUp{"real lcp", realBox, func() *exec.Cmd { return realBox.Program(realVenv.LCP(), "serve-all", "--no-cache") }})
}

// start times a server from its spawn until it has listed its tools or, if
// resolving, until it has also scanned demo.
func (b bench) start(box *probetest.Sandbox, command func() *exec.Cmd, resolving bool) sample {
	return func() time.Duration {
		// A manifest kept from the last round would spare ours the scan.
		manifests, _ := filepath.Glob(filepath.Join(box.Host().CacheDir(), "manifests", "*", "demo"))
		for _, path := range manifests {
			_ = os.RemoveAll(path)
		}
		cmd, began := command(), time.Now()
		client := box.Connect(cmd)
		defer client.Close()
		if tools := client.Request("tools/list", nil); !strings.Contains(tools.Raw, `"name":"resolve_library"`) {
			b.t.Fatalf("the tools are %s", tools.Raw)
		}
		listed := time.Since(began)
		if answer := client.Resolve("demo"); answer.Get("source").Str != "scan" {
			b.t.Fatalf("resolved %s", answer.Raw)
		}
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
		m := medians(slowRounds,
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
	m := medians(5, func() time.Duration {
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
