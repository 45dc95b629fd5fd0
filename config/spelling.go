package config

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"lcp-configure/config/jsonc"
)

// unsupportedFlags are flags of `lcp serve-all` that look as if they were keys, normalized.
var unsupportedFlags = []string{"scanmode", "cachedir", "nocache", "maxresponsebytes"}

const maxKeyLength = 40

// normalize drops case and separators, so that scanPython is scan_python.
func normalize(name string) string {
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
	return strings.IndexAny(name, "$_/#") == 0 || strings.HasPrefix(name, "x-") || normalize(name) == "comment"
}

// keyFor returns the setting that a name, an alias or a typo means.
func keyFor(name string) (Key, bool) {
	normalized := normalize(name)
	if isAnnotation(name) || len(normalized) > maxKeyLength {
		return "", false
	}
	isAlias := func(alias string) bool { return alias != "" && normalize(alias) == normalized }
	for _, spec := range specs { // no name is a typo away from two keys
		if isAlias(spec.option) || slices.ContainsFunc(spec.aliases, isAlias) || isTypo(normalized, normalize(string(spec.Key))) {
			return spec.Key, true
		}
	}
	return "", false
}

// isTypo allows one wrong letter, two swapped, or two wrong in a long word.
func isTypo(typed, meant string) bool {
	distance := levenshtein.ComputeDistance(typed, meant)
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	return distance <= 1 || distance == 2 && (len(meant) > 8 || slices.Equal(letters(typed), letters(meant)))
}

// resemblesExpose reports whether an unknown key may be meant as the allow-list,
// though not so clearly that it can be renamed unasked.
func resemblesExpose(m jsonc.Member) bool {
	if nested, found := m.Value.Get(string(KeyExpose)); found {
		return hasStrings(nested)
	}
	return namedLikeExpose(m.Name) && hasStrings(m.Value) || strings.Contains(m.Value.String(), `"--expose`)
}

func namedLikeExpose(name string) bool {
	normalized := normalize(name)
	if isAnnotation(name) || len(normalized) > maxKeyLength {
		return false
	}
	return strings.Contains(normalized, "expos") || strings.HasPrefix(normalized, "allow") || normalized == "whitelist" ||
		levenshtein.ComputeDistance(normalized, string(KeyExpose)) <= 2
}

func hasStrings(value jsonc.Value) bool {
	return value.Kind() == jsonc.String || slices.ContainsFunc(value.Elements(), func(e jsonc.Value) bool { return e.Kind() == jsonc.String })
}
