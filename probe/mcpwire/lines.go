package mcpwire

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

const (
	// bufferSize matches a pipe's, so that one read can empty it.
	bufferSize = 64 << 10
	// maxRetained is the largest buffer that is reused for the next line.
	maxRetained = 4 << 20
	// maxLine keeps a line that never ends from taking all memory.
	maxLine = 256 << 20
)

// ErrTooLong ends a stream whose line has passed the limit.
var ErrTooLong = fmt.Errorf("a line of more than %d MB", maxLine>>20)

// LineReader reads lines of up to 256 MB.
type LineReader struct {
	in     *bufio.Reader
	buffer []byte
	limit  int
	// consume, if set, gets an unfinished line, and returns how many leading bytes to discard.
	consume func(unfinished []byte) int
}

// NewLineReader reads lines from a stream.
func NewLineReader(stream io.Reader) *LineReader {
	return &LineReader{in: bufio.NewReaderSize(stream, bufferSize), limit: maxLine}
}

// Next returns a line, which is valid until the next call. It always ends in a
// line feed, even if the stream did not.
func (l *LineReader) Next() ([]byte, error) {
	l.buffer = l.buffer[:0]
	if cap(l.buffer) > maxRetained {
		l.buffer = nil
	}
	for {
		part, err := l.in.ReadSlice('\n')
		if err == nil && len(l.buffer) == 0 {
			return part, nil
		}
		l.buffer = append(l.buffer, part...)
		switch {
		case err == nil:
			return l.buffer, nil
		case len(l.buffer) > l.limit:
			return nil, ErrTooLong
		case errors.Is(err, bufio.ErrBufferFull):
			if l.consume != nil {
				l.buffer = l.buffer[l.consume(l.buffer):]
			}
		case len(l.buffer) > 0:
			return append(l.buffer, '\n'), nil
		default:
			return nil, err
		}
	}
}
