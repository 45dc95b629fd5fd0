package declared

import (
	"cmp"
	"slices"
	"strings"
)

// markerVariables may be keys of a Pipfile's entry: sys_platform = "== 'win32'".
var markerVariables = []string{
	"os_name", "sys_platform", "platform_machine", "platform_python_implementation", "platform_release", "platform_system",
	"platform_version", "python_version", "python_full_version", "implementation_name", "implementation_version",
}

func (r *reader) pipfile() manifest {
	file := r.path("Pipfile")
	root := r.toml(file)
	m := manifest{runtime: pypiTable(root.get("packages"), "", file)}
	if python := cmp.Or(root.get("requires", "python_full_version").text(), root.get("requires", "python_version").text()); python != "" {
		m.requiresPython = "==" + python + ".*"
	}
	for category, packages := range root.members() {
		if !slices.Contains([]string{"packages", "source", "requires", "scripts", "pipenv"}, category) {
			m.development = append(m.development, pypiTable(packages, "", file)...)
		}
	}
	return m
}

// pypiTable reads name = "specifier" or name = {version = ...}, as pipenv and pixi write them.
func pypiTable(packages node, marker, file string) (requirements []Requirement) {
	for name, entry := range packages.members() {
		// Old releases of pipenv make up a name, from a hash, for a path or a URL.
		if len(name) == 7 && strings.Trim(name, "0123456789abcdef") == "" {
			continue
		}
		markers := []string{marker, entry.get("markers").text(), entry.get("env-markers").text()}
		for _, variable := range markerVariables {
			if condition := entry.get(variable).text(); condition != "" {
				markers = append(markers, variable+" "+condition)
			}
		}
		name, _, _ = strings.Cut(name, "[")
		specifier := poetrySpecifier(cmp.Or(entry.text(), entry.get("version").text()))
		requirement := newRequirement(name, Constraint{Specifier: specifier, Marker: joinMarkers("and", markers...), File: file})
		requirements = append(requirements, requirement)
	}
	return requirements
}

func readPipfileLock(r *reader, path string, l *lock) {
	for category, packages := range r.decode(path, parseJSON).members() {
		for name, entry := range packages.members() {
			if version, exact := strings.CutPrefix(entry.get("version").text(), "=="); exact && category != "_meta" {
				l.pin(name, version, entry.get("markers").text())
			}
		}
	}
}
