package declared

import (
	"strings"

	"lcp-configure/config/host"
)

// Target is the environment for which markers are evaluated. A marker that depends
// on an empty field, or on anything else (such as the processor), cannot be judged.
type Target struct {
	OS host.OS
	// Python is "3.12.1" or "3.12".
	Python string
}

// maxMarkerDepth bounds nested parentheses.
const maxMarkerDepth = 50

// evaluate gives a PEP 508 marker's value, which is unknown if it is malformed.
func (t Target) evaluate(marker string) truth {
	if marker == "" {
		return yes
	}
	parser := markerParser{target: t, rest: marker}
	result := parser.or(0)
	if parser.failed || strings.TrimSpace(parser.rest) != "" {
		return unknown
	}
	return result
}

// variable returns "" for a value that is not known.
func (t Target) variable(name string) string {
	var linux, macOS, windows string
	switch name {
	case "python_full_version":
		return t.Python
	case "python_version":
		parts := strings.SplitN(t.Python, ".", 3)
		return strings.Join(parts[:min(2, len(parts))], ".")
	case "sys_platform", "sys.platform":
		linux, macOS, windows = "linux", "darwin", "win32"
	case "platform_system":
		linux, macOS, windows = "Linux", "Darwin", "Windows"
	case "os_name", "os.name":
		linux, macOS, windows = "posix", "posix", "nt"
	}
	return map[host.OS]string{host.Linux: linux, host.MacOS: macOS, host.Windows: windows}[t.OS]
}

type markerParser struct {
	target Target
	rest   string
	failed bool
}

func (p *markerParser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), token)
	return found
}

func (p *markerParser) or(depth int) truth {
	result := p.and(depth)
	for !p.failed && p.accept("or") {
		result = max(result, p.and(depth))
	}
	return result
}

func (p *markerParser) and(depth int) truth {
	result := p.term(depth)
	for !p.failed && p.accept("and") {
		result = min(result, p.term(depth))
	}
	return result
}

func (p *markerParser) term(depth int) truth {
	if depth < maxMarkerDepth && p.accept("(") {
		result := p.or(depth + 1)
		p.failed = p.failed || !p.accept(")")
		return result
	}
	left, leftName := p.operand()
	operator := p.operator()
	right, rightName := p.operand()
	name := leftName + rightName
	switch {
	case leftName != "" && left == "" || rightName != "" && right == "":
		return unknown
	case operator == "in":
		return truthOf(strings.Contains(right, left))
	case operator == "not":
		return truthOf(strings.Contains(right, left)).not()
	case name == "python_full_version" && strings.Count(p.target.Python, ".") == 1:
		return compareAnyPatch(left, operator, right, leftName != "")
	case name == "python_full_version" || name == "python_version":
		return compareVersions(left, operator, right)
	case operator == "==":
		return truthOf(left == right)
	case operator == "!=":
		return truthOf(left != right)
	}
	return unknown
}

// compareAnyPatch decides only what holds for every patch release of a Python known as "3.12".
func compareAnyPatch(python, operator, wanted string, pythonIsLeft bool) truth {
	namesPatch := strings.HasPrefix(wanted, python+".") && wanted != python+".*" && wanted != python+".0"
	first := compareVersions(python+".0", operator, wanted)
	if !pythonIsLeft || namesPatch || first != compareVersions(python+".999", operator, wanted) {
		return unknown
	}
	return first
}

// operand reads a quoted string, for which name is empty, or a variable.
func (p *markerParser) operand() (value, name string) {
	for _, quote := range []string{`"`, `'`} {
		if p.accept(quote) {
			value, rest, closed := strings.Cut(p.rest, quote)
			p.rest, p.failed = rest, p.failed || !closed
			return value, ""
		}
	}
	name, p.rest = cutName(p.rest)
	p.failed = p.failed || name == ""
	return p.target.variable(name), name
}

// operator returns "not" for "not in".
func (p *markerParser) operator() string {
	for _, operator := range []string{"===", "==", "!=", "<=", ">=", "~=", "<", ">", "in"} {
		if p.accept(operator) {
			return operator
		}
	}
	p.failed = p.failed || !p.accept("not") || !p.accept("in")
	return "not"
}

// joinMarkers combines those that are not empty with "and" or "or".
func joinMarkers(operator string, markers ...string) string {
	var parts []string
	for _, marker := range markers {
		if marker != "" {
			parts = append(parts, marker)
		}
	}
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return "(" + strings.Join(parts, ") "+operator+" (") + ")"
}
