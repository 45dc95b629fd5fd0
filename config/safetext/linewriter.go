package safetext

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
)

const (
	// maxLineBytes is the most that a LineWriter buffers.
	maxLineBytes = 64 << 10
	// cutMargin is dropped from the end of a truncated line, where a password with spaces may have begun.
	cutMargin = 1 << 10
)

// LineWriter masks a stream a line at a time, since Mask cannot see a secret that is split between two writes.
// It is safe for concurrent use.
type LineWriter struct {
	emit func(line string)

	mu       sync.Mutex
	pending  []byte
	skipping bool // the current line was truncated, and the rest of it is dropped
}

// NewLineWriter passes each masked line to emit, with the line feed or carriage return that ended it.
// A line of more than 64 KB is truncated.
func NewLineWriter(emit func(line string)) *LineWriter { return &LineWriter{emit: emit} }

// Write never fails.
func (w *LineWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for rest := data; len(rest) > 0; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			w.add(rest)
			break
		}
		w.add(rest[:end])
		w.endLine(string(rest[end]))
		rest = rest[end+1:]
	}
	return len(data), nil
}

// Flush emits an unfinished last line, with a line feed. Call it when the stream has ended.
func (w *LineWriter) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) > 0 {
		w.endLine("\n")
	}
}

func (w *LineWriter) add(text []byte) {
	if w.skipping {
		return
	}
	room := maxLineBytes - len(w.pending)
	w.pending = append(w.pending, text[:min(room, len(text))]...)
	if len(text) > room {
		w.emit(truncate(Mask(string(w.pending))))
		w.pending, w.skipping = w.pending[:0], true
	}
}

func (w *LineWriter) endLine(ending string) {
	if !w.skipping {
		w.emit(Mask(string(w.pending)) + ending)
	}
	w.pending, w.skipping = w.pending[:0], false
}

// truncate drops the margin and then the last word, either of which may be the front of a secret.
func truncate(masked string) string {
	kept := masked[:max(0, len(masked)-cutMargin)]
	return strings.TrimRightFunc(kept, func(r rune) bool { return !unicode.IsSpace(r) }) + "[long line truncated]\n"
}
