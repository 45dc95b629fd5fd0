package declared

import (
	"cmp"
	"slices"
)

func (r *reader) pyproject(root node) manifest {
	file := r.path("pyproject.toml")
	project, tool := root.get("project"), root.get("tool")
	poetry := poetryManifest(tool.get("poetry"), file)
	m := manifest{
		name:           cmp.Or(project.get("name").text(), poetry.name),
		requiresPython: cmp.Or(project.get("requires-python").text(), poetry.requiresPython),
		runtime:        parseRequirements(project.get("dependencies").texts(), file),
		development:    poetry.development,
	}
	if slices.Contains(project.get("dynamic").texts(), "dependencies") {
		m.runtime = append(m.runtime, r.requirementsIn(r.dir, slices.Concat(
			tool.get("setuptools", "dynamic", "dependencies", "file").texts(),
			tool.get("hatch", "metadata", "hooks", "requirements_txt", "files").texts(),
		))...)
	}
	// Beside [project]'s list, Poetry 2's own table only says where to get them.
	if len(m.runtime) == 0 {
		m.runtime = poetry.runtime
	}

	development := tool.get("uv", "dev-dependencies").texts()
	groupTables := []node{project.get("optional-dependencies"), root.get("dependency-groups"), tool.get("pdm", "dev-dependencies")}
	for _, groups := range groupTables {
		for _, group := range groups.members() {
			development = append(development, group.texts()...)
		}
	}
	for _, environment := range tool.get("hatch", "envs").members() {
		development = append(development, environment.get("dependencies").texts()...)
		development = append(development, environment.get("extra-dependencies").texts()...)
	}
	var extraFiles []string
	for _, extra := range tool.get("setuptools", "dynamic", "optional-dependencies").members() {
		extraFiles = append(extraFiles, extra.get("file").texts()...)
	}
	m.development = slices.Concat(m.development, parseRequirements(development, file), r.requirementsIn(r.dir, extraFiles))
	return m
}
