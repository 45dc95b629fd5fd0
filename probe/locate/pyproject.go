package locate

import "cmp"

// pyproject is what the managers need from pyproject.toml. A nil table is absent.
type pyproject struct {
	Project *struct{ Name string }
	Tool    struct {
		Poetry *struct{ Name string }
		UV     *uvSettings
		Hatch  hatchSettings
		Pixi   pixiManifest
	}
}

// pyproject parses the file on first use. A missing or malformed one is empty.
func (f *folder) pyproject() *pyproject {
	if f.parsed == nil {
		f.parsed = &pyproject{}
		if f.has("pyproject.toml") {
			*f.parsed = readTOML[pyproject](f.search, f.path("pyproject.toml"))
		}
	}
	return f.parsed
}

// name is the project's normalised name, or "".
func (p *pyproject) name() string {
	var standard, poetry string
	if p.Project != nil {
		standard = p.Project.Name
	}
	if p.Tool.Poetry != nil {
		poetry = p.Tool.Poetry.Name
	}
	return normalName(cmp.Or(standard, poetry))
}
