package locate

import (
	"cmp"

	"lcp-configure/probe/library/declared"
	"lcp-configure/probe/library/document"
)

// tomlFile reads one of the folder's own files.
func (f *folder) tomlFile(name string) document.Node {
	if !f.has(name) {
		return document.Node{}
	}
	return f.toml(f.path(name))
}

func (f *folder) pyproject() document.Node { return f.tomlFile("pyproject.toml") }

// tool is a table of [tool] in pyproject.toml.
func (f *folder) tool(keys ...string) document.Node { return f.pyproject().Get("tool").Get(keys...) }

// projectName is the normalised name in pyproject.toml, or "".
func (f *folder) projectName() string {
	return declared.NormalName(cmp.Or(f.pyproject().Get("project", "name").Text(), f.tool("poetry", "name").Text()))
}
