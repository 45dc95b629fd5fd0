package declared

import (
	"strings"
)

// Requirement is all that a project says about one package.
type Requirement struct {
	// Name is as written.
	Name string
	// NormalName is the distribution's name as NormalName spells it.
	NormalName string
	// Constraints has an entry for each mention, as a package may be named once per marker.
	Constraints []Constraint
	// Locked has several entries where the lock forks, and none for a local folder.
	Locked []Pin `json:",omitempty"`
	// CondaOnly marks a conda package that is not known to be a Python distribution.
	CondaOnly bool `json:",omitempty"`
}

// Constraint is one mention of a package.
type Constraint struct {
	// Specifier is in PEP 440's syntax, with "||" between alternatives. Empty allows any version.
	Specifier string `json:",omitempty"`
	// Marker is in PEP 508's syntax. Empty applies everywhere.
	Marker string `json:",omitempty"`
	File   string
	// LimitOnly is a line of a constraints file: it limits the version, but does not require the package.
	LimitOnly bool `json:",omitempty"`
}

// Pin is a locked version, and the marker under which it applies.
type Pin struct {
	Version string
	Marker  string `json:",omitempty"`
}

// NormalName spells a distribution's name as PEP 503 does.
func NormalName(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return strings.Join(parts, "-")
}

func newRequirement(name string, constraint Constraint) Requirement {
	return Requirement{Name: name, NormalName: NormalName(name), Constraints: []Constraint{constraint}}
}

func (r Requirement) exactPins() (pins []Pin) {
	for _, constraint := range r.Constraints {
		version, exact := strings.CutPrefix(constraint.Specifier, "==")
		if exact && !strings.ContainsAny(version, "*,|") {
			pins = append(pins, Pin{Version: strings.TrimPrefix(version, "="), Marker: constraint.Marker})
		}
	}
	return pins
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// cutName splits text after the name at its start, which is empty if there is none.
func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return isAlphanumeric(r) || r == '-' || r == '_' || r == '.' })
	name = text[:len(text)-len(rest)]
	if name == "" || !isAlphanumeric(rune(name[0])) {
		return "", text
	}
	return name, rest
}

// parseRequirement reads PEP 508. A URL is dropped, as it may hold a password.
func parseRequirement(text, file string) (Requirement, bool) {
	name, rest := cutName(strings.TrimSpace(text))
	rest = strings.TrimSpace(rest)
	if strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
		rest = strings.TrimSpace(rest)
	}
	if name == "" || rest != "" && !strings.ContainsAny(rest[:1], "<>=!~(;@") {
		return Requirement{}, false
	}
	if strings.HasPrefix(rest, "@") {
		_, marker := cutURL(rest)
		return newRequirement(name, Constraint{Marker: marker, File: file}), true
	}
	specifier, marker, _ := strings.Cut(rest, ";")
	specifier = strings.Trim(strings.Join(strings.Fields(specifier), ""), "()")
	return newRequirement(name, Constraint{Specifier: specifier, Marker: strings.TrimSpace(marker), File: file}), true
}

// cutURL splits a URL from its marker. A semicolon with no space beside it is part of the URL.
func cutURL(text string) (url, marker string) {
	url, marker, found := strings.Cut(text, " ;")
	if !found {
		url, marker, _ = strings.Cut(text, "; ")
	}
	return strings.TrimSpace(url), strings.TrimSpace(marker)
}

func parseRequirements(texts []string, file string) (requirements []Requirement) {
	for _, text := range texts {
		if requirement, ok := parseRequirement(text, file); ok {
			requirements = append(requirements, requirement)
		}
	}
	return requirements
}
