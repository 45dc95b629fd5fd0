package config

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
)

// parsed is the result of reading one value.
type parsed struct {
	values      []string // none: unset
	python      string   // for a command that is really an interpreter
	replacement []string // see Problem.Replacement

	code     ProblemCode // set unless the value is written as it should be
	why      string      // completes a sentence that starts with the key
	unusable bool        // what was meant is not certain
	fatal    bool        // and going on without it could run or show the wrong thing
}

func (m parsed) equal(other parsed) bool {
	complete := func(m parsed) bool { return !m.unusable && m.code != CodeRegistryUnusable }
	return complete(m) && complete(other) && m.python == other.python && slices.Equal(m.values, other.values)
}

func unusable(key Key, code ProblemCode, format string, args ...any) parsed {
	if key == KeyExpose && code != CodeTooLarge {
		code = CodeExposeInDoubt
	}
	return parsed{code: code, why: fmt.Sprintf(format, args...), unusable: true, fatal: key == KeyExpose || key.IsPath()}
}

func (f *File) parseValue(key Key, value jsonc.Value) parsed {
	switch {
	case value.Kind() == jsonc.Null || value.String() == "" || value.Kind() == jsonc.Array && len(value.Elements()) == 0:
		return parsed{}
	case key.IsPath():
		return f.parseProgramValue(key, value)
	case key.Spec().Kind == KindURLs:
		return withoutSecrets(parseListValue(key, value))
	case key.Spec().Kind == KindImportNames:
		return parseListValue(key, value)
	}
	return parseSecondsValue(key, value)
}

// stringsOf returns a string, or the elements of a list of strings.
func stringsOf(value jsonc.Value) (all []string, ok bool) {
	if value.Kind() == jsonc.String {
		return []string{value.String()}, true
	}
	for _, element := range value.Elements() {
		if element.Kind() != jsonc.String {
			return nil, false
		}
		all = append(all, element.String())
	}
	return all, value.Kind() == jsonc.Array
}

func parseListValue(key Key, value jsonc.Value) parsed {
	example := `import names, such as ["requests", "yaml"]`
	if key.Spec().Kind == KindURLs {
		example = `URLs, such as ["https://example.com/registry"]`
	}
	written, ok := stringsOf(value)
	if !ok {
		return unusable(key, CodeBadValue, "must be a list of %s, not %s", example, describe(value))
	}
	var m parsed
	for _, text := range written {
		m.values = append(m.values, splitList(key, text)...)
	}
	switch {
	case len(m.values) > MaxEntries:
		return unusable(key, CodeTooLarge, "has %d entries, and the limit is %d", len(m.values), MaxEntries)
	case slices.ContainsFunc(m.values, func(name string) bool { return len(name) > maxPath }):
		return unusable(key, CodeTooLarge, "has an entry of over %d bytes", maxPath)
	case slices.ContainsFunc(m.values, func(name string) bool { return strings.ContainsFunc(name, isInvisible) }):
		return unusable(key, CodeBadValue, "holds an invisible character; retype it as a list of %s", example)
	case len(m.values) == 0 && key == KeyExpose:
		return unusable(key, CodeBadValue, "holds only blanks, which some lcp releases take as everything and others as nothing; list %s, or remove the key", example)
	case len(m.values) == 0:
	case value.Kind() != jsonc.Array:
		m.code, m.why = CodeLooseValue, "should be a list"
	case !slices.Equal(written, m.values):
		m.code, m.why = CodeLooseValue, "should have one entry for each name, with no blanks"
	}
	return m
}

var nextURL = safetext.Pattern(`[\s,]+([A-Za-z]+://)`)

func splitList(key Key, text string) []string {
	separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	if key.Spec().Kind != KindURLs {
		return strings.FieldsFunc(text, separates)
	}
	// A URL's password or query may hold a comma, and must not be cut from what masks it.
	text = strings.TrimFunc(text, separates)
	if strings.ContainsAny(text, "@?") {
		return strings.Split(nextURL().ReplaceAllString(text, "\xff$1"), "\xff") // a byte that no parsed text holds
	}
	return strings.FieldsFunc(text, separates)
}

func isInvisible(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) }

// maxTimeout is the most seconds that a time.Duration holds.
const maxTimeout = math.MaxInt64 / int64(time.Second)

func parseSecondsValue(key Key, value jsonc.Value) parsed {
	seconds, ok := parseSeconds(value.String())
	switch {
	case !ok:
		return unusable(key, CodeBadValue, "must be a number of seconds, such as 120, not %s", describe(value))
	case !(seconds > 0):
		return unusable(key, CodeBadValue, "must be above 0 seconds, or every scan would time out at once")
	case seconds > float64(maxTimeout):
		return unusable(key, CodeBadValue, "is too large; give a number of seconds, such as 120")
	}
	m := parsed{values: []string{formatSeconds(seconds)}}
	if value.Kind() != jsonc.Number {
		m.code, m.why = CodeLooseValue, "should be a plain number of seconds"
	}
	return m
}

var unitWord = safetext.Pattern(` ?(?:(s)ec(?:ond)?s?|(m)in(?:ute)?s?|([smh]))$`)

func parseSeconds(text string) (float64, bool) {
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return seconds, true
	}
	duration, err := time.ParseDuration(unitWord().ReplaceAllString(strings.ToLower(strings.TrimSpace(text)), "$1$2$3"))
	return duration.Seconds(), err == nil
}

// describe names a wrong value without quoting an object, which may hold a token.
func describe(value jsonc.Value) string {
	switch value.Kind() {
	case jsonc.Object:
		return string(jsonc.Object)
	case jsonc.Array:
		for _, element := range value.Elements() {
			if element.Kind() != jsonc.String {
				return "a list that holds " + describe(element)
			}
		}
	default:
	}
	return show(value)
}
