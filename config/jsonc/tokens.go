package jsonc

import (
	"iter"
	"strings"
	"unicode/utf8"
)

const (
	space        = " \t\r\n"
	punctuation  = "{}[],:"
	doubleQuotes = `"“”„`
	singleQuotes = "'‘’`"
)

type tokenKind int

const (
	tokenPunctuation tokenKind = iota
	tokenQuoted
	tokenWord
	tokenLineComment
	tokenBlockComment
)

// A token is a piece of text that need not be valid JSON, so that a file which
// does not parse can still be explained and salvaged.
type token struct {
	kind    tokenKind
	start   int
	text    string
	invalid bool // a string or comment that never ends, or a # comment
}

func (t token) end() int { return t.start + len(t.text) }

func (t token) isComment() bool { return t.kind == tokenLineComment || t.kind == tokenBlockComment }

func (t token) nesting() int {
	switch t.text {
	case "{", "[":
		return 1
	case "}", "]":
		return -1
	}
	return 0
}

func closingBracket(opener string) string {
	if opener == "{" {
		return "}"
	}
	return "]"
}

func tokens(text []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		for rest := strings.TrimLeft(string(text), space); rest != ""; rest = strings.TrimLeft(rest, space) {
			t := firstToken(rest)
			t.start = len(text) - len(rest)
			if !yield(t) {
				return
			}
			rest = rest[len(t.text):]
		}
	}
}

func firstToken(s string) token {
	first, size := utf8.DecodeRuneInString(s)
	switch {
	case strings.ContainsRune(punctuation, first):
		return token{kind: tokenPunctuation, text: s[:1]}
	case strings.HasPrefix(s, "//"), first == '#':
		return token{kind: tokenLineComment, text: upTo(s, "\r\n"), invalid: first == '#'}
	case strings.HasPrefix(s, "/*"):
		if end := strings.Index(s[2:], "*/"); end >= 0 {
			return token{kind: tokenBlockComment, text: s[:end+4]}
		}
		return token{kind: tokenBlockComment, text: s, invalid: true}
	case first == '"':
		return quoted(s, size, `"`)
	case strings.ContainsRune(doubleQuotes, first):
		return quoted(s, size, doubleQuotes)
	case strings.ContainsRune(singleQuotes, first):
		return quoted(s, size, singleQuotes)
	}
	return token{kind: tokenWord, text: s[:size+len(upTo(s[size:], space+punctuation+doubleQuotes+"/"))]}
}

func quoted(s string, opening int, closers string) token {
	escaped := false
	for i, r := range s[opening:] {
		switch {
		case r == '\r' || r == '\n':
			return token{kind: tokenQuoted, text: s[:opening+i], invalid: true}
		case !escaped && strings.ContainsRune(closers, r):
			return token{kind: tokenQuoted, text: s[:opening+i+utf8.RuneLen(r)]}
		}
		escaped = !escaped && r == '\\'
	}
	return token{kind: tokenQuoted, text: s, invalid: true}
}

func upTo(s, stops string) string {
	if end := strings.IndexAny(s, stops); end >= 0 {
		return s[:end]
	}
	return s
}

func firstComment(text []byte) (offset int, found bool) {
	for t := range tokens(text) {
		if t.isComment() {
			return t.start, true
		}
	}
	return 0, false
}
