// Package mcpwire reads MCP's stdio transport: one JSON-RPC message on each
// line. It separates a server's messages from noise: any other text on its stdout.
package mcpwire

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"

	"github.com/tidwall/gjson"
)

// Reader splits a server's stdout into messages and noise. Use Next or Read, not both.
type Reader struct {
	lines  *LineReader
	noise  func(text []byte)
	unread []byte
}

// NewReader reads messages from stdout, and passes all else to noise.
// The text is only valid during the call.
func NewReader(stdout io.Reader, noise func(text []byte)) *Reader {
	r := &Reader{lines: NewLineReader(stdout), noise: noise}
	r.lines.consume = r.consumeNoise
	return r
}

// consumeNoise passes on the part of a long line in which no message can begin, so that
// endless output costs no memory. A short part is kept: it may be a message's leading spaces.
func (r *Reader) consumeNoise(unfinished []byte) int {
	start := firstPossibleMessage(unfinished)
	if start < bufferSize/2 {
		return 0
	}
	r.noise(unfinished[:start])
	return start
}

// firstPossibleMessage finds the first place that reads as {" or [{", as far as the text goes, or returns its length.
func firstPossibleMessage(text []byte) int {
	for i, c := range text {
		if c != '{' && c != '[' {
			continue
		}
		rest, isObject := bytes.CutPrefix(skipSpace(bytes.TrimPrefix(text[i:], []byte("["))), []byte("{"))
		rest = skipSpace(rest)
		if len(rest) == 0 || isObject && rest[0] == '"' {
			return i
		}
	}
	return len(text)
}

func skipSpace(text []byte) []byte { return bytes.TrimLeft(text, " \t\r") }

// Next returns a message as it was written, with its line ending. It is valid
// until the next call.
func (r *Reader) Next() ([]byte, error) {
	for {
		line, err := r.lines.Next()
		if err != nil {
			return nil, err
		}
		noise, message := Split(line)
		if len(noise) > 0 {
			r.noise(noise)
		}
		if len(message) > 0 {
			return message, nil
		}
	}
}

// Read yields the stream with the noise taken out.
func (r *Reader) Read(into []byte) (n int, err error) {
	if len(r.unread) == 0 {
		r.unread, err = r.Next()
	}
	n = copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, err
}

// Split cuts a line where its message begins. Either part may be empty.
func Split(line []byte) (noise, message []byte) {
	if isMessage(line) {
		return nil, line
	}
	if start := lastValueStart(line); start > 0 && isMessage(line[start:]) {
		return line[:start], line[start:]
	}
	return line, nil
}

// isMessage accepts a JSON-RPC object or a batch of them. Other JSON, such as a log line, is noise.
func isMessage(text []byte) bool {
	if !Valid(text) {
		return false
	}
	version := "jsonrpc"
	if IsBatch(text) {
		version = "0.jsonrpc"
	}
	return gjson.GetBytes(text, version).Str == "2.0"
}

// maxFastBrackets bounds the depth to which gjson may recurse.
const maxFastBrackets = 100_000

// Valid reports whether the text is JSON. gjson is the faster by far, but has no limit on nesting.
func Valid(text []byte) bool {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxFastBrackets {
		return json.Valid(text)
	}
	return gjson.ValidBytes(text)
}

// IsBatch reports whether a line holds a JSON array.
func IsBatch(line []byte) bool {
	return bytes.HasPrefix(skipSpace(line), []byte("["))
}

// lastValueStart finds the bracket that opens the line's last object or array,
// or returns -1. Reading backwards, it never reaches the noise, whose own
// brackets and quotes need not pair up.
func lastValueStart(line []byte) int {
	depth, quoted := 0, false
	for i, c := range slices.Backward(line) {
		switch {
		case c == '"' && !isEscaped(line[:i]):
			quoted = !quoted
		case quoted:
		case c == '}' || c == ']':
			depth++
		case c == '{' || c == '[':
			depth--
			if depth <= 0 {
				return i
			}
		}
	}
	return -1
}

// isEscaped reports whether the text ends in an odd number of backslashes.
func isEscaped(text []byte) bool {
	return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1
}
