package proc

import (
	"cmp"
	"io"
	"sync"
)

// stderrLimit holds a long Python traceback.
const stderrLimit = 16 << 10

// tail keeps the last bytes written to it, since an error comes last.
type tail struct {
	limit int
	echo  io.Writer

	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-cmp.Or(t.limit, stderrLimit)):]
	t.mu.Unlock()
	if t.echo != nil {
		_, _ = t.echo.Write(data) // a closed echo must not stop the draining
	}
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
