package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

const maxLockFileSize = 32 << 20

// dependencyFiles are patterns for the files in which a project names its packages.
var dependencyFiles = []string{
	"uv.lock", "poetry.lock", "pdm.lock", "pixi.lock", "Pipfile.lock", "pylock*.toml", "*requirements*", "constraints*.txt",
	"pyproject.toml", "pixi.toml", "hatch.toml", "Pipfile", "setup.py", "setup.cfg", "environment.y*ml",
}

// Pin is an installed package that an install of another must leave at its version.
type Pin struct {
	Name, Version string
	InProject     bool // the project's files name it; otherwise the user asked pip for it by name
}

func (p Pin) String() string { return p.Name + "==" + p.Version }

// Is reports whether the pin is for the named distribution.
func (p Pin) Is(name string) bool { return declared.NormalName(p.Name) == declared.NormalName(name) }

// Pins lists the environment's pinned packages. projectDirs are the folders of the project that uses it, if any.
// Any mention in a dependency file counts, whatever its format: a pin too many can only make an install refuse.
func (e Env) Pins(projectDirs ...string) (pins []Pin) {
	mentioned := map[string]bool{}
	for _, path := range dependencyPaths(projectDirs) {
		text, _, _ := readHead(path, maxLockFileSize)
		// Dropping NULs makes UTF-16, which PowerShell's `pip freeze >` writes, readable.
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(string(text), "\x00", ""), isNotNameRune) {
			mentioned[declared.NormalName(word)] = true
		}
	}
	seen := map[string]bool{"pip": true} // pip asks for itself by name
	for _, site := range e.SitePackages() {
		entries, _ := listNames(site)
		for _, entry := range entries {
			name, version, ok := library.SplitMetadataName(entry)
			if name = declared.NormalName(name); !ok || version == "" || seen[name] {
				continue
			}
			seen[name] = true
			metadata := filepath.Join(site, entry)
			if (mentioned[name] || requestedFromPip(metadata)) && !library.IsEditable(metadata) {
				pins = append(pins, Pin{Name: name, Version: version, InProject: mentioned[name]})
			}
		}
	}
	return pins
}

func dependencyPaths(dirs []string) (paths []string) {
	for _, dir := range distinctDirs(dirs) {
		entries, _, _ := listSome(dir, 8*maxEntries)
		for _, entry := range entries {
			matches := func(pattern string) bool {
				matched, _ := filepath.Match(pattern, entry.Name())
				return matched
			}
			if !slices.ContainsFunc(dependencyFiles, matches) {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			paths = append(paths, path)
			children, _, _ := listSome(path, maxEntries) // requirements/base.txt
			for _, child := range children {
				paths = append(paths, filepath.Join(path, child.Name()))
			}
		}
	}
	return paths
}

func isNotNameRune(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != '.'
}

// requestedFromPip ignores other installers, which mark every package as requested.
func requestedFromPip(metadata string) bool {
	if !host.Exists(filepath.Join(metadata, "REQUESTED")) {
		return false
	}
	installer, _ := readText(filepath.Join(metadata, "INSTALLER"))
	return firstLine(installer) == "pip"
}

// HasProject reports whether the files tie an environment to some project: it lies in one, or links back to one.
func (e Env) HasProject(h host.Host) bool {
	parent := filepath.Dir(e.Root)
	return host.Exists(filepath.Join(e.Root, ".project")) || h.CanBeProject(parent) && isProjectRoot(parent)
}
