package serve

import (
	"bufio"
	"context"
	"io"
	"sync"
)

// maxBacklog is how much may wait for a stream before its source is slowed or dropped.
const maxBacklog = 1 << 20

// outbox writes to a stream in order, and never blocks the sender.
type outbox struct {
	stream *bufio.Writer
	failed func()

	mu      sync.Mutex
	queue   [][]byte
	backlog int
	drained chan struct{} // nil while nothing is being written
}

func newOutbox(stream io.Writer, failed func()) *outbox {
	return &outbox{stream: bufio.NewWriter(stream), failed: failed}
}

// send queues the data, which must not change afterwards.
func (o *outbox) send(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue, o.backlog = append(o.queue, data), o.backlog+len(data)
	if o.drained == nil {
		o.drained = make(chan struct{})
		go o.drain()
	}
}

func (o *outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 {
		queue, written := o.queue, 0
		o.queue = nil
		o.mu.Unlock()
		for _, data := range queue {
			_, _ = o.stream.Write(data) // Flush returns the error too
			written += len(data)
		}
		if o.stream.Flush() != nil {
			o.failed()
		}
		o.mu.Lock()
		o.backlog -= written
	}
	close(o.drained)
	o.drained = nil
}

func (o *outbox) full() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.backlog > maxBacklog
}

// flush waits until all is written or the context ends.
func (o *outbox) flush(ctx context.Context) {
	o.mu.Lock()
	drained := o.drained
	o.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-ctx.Done():
		}
	}
}
