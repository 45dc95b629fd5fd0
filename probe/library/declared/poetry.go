package declared

import (
	"cmp"
	"fmt"
	"strings"
)

func poetryManifest(poetry node, file string) manifest {
	m := manifest{name: poetry.get("name").text(), requiresPython: poetrySpecifier(poetry.get("dependencies", "python").text())}
	m.runtime, m.development = poetryDependencies(poetry.get("dependencies"), file)
	groups := []node{poetry.get("dev-dependencies")}
	for _, group := range poetry.get("group").members() {
		groups = append(groups, group.get("dependencies"))
	}
	for _, group := range groups {
		required, optional := poetryDependencies(group, file)
		m.development = append(append(m.development, required...), optional...)
	}
	return m
}

func poetryDependencies(dependencies node, file string) (required, optional []Requirement) {
	for name, alternatives := range dependencies.members() {
		if name == "python" {
			continue
		}
		for _, entry := range alternatives.items() {
			markers := []string{entry.get("markers").text(), pythonMarker(poetrySpecifier(entry.get("python").text()))}
			if platform := entry.get("platform").text(); platform != "" {
				markers = append(markers, fmt.Sprintf("sys_platform == %q", platform))
			}
			requirement := newRequirement(name, Constraint{
				Specifier: poetrySpecifier(cmp.Or(entry.text(), entry.get("version").text())),
				Marker:    joinMarkers("and", markers...),
				File:      file,
			})
			if entry.get("optional").text() == "true" {
				optional = append(optional, requirement)
			} else {
				required = append(required, requirement)
			}
		}
	}
	return required, optional
}

// poetrySpecifier translates carets, tildes and bare versions.
func poetrySpecifier(text string) string {
	var alternatives []string
	for alternative := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' }) {
		var clauses []string
		pending := "" // an operator with a space after it
		for word := range strings.FieldsFuncSeq(alternative, func(r rune) bool { return r == ',' || r == ' ' }) {
			operator, version := cutOperator(word)
			operator, pending = cmp.Or(operator, pending), ""
			switch version {
			case "":
				pending = operator
			case "*":
				return ""
			default:
				clauses = append(clauses, poetryClause(operator, version))
			}
		}
		alternatives = append(alternatives, strings.Join(clauses, ","))
	}
	return strings.Join(alternatives, "||")
}

func poetryClause(operator, text string) string {
	if operator == "" || operator == "=" {
		return "==" + text
	}
	version, ok := parseVersion(text)
	if !ok || operator != "^" && operator != "~" {
		return operator + text
	}
	// The number that may not rise: a tilde's second, and a caret's first that is not zero.
	fixed := min(1, len(version.release)-1)
	if operator == "^" {
		fixed = 0
		for fixed < min(2, len(version.release)-1) && version.release[fixed] == 0 {
			fixed++
		}
	}
	var limit strings.Builder
	for _, number := range version.release[:fixed] {
		fmt.Fprintf(&limit, "%d.", number)
	}
	return fmt.Sprintf(">=%s,<%s%d", text, limit.String(), version.release[fixed]+1)
}

// pythonMarker turns a specifier for Python into a marker.
func pythonMarker(specifier string) string {
	var alternatives []string
	for alternative := range strings.SplitSeq(specifier, "||") {
		var clauses []string
		for clause := range strings.SplitSeq(alternative, ",") {
			operator, version := cutOperator(clause)
			variable := "python_version"
			if strings.Count(version, ".") > 1 {
				variable = "python_full_version"
			}
			if version != "" {
				clauses = append(clauses, fmt.Sprintf("%s %s %q", variable, operator, version))
			}
		}
		alternatives = append(alternatives, strings.Join(clauses, " and "))
	}
	return joinMarkers("or", alternatives...)
}
