package flow

import (
	"context"
	"sync"
	"time"
)

// A task is slow work, like a tea.Cmd. It returns its result as a message, and may send progress first.
type task func(ctx context.Context, send func(Msg)) Msg

// runner runs tasks in the background, and queues their messages for the front end's goroutine.
type runner struct {
	ctx       context.Context
	cancel    context.CancelFunc
	running   sync.WaitGroup
	ready     chan struct{}
	notBefore func() time.Time

	mu    sync.Mutex
	queue []queued
}

type queued struct {
	ctx context.Context
	msg Msg
}

func newRunner(ctx context.Context, delay time.Duration) *runner {
	r := &runner{ready: make(chan struct{}, 1)}
	// The delay counts from the first task, or a long discovery would use it up.
	r.notBefore = sync.OnceValue(func() time.Time { return time.Now().Add(delay) })
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r
}

func (r *runner) start(ctx context.Context, work task) {
	send := func(msg Msg) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.queue = append(r.queue, queued{ctx: ctx, msg: msg})
		select {
		case r.ready <- struct{}{}:
		default:
		}
	}
	notBefore := r.notBefore()
	r.running.Go(func() {
		time.Sleep(time.Until(notBefore))
		send(work(ctx, send))
	})
}

// deliver drops the messages of cancelled tasks, except those that the summary must report.
func (r *runner) deliver(update func(Msg)) {
	r.mu.Lock()
	queue := r.queue
	r.queue = nil
	r.mu.Unlock()
	for _, next := range queue {
		if _, isCompleted := next.msg.(completed); isCompleted || next.ctx.Err() == nil {
			update(next.msg)
		}
	}
}

func (r *runner) close() {
	r.cancel()
	r.running.Wait()
}
