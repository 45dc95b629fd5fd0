package main

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"lcp-configure/probe/probetest"
)

// largeProjects times serve's later starts where there is much to read before it can list the tools.
func (b bench) largeProjects() {
	goalHeader()
	r := goalRow{wait: "`serve`, to tools listed", beside: "bare, to tools listed", goal: goal{factor: 0.025}}
	for _, input := range []struct {
		name  string
		build func(*probetest.Sandbox)
	}{
		{fmt.Sprintf("a uv.lock of %g MB", float64(b.scale.lockBytes)/1e6), b.writeLock},
		{fmt.Sprintf("a monorepo of %d", b.scale.subProjects), b.writeSubProjects},
	} {
		for _, s := range b.setUps() {
			s.box.Write("pyproject.toml", pyproject("app", tinyPackage))
			input.build(s.box)
			s.box.Commit("pyproject.toml")
			m := medians(b.scale.slowRounds, b.start(s.box, b.ours(s.box, "serve"), false), b.start(s.box, s.bare, false))
			r.print(input.name, s.name, comparison{ours: m[0], base: m[1]})
		}
	}
}

// writeLock locks the tiny package, among as many others as fill the file.
func (b bench) writeLock(box *probetest.Sandbox) {
	const entry = "\n[[package]]\nname = %q\nversion = \"1.0\"\nsource = { registry = \"https://example.com/simple\" }\nwheels = [\n"
	var lock strings.Builder
	lock.WriteString("version = 1\nrequires-python = \">=3.10\"\n")
	for i, name := 0, tinyPackage; lock.Len() < b.scale.lockBytes; i++ {
		fmt.Fprintf(&lock, entry, name)
		for wheel := range 30 {
			hash := sha256.Sum256(fmt.Append(nil, name, wheel))
			fmt.Fprintf(&lock, "    { url = \"https://example.com/%x/%s.whl\", hash = \"sha256:%[1]x\", size = 1000 },\n", hash, name)
		}
		lock.WriteString("]\n")
		name = fmt.Sprintf("package%04d", i)
	}
	box.Write("uv.lock", lock.String())
}

// writeSubProjects gives each its own dependencies and environment.
func (b bench) writeSubProjects(box *probetest.Sandbox) {
	for i := range b.scale.subProjects {
		name := fmt.Sprintf("service%02d", i)
		dir := filepath.Join("services", name)
		box.Write(filepath.Join(dir, "pyproject.toml"), pyproject(name, tinyPackage))
		box.Venv(filepath.Join(dir, ".venv")).Install(tinyPackage, "1.0")
	}
}
