package declared

import (
	"cmp"
	"slices"

	"lcp-configure/probe/library/document"
)

func (r *reader) pyproject(root document.Node) manifest {
	file := r.path("pyproject.toml")
	project, tool := root.Get("project"), root.Get("tool")
	poetry := poetryManifest(tool.Get("poetry"), file)
	m := manifest{
		file:           file,
		pipArgs:        []string{"-e", r.dir},
		name:           cmp.Or(project.Get("name").Text(), poetry.name),
		requiresPython: cmp.Or(project.Get("requires-python").Text(), poetry.requiresPython),
		runtime:        parseRequirements(project.Get("dependencies").Texts(), file),
		development:    poetry.development,
	}
	// An application with no build system often cannot be installed as a package.
	if args := asArgs(project.Get("dependencies").Texts()); len(args) > 0 && !root.Get("build-system").Exists() {
		m.pipArgs = args
	}
	if slices.Contains(project.Get("dynamic").Texts(), "dependencies") {
		m.runtime = append(m.runtime, r.requirementsIn(r.dir, slices.Concat(
			tool.Get("setuptools", "dynamic", "dependencies", "file").Texts(),
			tool.Get("hatch", "metadata", "hooks", "requirements_txt", "files").Texts(),
		))...)
	}
	// Beside [project]'s list, Poetry 2's own table only says where to get them.
	if len(m.runtime) == 0 {
		m.runtime, m.pipArgs = poetry.runtime, nil
	}

	development := tool.Get("uv", "dev-dependencies").Texts()
	groupTables := []document.Node{project.Get("optional-dependencies"), root.Get("dependency-groups"), tool.Get("pdm", "dev-dependencies")}
	for _, groups := range groupTables {
		for _, group := range groups.Members() {
			development = append(development, group.Texts()...)
		}
	}
	for _, environment := range tool.Get("hatch", "envs").Members() {
		development = append(development, environment.Get("dependencies").Texts()...)
		development = append(development, environment.Get("extra-dependencies").Texts()...)
	}
	var extraFiles []string
	for _, extra := range tool.Get("setuptools", "dynamic", "optional-dependencies").Members() {
		extraFiles = append(extraFiles, extra.Get("file").Texts()...)
	}
	m.development = slices.Concat(m.development, parseRequirements(development, file), r.requirementsIn(r.dir, extraFiles))
	return m
}
