package locate

import (
	"path/filepath"

	"lcp-configure/config/host"
)

// PathPythons lists the python3 and python on PATH, in PATH's order, and then those in the Windows
// registry, each environment once. Shims are marked and never run, and placeholders are left out.
func PathPythons(h host.Host) []Env {
	var envs []Env
	var seen fileSet
	for _, dir := range h.PathDirs() {
		for _, name := range []string{"python3", "python"} {
			python, found := h.ProgramIn(dir, name)
			if !found || isStoreAlias(python) || h.IsStubWithoutTools(python) {
				continue
			}
			e := Inspect(h, python)
			if identity, err := e.identity(); err == nil && seen.add(identity) {
				e.Source = name + " on PATH"
				envs = append(envs, e)
			}
		}
	}
	if h.OS != host.Windows {
		return envs
	}
	for _, e := range registeredPythons(h, readRegistrations()) {
		if identity, err := e.identity(); err == nil && seen.add(identity) {
			envs = append(envs, e)
		}
	}
	return envs
}

// isShim recognises the dispatchers of pyenv, asdf, mise and the Microsoft
// Store. What they run depends on the working directory, or on nothing we can read.
func isShim(program string) bool {
	return filepath.Base(filepath.Dir(program)) == "shims" || isStoreAlias(program)
}
