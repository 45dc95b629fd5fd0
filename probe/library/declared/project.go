// Package declared reads what a Python project says that it depends on, from
// its manifests and its lock, and compares that with what is installed. It runs nothing.
package declared

import (
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
)

// cacheFormat must change whenever the same files would be read differently.
const cacheFormat = 3

// Project is what one project or sub-project declares. Paths are absolute if its folder is.
type Project struct {
	Name           string
	RequiresPython string
	// Dependencies are the direct runtime ones, from the first manifest that has any.
	Dependencies []Requirement
	// Manifest is that manifest's path, and ManifestArgs are pip's arguments for installing from it, if pip can.
	Manifest     string
	ManifestArgs []string
	// Alternative is the runtime requirements file's list, where that names most of the same packages as
	// another manifest. It is then a second way to set the project up, with versions of its own.
	Alternative []Requirement
	// Development is everything else: groups, extras, and the other manifests.
	Development []Requirement
	// Lock is the lock's path, if there is one. A compiled requirements file is a lock.
	Lock string
	// Files are those that were read.
	Files []string
	// Watched are the files and folders, present or not, on which all this depends.
	Watched    []string
	Unreadable []Unreadable

	host host.Host
}

// Unreadable is a file that was left out. Reason never quotes it, as it may hold a secret.
type Unreadable struct {
	Path   string
	Reason string
}

// manifest is what one kind of file declares.
type manifest struct {
	file                 string
	pipArgs              []string
	name, requiresPython string
	runtime, development []Requirement
}

// Read returns what the project in dir declares, from the cache while its files are unchanged.
func Read(h host.Host, dir string) Project {
	slot := filecache.At[Project](h, "declared", cacheFormat, dir)
	project, found := slot.Load()
	if !found {
		asked := time.Now()
		project = readProject(h, dir)
		slot.Store(project, asked, project.Watched...)
	}
	project.host = h
	return project
}

func readProject(h host.Host, dir string) Project {
	r := newReader(dir)
	r.list(dir)
	pyproject := r.toml(filepath.Join(dir, "pyproject.toml"))
	lockPath := r.findLock(pyproject)
	pip := r.requirementsFiles()
	manifests := []manifest{
		r.pyproject(pyproject), r.setupCfg(), r.pipfile(), r.pixi(pyproject), pip, r.condaEnvironment(), r.setupPy(),
	}
	var locked lock
	if lockPath != "" {
		locked = loadLock(h, lockPath)
		r.merge(locked.Sources)
	}

	project := Project{Lock: lockPath, Files: r.Files, Watched: r.Watched, Unreadable: r.Unreadable}
	var runtime, development []Requirement
	for _, m := range manifests {
		if project.Name == "" {
			project.Name = m.name
		}
		if project.RequiresPython == "" {
			project.RequiresPython = m.requiresPython
		}
		if len(runtime) == 0 && len(m.runtime) > 0 {
			runtime, project.Manifest, project.ManifestArgs = m.runtime, m.file, m.pipArgs
		} else {
			development = append(development, m.runtime...)
		}
		development = append(development, m.development...)
	}

	// An extra may name the project itself, to include another extra.
	taken := map[string]bool{NormalName(project.Name): true}
	project.Dependencies = combine(runtime, locked, taken)
	project.Development = combine(development, locked, taken)
	if other := combine(pip.runtime, lock{}, map[string]bool{}); pip.file != project.Manifest && namesMostOf(other, project.Dependencies) {
		project.Alternative = other
	}
	return project
}

func namesMostOf(list, wanted []Requirement) bool {
	names := map[string]bool{}
	for _, requirement := range list {
		names[requirement.NormalName] = true
	}
	shared := 0
	for _, requirement := range wanted {
		if names[requirement.NormalName] {
			shared++
		}
	}
	return 2*shared > len(wanted)
}

// combine makes one requirement of all that share a name, and adds what the lock says.
// It leaves out the names that are taken, and takes the rest.
func combine(requirements []Requirement, locked lock, taken map[string]bool) []Requirement {
	type namedConstraint struct {
		name string
		Constraint
	}
	var combined []Requirement
	position := map[string]int{}
	seen := map[namedConstraint]bool{}
	for _, requirement := range requirements {
		if distribution, known := locked.Distributions[requirement.NormalName]; known && requirement.CondaOnly {
			requirement.NormalName, requirement.CondaOnly = distribution, false
		}
		name := requirement.NormalName
		if taken[name] || locked.Virtual[name] {
			continue
		}
		at, found := position[name]
		if !found {
			at = len(combined)
			position[name] = at
			combined = append(combined, Requirement{Name: requirement.Name, NormalName: name, CondaOnly: true, Locked: locked.Pins[name]})
		}
		switch entry := &combined[at]; {
		case requirement.CondaOnly && !entry.CondaOnly:
			continue // conda's graphviz is not the graphviz that pip installs
		case !requirement.CondaOnly && entry.CondaOnly:
			entry.CondaOnly, entry.Constraints = false, nil
		}
		for _, constraint := range requirement.Constraints {
			if key := (namedConstraint{name, constraint}); !seen[key] {
				seen[key] = !requirement.CondaOnly
				combined[at].Constraints = append(combined[at].Constraints, constraint)
			}
		}
	}
	combined = slices.DeleteFunc(combined, func(r Requirement) bool {
		return !slices.ContainsFunc(r.Constraints, func(c Constraint) bool { return !c.LimitOnly })
	})
	for _, requirement := range combined {
		taken[requirement.NormalName] = true
	}
	return combined
}

// Locked returns the one version to which the lock, or else an exact requirement, holds a
// package, direct or not. If the lock forks and target does not settle which, ok is false.
func (p Project) Locked(target Target, name string) (version string, ok bool) {
	name = NormalName(name)
	var pins []Pin
	if p.Lock != "" {
		pins = loadLock(p.host, p.Lock).Pins[name]
	}
	if len(pins) == 0 {
		for _, requirement := range slices.Concat(p.Dependencies, p.Development) {
			if requirement.NormalName == name && !requirement.CondaOnly {
				pins = requirement.exactPins()
			}
		}
	}
	if versions := target.versions(pins); len(versions) == 1 {
		return versions[0], true
	}
	return "", false
}
