package jsonc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SyntaxError says where a file fails to parse, and why. Cause never quotes
// the file's values, which may be secret.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

func syntaxError(text []byte, offset int, format string, args ...any) error {
	at := positionAt(text, offset)
	return &SyntaxError{Line: at.Line, Column: at.Column, Cause: fmt.Sprintf(format, args...)}
}

// offsetOf recovers the offset of a hujson error, which only its text holds.
func offsetOf(err error, source []byte) int {
	var line, column, offset int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	for ; line > 1; line-- {
		offset += bytes.IndexByte(source[offset:], '\n') + 1
	}
	return offset + max(0, column-1)
}

// An errorContext is the token at which parsing stopped, with what led up to it.
type errorContext struct {
	at, previous token   // at is empty at the end of the text
	open         []token // the brackets not yet closed
	afterName    bool    // previous is an object's key
}

func errorContextAt(text []byte, offset int) errorContext {
	var f errorContext
	for t := range tokens(text) {
		if t.end() > offset || t.invalid {
			f.at = t
			break
		}
		if t.isComment() {
			continue
		}
		f.afterName = t.kind == tokenQuoted && f.expectsName()
		f.previous = t
		if t.nesting() > 0 {
			f.open = append(f.open, t)
		} else if t.nesting() < 0 && len(f.open) > 0 {
			f.open = f.open[:len(f.open)-1]
		}
	}
	return f
}

func (f errorContext) expectsName() bool {
	return f.previous.text == "{" || f.previous.text == "," && f.closer() == "}"
}

func (f errorContext) closer() string {
	if len(f.open) == 0 {
		return ""
	}
	return closingBracket(f.open[len(f.open)-1].text)
}

// explain names the mistake that a person made, where a parser would name the
// character it did not expect.
func explain(text []byte, offset int) error {
	f := errorContextAt(text, offset)
	if cause := f.badToken(); cause != "" {
		return syntaxError(text, f.at.start, "%s", cause)
	}
	unclosed := f.at.text == "" || f.at.nesting() < 0 && f.at.text != f.closer() || f.at.text == ":" && f.closer() == "]"
	switch {
	case len(f.open) == 0:
		return syntaxError(text, f.at.start, "there is text outside the outermost { }")
	case unclosed:
		opened := positionAt(text, f.open[len(f.open)-1].start)
		return syntaxError(text, f.previous.end(), "a closing %s is missing for the bracket opened on line %d", f.closer(), opened.Line)
	case f.afterName:
		return syntaxError(text, f.previous.end(), "a colon is missing after this key")
	case f.previous.text == ":" && f.at.kind == tokenPunctuation:
		return syntaxError(text, f.previous.end(), "a value is missing after this colon")
	case f.at.text == ",":
		return syntaxError(text, f.at.start, "there is one comma too many")
	case f.expectsName():
		return syntaxError(text, f.at.start, "a key in double quotes should be here")
	case f.at.kind == tokenWord && !json.Valid([]byte(f.at.text)):
		return syntaxError(text, f.at.start, "this is not a JSON value; text needs double quotes, and true, false and null are lower case")
	case f.at.text == ":":
		return syntaxError(text, f.at.start, "this colon follows a value, not a key")
	}
	return syntaxError(text, f.previous.end(), "a comma is missing here")
}

// badToken explains a token that would be wrong anywhere.
func (f errorContext) badToken() string {
	t := f.at
	first, _ := utf8.DecodeRuneInString(t.text)
	invisible := strings.TrimLeftFunc(t.text, unicode.IsPrint)
	switch {
	case t.text == "":
		return ""
	case strings.HasPrefix(t.text, "``"):
		return "a Markdown fence (```) was pasted with the JSON; delete it at both ends"
	case first == '#':
		return "# does not start a comment in JSON; use //"
	case t.kind == tokenBlockComment:
		return "this comment is never closed with */"
	case t.kind == tokenLineComment:
		return "this comment holds an invisible line separator"
	case t.kind == tokenQuoted:
		return badString(t, first, f.previous)
	case strings.HasPrefix(t.text, "<<<<<<<"):
		return "the file holds an unresolved merge conflict"
	case invisible != "":
		return fmt.Sprintf("there is an invisible character (%U) here; delete it or type a plain space", []rune(invisible)[0])
	case t.kind == tokenWord && strings.ContainsAny(f.previous.text, "“”"):
		return curlyQuotes
	}
	return ""
}

const curlyQuotes = `curly quotes, as word processors type them, are not JSON; use straight ones (")`

func badString(t token, first rune, previous token) string {
	switch {
	case first == '\'' || first == '`':
		return `single quotes are not JSON; use double quotes (")`
	case first != '"', t.invalid && strings.ContainsAny(t.text+previous.text, "“”"):
		return curlyQuotes
	case json.Valid([]byte(t.text)):
		return ""
	case strings.Contains(t.text, `\`):
		return `a single backslash, as in a Windows path, starts an escape in JSON; write each one as \\ or /`
	case t.invalid:
		return "the closing quote of this text is missing"
	}
	return "this text holds a tab or another control character"
}
