package main

import (
	"fmt"
	"strconv"
	"strings"

	"lcp-configure/probe/probetest"
)

// size is how much there is of each thing that could slow a command down.
type size struct{ environments, pathEntries, packages, files int }

func pyproject(name string, dependencies ...string) string {
	quoted := make([]string, len(dependencies))
	for i, dependency := range dependencies {
		quoted[i] = strconv.Quote(dependency)
	}
	return fmt.Sprintf("[project]\nname = %q\nversion = \"0\"\ndependencies = [%s]\n", name, list(quoted))
}

// machine makes a project with a .venv, and a global stand-in that starts at once.
func (b bench) machine(s size) *probetest.Sandbox {
	box := probetest.New(b.t)
	box.PathPython()
	box.GlobalLCP(probetest.LCP{})
	box.Write("pyproject.toml", pyproject("app"))
	venv := box.Venv(".venv")
	for i := range s.packages {
		venv.Install(fmt.Sprintf("package%04d", i), "1.0")
	}
	for i := 1; i < s.environments; i++ {
		box.Venv(fmt.Sprintf("env%03d", i))
	}
	path := []string{box.Bin}
	for i := 1; i < s.pathEntries; i++ {
		dir := fmt.Sprintf("%s/tools%02d", box.Home, i)
		box.Script(dir+"/tool", "")
		path = append(path, dir)
	}
	box.Setenv("PATH", strings.Join(path, ":"))
	for i := range s.files {
		box.Write(fmt.Sprintf("src/part%03d/module%d.py", i/200, i), "")
	}
	return box
}
