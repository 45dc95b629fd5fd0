package install

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/safefile"
	"lcp-configure/config/shell"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
)

// maxInlinePins keeps a fix readable. More pins go into a requirements file in the cache.
const maxInlinePins = 6

// pins lists the packages that an install into env must not move.
func (p Planner) pins(env locate.Env) []locate.Pin {
	switch {
	case env.Isolated():
		return nil
	case p.servesProject(env):
		return env.Pins(p.Dir, p.Project.Root, filepath.Dir(env.Root))
	}
	return env.Pins()
}

// Requirement installs a requirement into env; a new one, with the project's manager. The installer
// chooses a release that suits the pinned packages, or else refuses and changes nothing.
func (p Planner) Requirement(env locate.Env, upgrade bool, requirement string) shell.Script {
	name, _, exact := strings.Cut(requirement, "==")
	if script := p.add(env, name); script != nil && !upgrade && !exact {
		return script
	}
	var pins []string
	for _, pin := range p.pins(env) {
		if !pin.Is(name) {
			pins = append(pins, pin.String())
		}
	}
	argv := env.InstallCommand(p.Host, upgrade, requirement)
	if len(pins) > maxInlinePins {
		path := filepath.Join(p.Host.CacheDir(), "pins", filecache.Hash(env.Root, name)+".txt")
		if safefile.WriteCache(path, []byte(strings.Join(pins, "\n")+"\n")) == nil {
			return shell.Run(append(argv, "--requirement", path)...)
		}
	}
	return shell.Run(append(argv, pins...)...)
}

// projectPins reports whether the project's files name a package that is installed in env.
func (p Planner) projectPins(env locate.Env, name string) bool {
	return slices.ContainsFunc(p.pins(env), func(pin locate.Pin) bool { return pin.InProject && pin.Is(name) })
}

// ReinstallExactly writes the packages' files again, at their installed versions, and touches no other package.
func (p Planner) ReinstallExactly(env locate.Env, packages ...*library.Distribution) shell.Script {
	argv := env.InstallCommand(p.Host, false, ExactRequirement(packages[0]))
	if env.Isolated() { // pipx and uv tool take no pip options, and hold nothing of the project's
		return shell.Run(argv...)
	}
	for _, pkg := range packages[1:] {
		argv = append(argv, ExactRequirement(pkg))
	}
	return shell.Run(append(argv, "--force-reinstall", "--no-deps")...)
}

// ExactRequirement requires a package at its installed version.
func ExactRequirement(pkg *library.Distribution) string { return pkg.Name + "==" + pkg.Version }
