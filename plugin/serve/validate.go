package serve

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"lcp-configure/config/safetext"
)

// The limits of the JSON parser in Python's MCP library.
const (
	maxDepth  = 200
	maxDigits = 4300 // before the decimal point, with the sign
)

// validate rejects a request or notification that lcp would drop without a reply, or would read differently than we do.
func validate(m message) error {
	root := gjson.ParseBytes(m.line)
	switch params := root.Get("params"); {
	case m.method == "":
		return errors.New("expected an object with a method name")
	case root.Get("jsonrpc").Str != "2.0":
		return errors.New(`jsonrpc must be "2.0"`)
	case m.id.Exists() && m.id.Type != gjson.String && !isInteger(m.id):
		return errors.New("id must be a string or an integer")
	case params.Type != gjson.Null && !params.IsObject():
		return errors.New("params must be an object")
	case root.Get("error").Exists():
		return errors.New("a request cannot have an error member")
	case !utf8.Valid(m.line):
		return errors.New("the text is not UTF-8")
	case hasLoneSurrogate(m.line):
		return errors.New("a string has half of a surrogate pair")
	}
	return validateValue(root, 1)
}

func isInteger(value gjson.Result) bool {
	return value.Type == gjson.Number && !strings.ContainsAny(value.Raw, ".eE")
}

// escapeSequence matches a surrogate pair, else a lone surrogate as its group, else any other escape.
var escapeSequence = safetext.Pattern(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f])|\\.`)

func hasLoneSurrogate(line []byte) bool {
	for bytes.IndexByte(line, '\\') >= 0 {
		match := escapeSequence().FindSubmatchIndex(line)
		if match[2] >= 0 {
			return true
		}
		line = line[match[1]:]
	}
	return false
}

func validateValue(value gjson.Result, depth int) error {
	switch {
	case value.Type == gjson.Number && len(value.Raw) > maxDigits && !strings.ContainsAny(value.Raw[:maxDigits+1], ".eE"):
		return fmt.Errorf("a number has more than %d digits", maxDigits)
	case value.Type != gjson.JSON:
		return nil
	case depth > maxDepth:
		return fmt.Errorf("values are nested more than %d deep", maxDepth)
	}
	seen := map[string]bool{}
	for key, member := range value.ForEach {
		if key.Type == gjson.String && seen[key.Str] { // we would read the first, and lcp the last
			return fmt.Errorf("the key %q appears twice", truncate(key.Str, maxQuote))
		}
		seen[key.Str] = true
		if err := validateValue(member, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// parseError answers a line that is not JSON. A whole request with a bad value, such as NaN, is answered under its id.
func parseError(line []byte) []byte {
	m, text := parse(line), bytes.TrimSpace(line)
	if m.method == "" || text[0] != '{' || text[len(text)-1] != '}' {
		m = message{}
	}
	return m.errorReply(codeParse, "Parse error")
}

// blankCarriageReturns turns those inside a line of JSON into spaces. Python would end the line at each.
func blankCarriageReturns(line []byte) {
	for i, c := range bytes.TrimRight(line, "\r\n") {
		if c == '\r' {
			line[i] = ' '
		}
	}
}
