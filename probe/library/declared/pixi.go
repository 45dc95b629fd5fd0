package declared

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"lcp-configure/probe/library/document"
)

func (r *reader) pixi(pyproject document.Node) manifest {
	file := r.path("pixi.toml")
	root := r.toml(file)
	if !root.Exists() {
		file, root = r.path("pyproject.toml"), pyproject.Get("tool", "pixi")
	}
	m := pixiFeature(root, file)
	m.file = file
	m.name = cmp.Or(root.Get("workspace", "name").Text(), root.Get("project", "name").Text())
	for _, feature := range root.Get("feature").Members() {
		m.development = append(m.development, pixiFeature(feature, file).runtime...)
	}
	return m
}

func pixiFeature(feature document.Node, file string) (m manifest) {
	add := func(tables document.Node, marker string) {
		for name, entry := range tables.Get("dependencies").Members() {
			m.addConda(name, cmp.Or(entry.Text(), entry.Get("version").Text()), marker, file)
		}
		m.runtime = append(m.runtime, pypiTable(tables.Get("pypi-dependencies"), marker, file)...)
	}
	for platform, tables := range feature.Get("target").Members() {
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
	root := r.decode(file, document.ParseYAML)
	location := func(entry document.Node) string {
		return cmp.Or(entry.Get("conda").Text(), entry.Get("pypi").Text(), entry.Get("url").Text(), entry.Get("path").Text())
	}
	type release struct{ name, version string }
	releases := map[string]release{}
	for _, entry := range root.Get("packages").Items() {
		url := location(entry)
		name, version := entry.Get("name").Text(), entry.Get("version").Text()
		if entry.Get("conda").Exists() || entry.Get("kind").Text() == "conda" {
			name, version = l.condaRelease(entry, path.Base(url))
		} else if !strings.Contains(url, "://") {
			continue // a local folder
		}
		releases[url] = release{name, version}
	}
	for _, environment := range root.Get("environments").Members() {
		for platform, entries := range environment.Get("packages").Members() {
			marker := platformMarker(platform)
			for _, entry := range entries.Items() {
				found := releases[location(entry)]
				l.pin(found.name, found.version, marker)
			}
		}
	}
}

// condaRelease reads name-version-build.conda. The name is the distribution's, or empty for what is not a Python package.
func (l *lock) condaRelease(entry document.Node, fileName string) (name, version string) {
	parts := strings.Split(fileName, "-")
	if len(parts) < 3 {
		return "", ""
	}
	name, version = strings.Join(parts[:len(parts)-2], "-"), parts[len(parts)-2]
	if purls := entry.Get("purls").Texts(); len(purls) == 1 && strings.HasPrefix(purls[0], "pkg:pypi/") {
		distribution, _ := cutName(strings.TrimPrefix(purls[0], "pkg:pypi/"))
		l.Distributions[NormalName(name)] = NormalName(distribution)
		return distribution, version
	}
	for _, dependency := range entry.Get("depends").Texts() {
		if needed, _ := cutName(dependency); needed == "python" {
			distribution, _ := condaDistribution(name)
			return distribution, version
		}
	}
	return "", ""
}
