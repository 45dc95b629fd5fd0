package serve

import (
	"context"
	"slices"
	"time"
)

// Together these stay inside the 500 ms that Claude Code gives us to end.
const (
	// leaveTime is how long answers are still waited for after the client's EOF.
	leaveTime = 250 * time.Millisecond
	// stopGrace is how long a process tree has to end before it is killed.
	stopGrace = 100 * time.Millisecond
	// flushTime is how long streams that nobody reads may delay the exit.
	flushTime = 100 * time.Millisecond
)

// reportTime replaces flushTime when there was no client, and stderr holds the only report.
const reportTime = 5 * time.Second

func (s *session) inputEnded() {
	wait := leaveTime
	if s.Input == File {
		wait = 2 * s.deadlines.Answer // a call may hang, with nobody to cancel it
	}
	s.closed, s.cutOff = true, time.After(wait)
	if !s.heard {
		s.openAlone()
	}
}

// finished reports whether there is nobody left to wait for.
func (s *session) finished() bool {
	if !s.heard {
		return s.closed && s.server != nil || (s.closed || s.Input == Keyboard) && s.trouble != ""
	}
	return s.closed && len(s.unanswered()) == 0
}

func (s *session) unanswered() []*request {
	open := slices.Clone(s.held)
	for _, srv := range s.servers {
		open = append(open, srv.inFlight...)
	}
	return slices.DeleteFunc(open, func(r *request) bool { return r.answered })
}

// stopWaiting ends a session whose stdin has ended, and says what that cuts short.
func (s *session) stopWaiting() {
	switch {
	case s.heard:
		for _, r := range s.unanswered() {
			s.answer(r, r.errorReply(codeInternal, "Stdin was closed before the lcp server had answered. Keep it open until the reply."))
		}
		s.end()
	case s.launch != nil && !s.launch.failed: // a failed one runs no server, and is about to give the cause
		s.trouble = leftEarly(s.survey, s.launch.news)
		s.log().say(s.trouble)
	}
}

// failedAlone reports whether there was neither a server nor a client to tell.
func (s *session) failedAlone() bool { return !s.heard && s.trouble != "" }

func (s *session) flush(ctx context.Context) {
	if s.Input == File {
		s.client.flush(ctx) // a script may take its time to read the answers
	}
	limit := flushTime
	if ctx.Err() == nil && s.failedAlone() {
		limit = reportTime
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer stop()
	s.client.flush(ctx)
	s.stderr.flush(ctx)
}
