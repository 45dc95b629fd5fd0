package config

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"lcp-configure/config/jsonc"
)

// serverOptions are flags of `lcp serve-all` that look as if they were keys, folded.
var serverOptions = []string{"scanmode", "cachedir", "nocache", "maxresponsebytes"}

const longestSpelling = 40

// fold drops case and separators, so that scanPython is scan_python.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isAnnotation recognises $schema, and the ways of writing a note or switching a
// key off in a format that has no comments.
func isAnnotation(name string) bool {
	return strings.IndexAny(name, "$_/#") == 0 || strings.HasPrefix(name, "x-") || fold(name) == "comment"
}

// keyFor returns the setting that a name clearly stands for.
func keyFor(name string) (Key, bool) {
	folded := fold(name)
	if isAnnotation(name) || len(folded) > longestSpelling {
		return "", false
	}
	isAlias := func(alias string) bool { return alias != "" && fold(alias) == folded }
	for _, spec := range specs { // no name is a typo away from two keys
		if isAlias(spec.option) || slices.ContainsFunc(spec.aliases, isAlias) || isSlip(folded, fold(string(spec.Key))) {
			return spec.Key, true
		}
	}
	return "", false
}

// isSlip allows one wrong letter, two swapped, or two wrong in a long word.
func isSlip(typed, meant string) bool {
	distance := levenshtein.ComputeDistance(typed, meant)
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	return distance <= 1 || distance == 2 && (len(meant) > 8 || slices.Equal(letters(typed), letters(meant)))
}

// resemblesExpose reports whether an unknown key may be meant as the allow-list,
// though not so clearly that it can be renamed unasked.
func resemblesExpose(m jsonc.Member) bool {
	if nested, found := m.Value.Get(string(KeyExpose)); found {
		return holdsNames(nested)
	}
	return namedLikeExpose(m.Name) && holdsNames(m.Value) || strings.Contains(m.Value.String(), `"--expose`)
}

func namedLikeExpose(name string) bool {
	folded := fold(name)
	if isAnnotation(name) || len(folded) > longestSpelling {
		return false
	}
	return strings.Contains(folded, "expos") || strings.HasPrefix(folded, "allow") || folded == "whitelist" ||
		levenshtein.ComputeDistance(folded, string(KeyExpose)) <= 2
}

func holdsNames(value jsonc.Value) bool {
	return value.Kind() == jsonc.String || slices.ContainsFunc(value.Elements(), func(e jsonc.Value) bool { return e.Kind() == jsonc.String })
}
