package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/safefile"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
)

// maxInlinePins keeps a fix readable. More pins go into a requirements file in the cache.
const maxInlinePins = 6

// pins lists the packages that an install into env must not move.
func (e *exam) pins(env locate.Env) []locate.Pin {
	switch {
	case env.Isolated():
		return nil
	case e.isProjects(env) || e.scan != nil && locate.SameEnv(env, e.scan.Env):
		return env.Pins(e.Dir, e.Project.Root, filepath.Dir(env.Root))
	}
	return env.Pins()
}

// pinnedInstall installs a requirement into env. The installer chooses a release
// that suits the pinned packages, or else refuses and changes nothing.
func (e *exam) pinnedInstall(env locate.Env, upgrade bool, requirement string) []string {
	name, _, _ := strings.Cut(requirement, "==")
	var pins []string
	for _, pin := range e.pins(env) {
		if !pin.Is(name) {
			pins = append(pins, pin.String())
		}
	}
	argv := env.InstallCommand(e.Host, upgrade, requirement)
	if len(pins) > maxInlinePins {
		path := filepath.Join(e.Host.CacheDir(), "pins", filecache.Hash(env.Root, name)+".txt")
		if safefile.WriteCache(path, []byte(strings.Join(pins, "\n")+"\n")) == nil {
			return append(argv, "--requirement", path)
		}
	}
	return append(argv, pins...)
}

// projectPins reports whether the project's files name a package that is installed in env.
func (e *exam) projectPins(env locate.Env, name string) bool {
	return slices.ContainsFunc(e.pins(env), func(pin locate.Pin) bool { return pin.InProject && pin.Is(name) })
}

// reinstallExactly writes the packages' files again, at their installed versions, and touches no other package.
func (e *exam) reinstallExactly(env locate.Env, packages ...locate.Package) []string {
	argv := env.InstallCommand(e.Host, false, exactRequirement(packages[0]))
	if env.Isolated() { // pipx and uv tool take no pip options, and hold nothing of the project's
		return argv
	}
	for _, pkg := range packages[1:] {
		argv = append(argv, exactRequirement(pkg))
	}
	return append(argv, "--force-reinstall", "--no-deps")
}

func exactRequirement(pkg locate.Package) string { return pkg.Name + "==" + pkg.Version }
