package serve

import (
	"bufio"
	"context"
	"io"
	"sync"
)

// maxBacklog is how many bytes may be queued before their source is slowed or its text dropped.
const maxBacklog = 1 << 20

// asyncWriter writes to a stream in order, and never blocks the sender.
type asyncWriter struct {
	stream  *bufio.Writer
	onError func()

	mu      sync.Mutex
	queue   [][]byte
	backlog int
	drained chan struct{} // nil while nothing is being written
}

func newAsyncWriter(stream io.Writer, onError func()) *asyncWriter {
	return &asyncWriter{stream: bufio.NewWriter(stream), onError: onError}
}

// send queues the data, which must not change afterwards.
func (w *asyncWriter) send(data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queue, w.backlog = append(w.queue, data), w.backlog+len(data)
	if w.drained == nil {
		w.drained = make(chan struct{})
		go w.drain()
	}
}

func (w *asyncWriter) drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) > 0 {
		queue, written := w.queue, 0
		w.queue = nil
		w.mu.Unlock()
		for _, data := range queue {
			_, _ = w.stream.Write(data) // Flush returns the error too
			written += len(data)
		}
		if w.stream.Flush() != nil {
			w.onError()
		}
		w.mu.Lock()
		w.backlog -= written
	}
	close(w.drained)
	w.drained = nil
}

func (w *asyncWriter) full() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.backlog > maxBacklog
}

// flush waits until all is written or the context ends.
func (w *asyncWriter) flush(ctx context.Context) {
	w.mu.Lock()
	drained := w.drained
	w.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-ctx.Done():
		}
	}
}
