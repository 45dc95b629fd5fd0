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
	// maxKept is the most memory that a long line leaves behind for the next.
	maxKept = 4 << 20
	// maxLine keeps a line that never ends from taking all memory.
	maxLine = 256 << 20
)

// ErrTooLong ends a stream whose line has passed the limit.
var ErrTooLong = fmt.Errorf("a line of more than %d MB", maxLine>>20)

// Lines reads lines.
type Lines struct {
	in    *bufio.Reader
	long  []byte
	limit int
	// shed, if set, is shown an unfinished line, and says how much of its front it has taken.
	shed func(unfinished []byte) int
}

// NewLines reads lines from a stream.
func NewLines(stream io.Reader) *Lines {
	return &Lines{in: bufio.NewReaderSize(stream, bufferSize), limit: maxLine}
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
		case len(l.long) > l.limit:
			return nil, ErrTooLong
		case errors.Is(err, bufio.ErrBufferFull):
			if l.shed != nil {
				l.long = l.long[l.shed(l.long):]
			}
		case len(l.long) > 0:
			return append(l.long, '\n'), nil
		default:
			return nil, err
		}
	}
}
