// Command demo shows lcp-configure repairing a broken set-up, on a scratch
// project with a scratch home folder. It needs no lcp.
package main

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/term"

	"lcp-configure/probe/probetest"
)

const brokenConfig = `{
  "command": "~/old-laptop/bin/lcp",
  "expsoe": ["weather"]
}
`

const introduction = `This demo uses a stand-in for lcp 2.x, not the real server.
With a screen reader, run it as: ACCESSIBLE=1 make demo

It made a scratch project and a scratch home folder, and removes both at the end.
The project's virtualenv has a package, weather 1.4.2, but no lcp; the stand-in
is installed globally. The project's .lcp-config.json names a launcher that is
gone, and misspells a key:

`

const exitCancelled = 130

var interrupted = make(chan os.Signal, 1)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: demo PATH-TO-LCP-CONFIGURE (or run `make demo`)")
		os.Exit(2)
	}
	// Outlive Ctrl-C, which lcp-configure receives too, so as to clean up.
	signal.Notify(interrupted, os.Interrupt, syscall.SIGHUP, syscall.SIGPIPE)
	if err := probetest.Standalone(func(t probetest.T) { show(t, os.Args[1]) }); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

type demo struct {
	t   probetest.T
	box *probetest.Sandbox
}

func show(t probetest.T, binary string) {
	binary, err := filepath.Abs(binary)
	if err != nil {
		t.Fatalf("%v", err)
	}
	d := demo{t, brokenProject(t)}
	d.box.Link(binary)
	fmt.Print(introduction, brokenConfig)
	if term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) {
		d.wizard()
	} else {
		d.scripted()
	}
}

func brokenProject(t probetest.T) *probetest.Sandbox {
	box := probetest.New(t)
	box.Project = filepath.Join(box.Home, "forecast") // so that it shows from "~"
	box.GlobalLCP(probetest.LCP{Release: probetest.V2})
	box.Venv(".venv").Install("weather", "1.4.2")
	box.Write("pyproject.toml", "[project]\nname = \"forecast\"\nversion = \"0.1.0\"\ndependencies = [\"weather\"]\n")
	box.Write(".lcp-config.json", brokenConfig)
	for _, name := range []string{"TERM", "TERMINFO", "COLORTERM", "NO_COLOR", "ACCESSIBLE"} {
		if value, set := os.LookupEnv(name); set {
			box.Setenv(name, value)
		}
	}
	return box
}

func (d demo) wizard() {
	if !confirmed("\nPress Enter to open the wizard. ") {
		return
	}
	switch code := d.run(); code {
	case 0, 1:
		d.showConfig()
	case exitCancelled:
	default:
		d.t.Fatalf("the wizard exited with %d", code)
	}
}

func confirmed(prompt string) bool {
	fmt.Print(prompt)
	entered := make(chan bool, 1)
	go func() { entered <- bufio.NewScanner(os.Stdin).Scan() }()
	select {
	case yes := <-entered:
		return yes
	case <-interrupted:
		return false
	}
}

func (d demo) scripted() {
	d.expect(1, "doctor")
	d.expect(0, "--non-interactive", "--unset", "command")
	d.expect(0, "doctor")
	d.showConfig()
}

func (d demo) showConfig() {
	fmt.Print("\n.lcp-config.json is now:\n\n", d.box.Read(".lcp-config.json"))
}

func (d demo) expect(want int, args ...string) {
	if code := d.run(args...); code != want {
		d.t.Fatalf("`lcp-configure %s` exited with %d, not %d", strings.Join(args, " "), code, want)
	}
}

func (d demo) run(args ...string) (code int) {
	fmt.Printf("\n$ lcp-configure %s\n", strings.Join(args, " "))
	cmd := d.box.Program("lcp-configure", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		d.t.Fatalf("%v", err)
	}
	return cmd.ProcessState.ExitCode()
}
