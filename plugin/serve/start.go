package serve

import (
	"context"
	"errors"
	"slices"
	"time"

	"lcp-configure/probe"
)

// maxEarlyMessages bounds what is kept of a server's other messages before its handshake.
const maxEarlyMessages = 100

var (
	errNoReply       = errors.New("the server exited, or the launch was cancelled")
	errRejected      = errors.New("the server rejected the handshake")
	errWrongProtocol = errors.New("the server accepted server/discover, but the client has moved on to initialize")
)

// answeredHandshake is a handshake and a server's reply to it.
type answeredHandshake struct {
	*handshake
	reply message
}

// isMalformed reports whether a working server found the client's initialize invalid. No other launcher would do better.
func (h answeredHandshake) isMalformed() bool {
	return h.isInitialize() && !h.request.private && h.reply.get("error.code").Int() == codeParams
}

func (srv *server) lastHandshake() answeredHandshake { return srv.handshakes[len(srv.handshakes)-1] }

// startServer is the starter for probe.Launch. It runs outside the event loop, perhaps several at once.
func (s *session) startServer(ctx context.Context, plan probe.Plan) (*server, *probe.Failure) {
	var earlier []answeredHandshake
	for {
		srv, failure := s.spawn(plan)
		if failure != nil {
			return nil, failure
		}
		srv.handshakes = earlier
		err := s.runHandshake(ctx, srv)
		if err == nil {
			return srv, nil
		}
		_ = srv.Close()
		if errors.Is(err, errWrongProtocol) {
			earlier = srv.handshakes
			continue
		}
		failure = probe.Explain(srv.result)
		if errors.Is(err, errRejected) {
			failure.Kind, failure.Summary = probe.Crashed, rejectionText(srv.lastHandshake())
		}
		return nil, failure
	}
}

// runHandshake sends a server the client's handshake, and any that replaces it, until the server counts as started.
func (s *session) runHandshake(ctx context.Context, srv *server) error {
	var sent []*handshake
	var current *handshake
	var fallbackTimeout <-chan time.Time
	for {
		if latest := s.handshake(); latest != current {
			current, fallbackTimeout = latest, nil
			if current.request != nil {
				sent = append(sent, current)
				srv.stdin.send(current.request.line)
			}
		}
		select {
		case m := <-srv.startup:
			i := slices.IndexFunc(sent, func(h *handshake) bool { return m.isReply() && h.request.key == m.key })
			if i < 0 {
				if len(srv.earlyMessages) < maxEarlyMessages {
					srv.earlyMessages = append(srv.earlyMessages, m)
				}
				continue
			}
			answered, accepted := answeredHandshake{handshake: sent[i], reply: m}, resultOf(m.line).Exists()
			sent = slices.Delete(sent, i, i+1)
			srv.handshakes = append(srv.handshakes, answered)
			switch {
			case answered.handshake != current:
				if accepted && current.isInitialize() {
					return errWrongProtocol
				}
			case accepted, current.rule == mustReply, answered.isMalformed() && !current.succeeded.Load():
				return nil
			case current.rule == mustAccept:
				return errRejected
			default: // the client needs this error to fall back to initialize
				s.post(func() { s.answer(answered.request, m.line) })
				fallbackTimeout = time.After(s.timeouts.Launcher / 2)
			}
		case <-current.replaced:
		case <-fallbackTimeout: // the server has answered all that it was asked
			return nil
		case <-srv.exited:
			return errNoReply
		case <-ctx.Done():
			return errNoReply
		}
	}
}
