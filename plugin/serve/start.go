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
	errNoReply  = errors.New("the server exited, or the launch was cancelled")
	errRejected = errors.New("the server rejected the handshake")
)

// answeredHandshake is a handshake and a server's reply to it.
type answeredHandshake struct {
	*handshake
	reply      message
	translated bool
}

// sentHandshake is one that a server has yet to answer.
type sentHandshake struct {
	answeredHandshake
	translateReply func(message) message
}

// isMalformed reports whether a working server found the client's initialize invalid. No other launcher would do better.
func (h answeredHandshake) isMalformed() bool {
	return h.isInitialize() && !h.request.private && h.reply.get("error.code").Int() == codeParams
}

func (srv *server) lastHandshake() answeredHandshake { return srv.handshakes[len(srv.handshakes)-1] }

// missed reports whether the client settled on a handshake just after the server had started without it.
func (srv *server) missed(h *handshake) bool {
	return h.rule == mustAccept && h != srv.lastHandshake().handshake && srv.era == clientsEra
}

// startServer runs outside the event loop, perhaps several at once.
func (s *session) startServer(ctx context.Context, plan probe.Plan) (*server, *probe.Failure) {
	srv, failure := s.spawn(plan)
	if failure != nil {
		return nil, failure
	}
	err := s.runHandshake(ctx, srv)
	if err == nil {
		return srv, nil
	}
	_ = srv.Close()
	failure = probe.Explain(srv.result)
	if errors.Is(err, errRejected) {
		failure.Kind, failure.Summary = probe.Crashed, rejectionText(srv.lastHandshake())
	}
	return nil, failure
}

func (srv *server) sendHandshake(h *handshake) sentHandshake {
	unanswered := answeredHandshake{handshake: h, translated: srv.needsTranslation(h.request.message)}
	return sentHandshake{answeredHandshake: unanswered, translateReply: srv.write(h.request.message)}
}

// runHandshake sends a server the client's handshake, and any that replaces it, until the server counts as started.
func (s *session) runHandshake(ctx context.Context, srv *server) error {
	var sent []sentHandshake
	var current *handshake
	var fallbackTimeout <-chan time.Time
	for {
		if latest := s.handshake(); latest != current {
			current, fallbackTimeout = latest, nil
			if current.request != nil {
				sent = append(sent, srv.sendHandshake(current))
			}
		}
		select {
		case m := <-srv.startup:
			i := slices.IndexFunc(sent, func(h sentHandshake) bool { return m.isReply() && h.request.key == m.key })
			if i < 0 {
				if len(srv.earlyMessages) < maxEarlyMessages {
					srv.earlyMessages = append(srv.earlyMessages, m)
				}
				continue
			}
			answered, accepted := sent[i].answeredHandshake, resultOf(m.line).Exists()
			answered.reply = sent[i].translateReply(m)
			sent = slices.Delete(sent, i, i+1)
			srv.handshakes = append(srv.handshakes, answered)
			srv.learnEra(answered.handshake, m)
			switch {
			case answered.handshake != current:
			case accepted:
				return nil
			case !answered.translated && srv.needsTranslation(current.request.message):
				sent = append(sent, srv.sendHandshake(current))
			case current.rule == mustReply, answered.isMalformed() && !current.succeeded.Load():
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
