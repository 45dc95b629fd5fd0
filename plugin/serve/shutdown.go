package serve

import (
	"context"
	"time"
)

// Together these stay inside the 500 ms that Claude Code gives us to exit.
const (
	// replyGrace is how long replies are still waited for after the client's EOF.
	replyGrace = 250 * time.Millisecond
	// stopGrace is how long a process tree has to exit before it is killed.
	stopGrace = 100 * time.Millisecond
	// flushTimeout is how long streams that nobody reads may delay the exit.
	flushTimeout = 100 * time.Millisecond
)

// reportTimeout replaces flushTimeout when there was no client, and the cause is only on stderr.
const reportTimeout = 5 * time.Second

type stdinStatus struct {
	hasClient bool // a message has arrived
	closed    bool
	timeout   <-chan time.Time // ends the wait for replies once it is closed
}

func (s *session) stdinClosed() {
	wait := replyGrace
	if s.Input == File {
		wait = 2 * s.timeouts.Request // a call may hang, with nobody to cancel it
	}
	s.stdin.closed, s.stdin.timeout = true, time.After(wait)
	if !s.stdin.hasClient {
		s.handshakeWithoutClient()
	}
}

func (s *session) finished() bool {
	switch {
	case s.stdin.hasClient:
		return s.stdin.closed && len(s.unanswered()) == 0
	case s.isRescuing():
		return s.stdin.closed || s.Input == Terminal
	}
	return s.stdin.closed && s.server() != nil
}

// stopWaiting ends a session whose stdin is closed, and reports what that interrupts.
func (s *session) stopWaiting() {
	switch l := s.launch(); {
	case s.stdin.hasClient:
		for _, r := range s.unanswered() {
			s.answer(r, r.errorReply(codeInternal, "Stdin was closed before the lcp server had answered. Keep it open until the reply."))
		}
		s.stop()
	case l != nil && !l.failed: // a failed launch is about to give the real cause
		cause := stdinClosedText(s.Host, l)
		s.setState(rescuing{cause: cause})
		s.log.print(cause)
	}
}

func (s *session) failedWithoutClient() bool { return !s.stdin.hasClient && s.isRescuing() }

func (s *session) flushOutput(ctx context.Context) {
	if s.Input == File {
		s.client.flush(ctx) // a script may be slow to read the replies
	}
	timeout := flushTimeout
	if ctx.Err() == nil && s.failedWithoutClient() {
		timeout = reportTimeout
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	s.client.flush(ctx)
	s.log.stderr.flush(ctx)
}
