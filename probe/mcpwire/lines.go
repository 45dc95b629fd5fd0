package mcpwire

import (
	"bufio"
	"errors"
	"io"
)

const (
	// bufferSize matches a pipe's, so that one read can empty it.
	bufferSize = 64 << 10
	// maxKept is the most memory that a long line leaves behind for the next.
	maxKept = 4 << 20
)

// Lines reads lines of any length.
type Lines struct {
	in   *bufio.Reader
	long []byte
}

// NewLines reads lines from a stream.
func NewLines(stream io.Reader) *Lines {
	return &Lines{in: bufio.NewReaderSize(stream, bufferSize)}
}

// Next returns a line, which is valid until the next call. It always ends in a
// line feed, even if the stream did not.
func (l *Lines) Next() ([]byte, error) {
	if l.long = l.long[:0]; cap(l.long) > maxKept {
		l.long = nil
	}
	for {
		part, err := l.in.ReadSlice('\n')
		if err == nil && len(l.long) == 0 {
			return part, nil
		}
		l.long = append(l.long, part...)
		switch {
		case err == nil:
			return l.long, nil
		case errors.Is(err, bufio.ErrBufferFull):
		case len(l.long) > 0:
			return append(l.long, '\n'), nil
		default:
			return nil, err
		}
	}
}
