package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"lcp-configure/probe/probetest"
)

func benchDiscover(b bench) {
	header("Ten times the", "A tenth", "Full size", "Ratio")
	for _, c := range []struct {
		what        string
		tenth, full size
	}{
		{"environments (200)", size{environments: 20}, size{environments: 200}},
		{"PATH entries (60)", size{pathEntries: 6}, size{pathEntries: 60}},
		{"packages (1,000)", size{packages: 100}, size{packages: 1_000}},
		{"project files (100,000)", size{files: 10_000}, size{files: 100_000}},
	} {
		m := medians(quickRounds, b.discover(b.machine(c.tenth)), b.discover(b.machine(c.full)))
		row(c.what, ms(m[0]), ms(m[1]), ratio(m[1], m[0]))
	}

	fmt.Println()
	header("PATH", "`discover`", "`uv python list`", "Times faster")
	box, uv := b.machine(size{}), probetest.Real(b.t, "uv")
	againstUV := func(name, path string, rounds int) {
		box.Setenv("PATH", path+box.Bin+":/usr/bin:/bin")
		m := medians(rounds, b.discover(box), b.process(box, 0, func() *exec.Cmd {
			return box.Program(uv, "python", "list", "--offline", "--only-installed")
		}))
		row(name, ms(m[0]), ms(m[1]), ratio(m[1], m[0]))
	}
	againstUV("plain", "", quickRounds)
	if root, err := exec.Command("pyenv", "root").Output(); err == nil {
		againstUV("with pyenv's shims", filepath.Join(strings.TrimSpace(string(root)), "shims")+":", slowRounds)
	} else {
		fmt.Println("\nPyenv's shims are left out: pyenv is not installed.")
	}
}

func (b bench) discover(box *probetest.Sandbox) sample {
	return b.process(box, 0, b.ours(box, "discover"))
}
