package declared

import (
	"strconv"
	"strings"

	"deps.dev/util/semver"
)

// truth is ordered so that min is "and", and max is "or".
type truth int

const (
	no truth = iota
	unknown
	yes
)

func truthOf(condition bool) truth {
	if condition {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

// maxVersionLength keeps a comparison's cost constant.
const maxVersionLength = 256

// satisfies applies a specifier to an installed version, so pre-releases are allowed.
// The library parses and orders versions. Its own matching is not used: it departs
// from PEP 440 on local versions (2.1.0+cpu), epochs, "===" and "<2" against 2.0rc1.
func satisfies(version, specifier string) truth {
	result := no
	for alternative := range strings.SplitSeq(specifier, "||") {
		all := yes
		for clause := range strings.SplitSeq(alternative, ",") {
			if operator, wanted := cutOperator(clause); operator != "" || wanted != "" {
				all = min(all, compareVersions(version, operator, wanted))
			}
		}
		result = max(result, all)
	}
	return result
}

func cutOperator(clause string) (operator, version string) {
	clause = strings.TrimSpace(clause)
	version = strings.TrimLeft(clause, "<>=!~^")
	return clause[:len(clause)-len(version)], strings.TrimSpace(version)
}

func compareVersions(haveText, operator, wantText string) truth {
	if operator == "===" {
		return truthOf(strings.EqualFold(haveText, wantText))
	}
	if !strings.Contains(wantText, "+") {
		haveText, _, _ = strings.Cut(haveText, "+")
	}
	wantText, wildcard := strings.CutSuffix(wantText, ".*")
	have, haveOK := parseVersion(haveText)
	want, wantOK := parseVersion(wantText)
	if !haveOK || !wantOK {
		return unknown
	}
	order := have.parsed.Compare(want.parsed)
	equal := order == 0
	if wildcard {
		equal = have.startsWith(want, len(want.release))
	}
	sameRelease := have.startsWith(want, max(len(have.release), len(want.release)))
	switch {
	case operator == "==":
		return truthOf(equal)
	case operator == "!=":
		return truthOf(!equal)
	case wildcard:
		return unknown
	case operator == ">=":
		return truthOf(order >= 0)
	case operator == "<=":
		return truthOf(order <= 0)
	case operator == "<":
		isItsPreRelease := want.suffix == "" || strings.HasPrefix(want.suffix, "post") && strings.HasPrefix(have.suffix, want.suffix+".dev")
		return truthOf(order < 0 && (!sameRelease || !isItsPreRelease))
	case operator == ">":
		isItsPostRelease := strings.HasPrefix(have.suffix, strings.TrimPrefix(want.suffix+".post", "."))
		return truthOf(order > 0 && (!sameRelease || !isItsPostRelease))
	case operator == "~=" && len(want.release) > 1:
		return truthOf(order >= 0 && have.startsWith(want, len(want.release)-1))
	}
	return unknown
}

// version adds the parts that the library keeps to itself.
type version struct {
	parsed  *semver.Version
	epoch   int
	release []int
	suffix  string // normalised, as in "rc1.post2.dev3"
}

func parseVersion(text string) (v version, ok bool) {
	if len(text) > maxVersionLength || strings.Contains(text, "*") {
		return v, false
	}
	text = strings.TrimPrefix(strings.ToLower(text), "v")
	parsed, err := semver.PyPI.Parse(text)
	if err != nil {
		return v, false
	}
	v.parsed = parsed
	canonical, _, _ := strings.Cut(parsed.Canon(false), "+")
	v.suffix = strings.TrimLeft(canonical, "0123456789.!")
	if epoch, rest, found := strings.Cut(text, "!"); found {
		v.epoch, _ = strconv.Atoi(epoch)
		text = rest
	}
	numbers := strings.TrimSuffix(text, strings.TrimLeft(text, "0123456789."))
	for part := range strings.SplitSeq(strings.TrimSuffix(numbers, "."), ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return v, false
		}
		v.release = append(v.release, number)
	}
	return v, true
}

func (v version) number(i int) int {
	if i < len(v.release) {
		return v.release[i]
	}
	return 0
}

func (v version) startsWith(other version, numbers int) bool {
	for i := range numbers {
		if v.number(i) != other.number(i) {
			return false
		}
	}
	return v.epoch == other.epoch
}
