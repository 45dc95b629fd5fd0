package jsonc

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Salvage returns a new object made of the members that can still be read in a
// file that does not parse, with the file's comments. It tolerates wrong quotes,
// missing commas and brackets, and single backslashes; a value that is cut off
// is left out. It guesses, so a person should see the result before it is saved.
func Salvage(raw []byte) *Document {
	source := []byte(strings.ReplaceAll(strings.ToValidUTF8(Text(raw), "\ufffd"), "\x00", ""))
	s := salvager{size: len(source)}
	var comments []string
	for t := range tokens(source) {
		if !t.isComment() {
			s.tokens, s.comments, comments = append(s.tokens, t), append(s.comments, comments), nil
		} else if comment, ok := salvageComment(t, s.tokens); ok {
			comments = append(comments, comment)
		}
	}
	style := layout{newline: (&Document{text: []byte(Text(raw))}).newline(), indent: "  ", step: "  "}
	var lines []string
	lastMember := -1
	for s.next < len(s.tokens) {
		start := s.next
		name, value, ok := s.member(1)
		lines = append(lines, slices.Concat(s.comments[start:s.next]...)...)
		if text, err := style.encode(value); ok && err == nil {
			if lastMember >= 0 {
				lines[lastMember] += ","
			}
			lastMember, lines = len(lines), append(lines, quote(name)+": "+text)
		}
	}
	text := strings.Join(slices.Concat([]string{"{"}, lines, comments), style.lineBreak())
	doc, err := Parse([]byte(text + style.newline + "}" + style.newline))
	if err != nil {
		doc, _ = Parse(nil)
	}
	return doc
}

func salvageComment(t token, before []token) (string, bool) {
	// The rest of a URL that has no quotes is no comment.
	if n := len(before); n > 0 && before[n-1].text == ":" && before[n-1].end() == t.start {
		return "", false
	}
	text := strings.NewReplacer("\u2028", " ", "\u2029", " ").Replace(t.text)
	if text[0] == '#' {
		return "//" + text[1:], true
	}
	return text, !t.invalid
}

type salvager struct {
	tokens   []token
	comments [][]string // those before each token
	next     int
	size     int // of the text
}

func (s *salvager) peek(ahead int) token {
	if s.next+ahead < len(s.tokens) {
		return s.tokens[s.next+ahead]
	}
	return token{}
}

func (s *salvager) atName() bool {
	return s.peek(0).kind != tokenPunctuation && s.peek(1).text == ":"
}

// member reads a name and its value, or else skips one token.
func (s *salvager) member(depth int) (name string, value json.RawMessage, ok bool) {
	if !s.atName() {
		s.next++
		return "", nil, false
	}
	name = content(s.peek(0))
	s.next += 2
	value, ok = s.value(depth)
	return name, value, ok
}

func (s *salvager) value(depth int) (json.RawMessage, bool) {
	t := s.peek(0)
	if t.nesting() > 0 && depth < MaxDepth {
		return s.container(depth + 1)
	}
	if t.kind == tokenPunctuation || s.atName() {
		return nil, false
	}
	s.next++
	// Text that runs straight on was split in the wrong place, and a word at the
	// very end may have been longer.
	if after := s.peek(0); t.invalid || after.kind != tokenPunctuation && after.start == t.end() || t.kind == tokenWord && t.end() == s.size {
		return nil, false
	}
	if t.kind == tokenQuoted {
		return []byte(quote(content(t))), true
	}
	if literal := strings.Replace(strings.ToLower(t.text), "none", "null", 1); json.Valid([]byte(literal)) {
		return []byte(literal), true
	}
	return []byte(quote(t.text)), t.text != "-" && !strings.ContainsAny(t.text, `/\'`)
}

// container gives up on a list or object in which anything is unreadable or
// that is cut off, since part of one can mean something else than the whole.
func (s *salvager) container(depth int) (json.RawMessage, bool) {
	opener, complete := s.peek(0).text, true
	var parts []string
	for s.next++; s.peek(0).nesting() >= 0 && s.peek(0).text != "" && (opener == "{" || !s.atName()); {
		start := s.next
		switch {
		case s.peek(0).text == ",":
		case opener == "{":
			name, value, ok := s.member(depth)
			parts, complete = append(parts, quote(name)+":"+string(value)), complete && ok
		default:
			value, ok := s.value(depth)
			parts, complete = append(parts, string(value)), complete && ok
		}
		s.next = max(s.next, start+1)
	}
	closer := closingBracket(opener)
	closed := s.peek(0).text == closer
	complete = complete && (closed || s.peek(0).text != "" && len(parts) > 0)
	if closed {
		s.next++
	}
	return []byte(opener + strings.Join(parts, ",") + closer), complete
}

// content is a token's text without quotes. Where backslashes are not escapes,
// they belong to a Windows path.
func content(t token) string {
	if t.kind != tokenQuoted || t.invalid {
		return t.text
	}
	_, opening := utf8.DecodeRuneInString(t.text)
	_, closing := utf8.DecodeLastRuneInString(t.text)
	inner := t.text[opening : len(t.text)-closing]
	var text string
	err := json.Unmarshal([]byte(`"`+inner+`"`), &text)
	if err != nil || strings.Index(inner, `:\`) == 1 && strings.ContainsFunc(text, unicode.IsControl) {
		return strings.ReplaceAll(inner, `\\`, `\`)
	}
	return text
}
