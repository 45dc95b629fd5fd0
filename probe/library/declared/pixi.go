package declared

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

func (r *reader) pixi(pyproject node) manifest {
	file := r.path("pixi.toml")
	root := r.toml(file)
	if !root.exists() {
		file, root = r.path("pyproject.toml"), pyproject.get("tool", "pixi")
	}
	m := pixiFeature(root, file)
	m.name = cmp.Or(root.get("workspace", "name").text(), root.get("project", "name").text())
	for _, feature := range root.get("feature").members() {
		m.development = append(m.development, pixiFeature(feature, file).runtime...)
	}
	return m
}

func pixiFeature(feature node, file string) (m manifest) {
	add := func(tables node, marker string) {
		for name, entry := range tables.get("dependencies").members() {
			m.addConda(name, cmp.Or(entry.text(), entry.get("version").text()), marker, file)
		}
		m.runtime = append(m.runtime, pypiTable(tables.get("pypi-dependencies"), marker, file)...)
	}
	for platform, tables := range feature.get("target").members() {
		add(tables, platformMarker(platform))
	}
	add(feature, "")
	return m
}

// platformMarker translates a conda platform. With a processor, as in linux-64, it can be ruled out but not confirmed.
func platformMarker(platform string) string {
	system, processor, _ := strings.Cut(platform, "-")
	marker := map[string]string{
		"linux": "sys_platform == 'linux'",
		"osx":   "sys_platform == 'darwin'",
		"win":   "sys_platform == 'win32'",
		"unix":  "os_name == 'posix'",
	}[system]
	if marker == "" || processor != "" {
		return joinMarkers("and", marker, fmt.Sprintf("platform_machine == %.16q", processor))
	}
	return marker
}

// readPixiLock pins the versions of all the lock's environments, as any of them may be the one installed.
func readPixiLock(r *reader, file string, l *lock) {
	root := r.decode(file, parseYAML)
	location := func(entry node) string {
		return cmp.Or(entry.get("conda").text(), entry.get("pypi").text(), entry.get("url").text(), entry.get("path").text())
	}
	type release struct{ name, version string }
	releases := map[string]release{}
	for _, entry := range root.get("packages").items() {
		url := location(entry)
		name, version := entry.get("name").text(), entry.get("version").text()
		if entry.get("conda").exists() || entry.get("kind").text() == "conda" {
			name, version = l.condaRelease(entry, path.Base(url))
		} else if !strings.Contains(url, "://") {
			continue // a local folder
		}
		releases[url] = release{name, version}
	}
	for _, environment := range root.get("environments").members() {
		for platform, entries := range environment.get("packages").members() {
			marker := platformMarker(platform)
			for _, entry := range entries.items() {
				found := releases[location(entry)]
				l.pin(found.name, found.version, marker)
			}
		}
	}
}

// condaRelease reads name-version-build.conda. The name is the distribution's, or empty for what is not a Python package.
func (l *lock) condaRelease(entry node, fileName string) (name, version string) {
	parts := strings.Split(fileName, "-")
	if len(parts) < 3 {
		return "", ""
	}
	name, version = strings.Join(parts[:len(parts)-2], "-"), parts[len(parts)-2]
	if purls := entry.get("purls").texts(); len(purls) == 1 && strings.HasPrefix(purls[0], "pkg:pypi/") {
		distribution, _ := cutName(strings.TrimPrefix(purls[0], "pkg:pypi/"))
		l.Distributions[NormalName(name)] = NormalName(distribution)
		return distribution, version
	}
	for _, dependency := range entry.get("depends").texts() {
		if needed, _ := cutName(dependency); needed == "python" {
			distribution, _ := condaDistribution(name)
			return distribution, version
		}
	}
	return "", ""
}
