package flow

import (
	"context"
	"sync"
	"time"
)

// jobs runs slow work, and queues its news for the front end's goroutine.
type jobs struct {
	ctx       context.Context
	cancel    context.CancelFunc
	running   sync.WaitGroup
	ready     chan struct{}
	notBefore func() time.Time

	mu   sync.Mutex
	news []func()
}

func newJobs(ctx context.Context, delay time.Duration) *jobs {
	j := &jobs{ready: make(chan struct{}, 1)}
	// The delay counts from the first job, or a long discovery would use it up.
	j.notBefore = sync.OnceValue(func() time.Time { return time.Now().Add(delay) })
	j.ctx, j.cancel = context.WithCancel(ctx)
	return j
}

// start runs work in the background. The function that it returns is its news.
func (j *jobs) start(ctx context.Context, work func(context.Context) (news func())) {
	j.spawn(func() { j.post(ctx, work(ctx)) })
}

func (j *jobs) spawn(work func()) {
	notBefore := j.notBefore()
	j.running.Go(func() {
		time.Sleep(time.Until(notBefore))
		work()
	})
}

// post never blocks. News is dropped if its context ends before it is delivered.
func (j *jobs) post(ctx context.Context, news func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.news = append(j.news, func() {
		if ctx.Err() == nil {
			news()
		}
	})
	select {
	case j.ready <- struct{}{}:
	default:
	}
}

func (j *jobs) deliver() {
	j.mu.Lock()
	queued := j.news
	j.news = nil
	j.mu.Unlock()
	for _, news := range queued {
		news()
	}
}

func (j *jobs) close() {
	j.cancel()
	j.running.Wait()
	j.deliver()
}
