// Package jsonc reads and edits JSON files as people save them: with byte
// order marks, UTF-16, any line ends, comments and trailing commas. An edit
// keeps every byte that it does not change.
package jsonc

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// MaxDepth is how deeply objects and lists may nest.
const MaxDepth = 64

// Document is a parsed file.
type Document struct {
	text     []byte // UTF-8, with no byte order mark
	encoding Encoding
	root     *hujson.Value
	blank    bool            // the text holds no value yet, and stands for {}
	created  []createdObject // parents that Set created, which Delete removes once empty
}

// Parse reads a file's bytes. One that holds no value is an empty object.
// Every error is a *SyntaxError.
func Parse(raw []byte) (*Document, error) {
	text, encoding := decode(raw)
	if err := checkText(raw, text, encoding); err != nil {
		return nil, err
	}
	d := &Document{encoding: encoding}
	if err := d.load(text); err != nil {
		return nil, err
	}
	return d, nil
}

// load replaces the text, unless the new one does not parse.
func (d *Document) load(text []byte) error {
	blank, depth := true, 0
	for t := range tokens(text) {
		blank = blank && t.isComment() && !t.invalid
		depth += t.nesting()
		if depth > MaxDepth {
			return syntaxError(text, t.start, "values are nested more than %d levels deep", MaxDepth)
		}
	}
	// hujson ends a // comment at a line feed only, so one would swallow the
	// rest of a file with bare carriage returns. Offsets stay the same.
	source := append(bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), '\n')
	if blank {
		source = append(source, "{}"...)
	}
	root, err := hujson.Parse(source)
	if err != nil {
		return explain(text, offsetOf(err, source))
	}
	d.text, d.root, d.blank = text, &root, blank
	return nil
}

// Bytes returns the file as it should be saved, in its own encoding.
func (d *Document) Bytes() []byte { return d.encoding.encode(d.text) }

// Encoding is how Bytes encodes the text.
func (d *Document) Encoding() Encoding { return d.encoding }

// Root is the top-level value, which need not be an object.
func (d *Document) Root() Value { return Value{d.text, d.root} }

// Get follows a path of keys through nested objects.
func (d *Document) Get(path ...string) (value Value, found bool) {
	value = d.Root()
	for _, name := range path {
		if value, found = value.Get(name); !found {
			return Value{}, false
		}
	}
	return value, true
}

// FirstComment locates the first comment, if there is one.
func (d *Document) FirstComment() (Position, bool) {
	offset, found := firstComment(d.text)
	return positionAt(d.text, offset), found
}

// FirstTrailingComma locates the first comma that nothing follows, if there is one.
func (d *Document) FirstTrailingComma() (Position, bool) {
	commas := d.trailingCommas()
	if len(commas) == 0 {
		return Position{}, false
	}
	return positionAt(d.text, commas[0].start), true
}

// MakeStrict turns the file into UTF-8 with no byte order mark and no trailing
// commas. Comments stay.
func (d *Document) MakeStrict() error {
	d.encoding = UTF8
	return d.splice(d.trailingCommas()...)
}

func (d *Document) trailingCommas() []splice {
	var commas []splice
	var previous token
	for t := range tokens(d.text) {
		if t.nesting() < 0 && previous.text == "," {
			commas = append(commas, splice{start: previous.start, end: previous.end()})
		}
		if !t.isComment() {
			previous = t
		}
	}
	return commas
}

// A splice replaces a range of the text.
type splice struct {
	start, end int
	with       string
}

// splice applies ranges that are in order and do not overlap.
func (d *Document) splice(splices ...splice) error {
	var text []byte
	done := 0
	for _, s := range splices {
		text = append(append(text, d.text[done:s.start]...), s.with...)
		done = s.end
	}
	return d.load(slices.Concat(text, d.text[done:]))
}

// Position is a place in a file as editors count it: from 1, in characters.
type Position struct{ Line, Column int }

func positionAt(text []byte, offset int) Position {
	before := text[:min(offset, len(text))]
	breaks := bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	return Position{Line: 1 + breaks, Column: 1 + utf8.RuneCount(before[lineStart(before, len(before)):])}
}

func lineStart(text []byte, offset int) int {
	return bytes.LastIndexAny(text[:offset], "\r\n") + 1
}
