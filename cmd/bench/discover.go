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
	large := b.scale.large
	for _, c := range []struct {
		what  string
		count int
		size  func(count int) size
	}{
		{"environments", large.environments, func(n int) size { return size{environments: n} }},
		{"PATH entries", large.pathEntries, func(n int) size { return size{pathEntries: n} }},
		{"packages", large.packages, func(n int) size { return size{packages: n} }},
		{"project files", large.files, func(n int) size { return size{files: n} }},
	} {
		m := medians(b.scale.quickRounds, b.discover(b.machine(c.size(c.count/10))), b.discover(b.machine(c.size(c.count))))
		row(fmt.Sprintf("%s (%d)", c.what, c.count), ms(m[0]), ms(m[1]), ratio(m[1], m[0]))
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
	againstUV("plain", "", b.scale.quickRounds)
	if root, err := exec.Command("pyenv", "root").Output(); err == nil {
		againstUV("with pyenv's shims", filepath.Join(strings.TrimSpace(string(root)), "shims")+":", b.scale.slowRounds)
	} else {
		fmt.Println("\nPyenv's shims are left out: pyenv is not installed.")
	}
}

func (b bench) discover(box *probetest.Sandbox) sample {
	return b.process(box, 0, b.ours(box, "discover"))
}
