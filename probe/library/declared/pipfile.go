package declared

import (
	"cmp"
	"slices"
	"strings"

	"lcp-configure/probe/library/document"
)

// markerVariables may be keys of a Pipfile's entry: sys_platform = "== 'win32'".
var markerVariables = []string{
	"os_name", "sys_platform", "platform_machine", "platform_python_implementation", "platform_release", "platform_system",
	"platform_version", "python_version", "python_full_version", "implementation_name", "implementation_version",
}

func (r *reader) pipfile() manifest {
	file := r.path("Pipfile")
	root := r.toml(file)
	m := manifest{file: file, runtime: pypiTable(root.Get("packages"), "", file)}
	if python := cmp.Or(root.Get("requires", "python_full_version").Text(), root.Get("requires", "python_version").Text()); python != "" {
		m.requiresPython = "==" + python + ".*"
	}
	for category, packages := range root.Members() {
		if !slices.Contains([]string{"packages", "source", "requires", "scripts", "pipenv"}, category) {
			m.development = append(m.development, pypiTable(packages, "", file)...)
		}
	}
	return m
}

// pypiTable reads name = "specifier" or name = {version = ...}, as pipenv and pixi write them.
func pypiTable(packages document.Node, marker, file string) (requirements []Requirement) {
	for name, entry := range packages.Members() {
		// Old releases of pipenv make up a name, from a hash, for a path or a URL.
		if len(name) == 7 && strings.Trim(name, "0123456789abcdef") == "" {
			continue
		}
		markers := []string{marker, entry.Get("markers").Text(), entry.Get("env-markers").Text()}
		for _, variable := range markerVariables {
			if condition := entry.Get(variable).Text(); condition != "" {
				markers = append(markers, variable+" "+condition)
			}
		}
		name, _, _ = strings.Cut(name, "[")
		specifier := poetrySpecifier(cmp.Or(entry.Text(), entry.Get("version").Text()))
		requirement := newRequirement(name, Constraint{Specifier: specifier, Marker: joinMarkers("and", markers...), File: file})
		requirements = append(requirements, requirement)
	}
	return requirements
}

func readPipfileLock(r *reader, path string, l *lock) {
	for category, packages := range r.decode(path, document.ParseJSON).Members() {
		for name, entry := range packages.Members() {
			if version, exact := strings.CutPrefix(entry.Get("version").Text(), "=="); exact && category != "_meta" {
				l.pin(name, version, entry.Get("markers").Text())
			}
		}
	}
}
