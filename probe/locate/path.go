package locate

import (
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
)

// PathPythons lists the python3 and python on PATH, in PATH's order, each
// environment once. Shims are marked and never run.
func PathPythons(h host.Host) []Env {
	var envs []Env
	var seen fileSet
	for _, dir := range h.PathDirs() {
		for _, name := range []string{"python3", "python"} {
			python, found := h.ProgramIn(dir, name)
			if !found {
				continue
			}
			e := Inspect(h, python)
			if identity, err := e.identity(); err == nil && seen.add(identity) {
				e.Source = name + " on PATH"
				envs = append(envs, e)
			}
		}
	}
	return envs
}

// isShim recognises the dispatchers of pyenv, asdf, mise and the Microsoft
// Store. What they run depends on the working directory, or on nothing we can read.
func isShim(program string) bool {
	dir := filepath.Base(filepath.Dir(program))
	return dir == "shims" || strings.EqualFold(dir, "WindowsApps")
}
