//go:build real && unix

package tui

import (
	"testing"

	"lcp-configure/probe/probetest"
)

func TestRealWizardRepairsAndServeThenResolves(t *testing.T) {
	t.Parallel()
	for name, broken := range map[string]string{
		"dead command":        `{"command": "~/gone/lcp", "expose": ["weather"]}`,
		"deleted interpreter": `{"scan_python": "~/gone/bin/python", "expose": ["weather"]}`,
		"malformed JSON":      `{"expose": ["weather"]`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			box.RealVenv(".venv").Install("weather", "1.4.2")
			box.Setenv("TERM", "xterm-256color")
			box.Write(configFile, broken)
			x := box.Terminal(box.Command(), probetest.TerminalOptions{})
			x.Await("recommended").Type("\r").Await("y yes").Type("y").Await("Saved. lcp works").Type("\r")
			wantExit(t, x, 0, "scanned weather 1.4.2")
			wantFile(t, box, configFile, `{"expose": ["weather"]}`)
			if reply := box.Connect(box.Command("serve")).Resolve("weather"); reply.Get("version").String() != "1.4.2" {
				t.Errorf("resolve_library gave %s", reply)
			}
		})
	}
}
