package jsonc

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is how a file's text is stored, worded for messages.
type Encoding string

// The encodings that a byte order mark, or its absence, stands for.
const (
	UTF8    Encoding = "UTF-8"
	UTF8BOM Encoding = "UTF-8 with a byte order mark"
	UTF16LE Encoding = "UTF-16"
	UTF16BE Encoding = "big-endian UTF-16"
)

var withBOM = map[Encoding]struct {
	mark  string
	codec encoding.Encoding
}{
	UTF8BOM: {"\xef\xbb\xbf", unicode.UTF8BOM},
	UTF16LE: {"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	UTF16BE: {"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
}

// Text returns a file's text as UTF-8, whether or not it parses.
func Text(raw []byte) string {
	text, _ := decode(raw)
	return string(text)
}

func decode(raw []byte) ([]byte, Encoding) {
	// Decoders replace what they cannot read rather than fail; checkText notices.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	for name, e := range withBOM {
		if bytes.HasPrefix(raw, []byte(e.mark)) {
			return text, name
		}
	}
	return text, UTF8
}

func (e Encoding) encode(text []byte) []byte {
	if e == UTF8 {
		return append([]byte{}, text...)
	}
	if len(text) == 0 { // an encoder writes its mark along with the first character
		return []byte(withBOM[e].mark)
	}
	raw, _ := withBOM[e].codec.NewEncoder().Bytes(text) // Unicode encodes every character
	return raw
}

// checkText refuses bytes that reading or saving would alter.
func checkText(raw, text []byte, e Encoding) error {
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return syntaxError(text, at, "the file holds zero bytes, as UTF-16 without a byte order mark does; save it as UTF-8")
	}
	if !utf8.Valid(text) || !bytes.Equal(e.encode(text), raw) {
		return syntaxError(text, max(0, bytes.IndexRune(text, utf8.RuneError)), "this character is not valid %s; save the file as UTF-8", e)
	}
	return nil
}
