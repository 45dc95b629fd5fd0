package jsonc

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// A layout says how to write a value. The zero layout keeps it on one line.
type layout struct {
	newline string
	indent  string // of the line on which the value starts
	step    string // added for each level of nesting
}

func (l layout) lineBreak() string { return l.newline + l.indent }

func (l layout) encode(value any) (string, error) {
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	if err := json.Indent(&indented, bytes.TrimSpace(compact.Bytes()), "", l.step); err != nil {
		return "", err
	}
	if l.newline == "" {
		return strings.NewReplacer(",\n", ", ", "\n", "").Replace(indented.String()), nil
	}
	return strings.ReplaceAll(indented.String(), "\n", l.lineBreak()), nil
}

func quote(text string) string { return string(hujson.String(text)) }

// layoutAt continues the line that holds offset in the file's own style.
func (d *Document) layoutAt(offset int) layout {
	style := layout{newline: d.newline(), indent: d.indentAt(offset), step: "  "}
	if top := items(d.Root()); len(top) > 0 && d.startsLine(top[0].start) {
		style.step = strings.TrimPrefix(d.indentAt(top[0].start), d.indentAt(d.root.StartOffset))
	}
	return style
}

// newline is the file's first line end.
func (d *Document) newline() string {
	at := bytes.IndexAny(d.text, "\r\n")
	switch {
	case at < 0:
		return "\n"
	case bytes.HasPrefix(d.text[at:], []byte("\r\n")):
		return "\r\n"
	}
	return string(d.text[at])
}

func (d *Document) indentAt(offset int) string {
	start := lineStart(d.text, offset)
	return string(d.text[start:d.skipBlanks(start)])
}

func (d *Document) startsLine(offset int) bool {
	return d.skipBlanks(lineStart(d.text, offset)) == offset
}

func (d *Document) skipBlanks(offset int) int {
	return len(d.text) - len(bytes.TrimLeft(d.text[offset:], " \t"))
}

// skipBack moves offset back over any of the characters.
func (d *Document) skipBack(offset int, characters string) int {
	return len(bytes.TrimRight(d.text[:offset], characters))
}

// lineBreakBefore is where the line end before offset's line starts.
func (d *Document) lineBreakBefore(offset int) int {
	start := lineStart(d.text, offset)
	if bytes.HasSuffix(d.text[:start], []byte("\r\n")) {
		return start - 2
	}
	return start - 1
}
