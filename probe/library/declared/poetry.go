package declared

import (
	"cmp"
	"fmt"
	"strings"

	"lcp-configure/probe/library/document"
)

func poetryManifest(poetry document.Node, file string) manifest {
	m := manifest{name: poetry.Get("name").Text(), requiresPython: poetrySpecifier(poetry.Get("dependencies", "python").Text())}
	m.runtime, m.development = poetryDependencies(poetry.Get("dependencies"), file)
	groups := []document.Node{poetry.Get("dev-dependencies")}
	for _, group := range poetry.Get("group").Members() {
		groups = append(groups, group.Get("dependencies"))
	}
	for _, group := range groups {
		required, optional := poetryDependencies(group, file)
		m.development = append(append(m.development, required...), optional...)
	}
	return m
}

func poetryDependencies(dependencies document.Node, file string) (required, optional []Requirement) {
	for name, alternatives := range dependencies.Members() {
		if name == "python" {
			continue
		}
		for _, entry := range alternatives.Items() {
			markers := []string{entry.Get("markers").Text(), pythonMarker(poetrySpecifier(entry.Get("python").Text()))}
			if platform := entry.Get("platform").Text(); platform != "" {
				markers = append(markers, fmt.Sprintf("sys_platform == %q", platform))
			}
			requirement := newRequirement(name, Constraint{
				Specifier: poetrySpecifier(cmp.Or(entry.Text(), entry.Get("version").Text())),
				Marker:    joinMarkers("and", markers...),
				File:      file,
			})
			if entry.Get("optional").Text() == "true" {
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
