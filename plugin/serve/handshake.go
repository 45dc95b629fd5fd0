package serve

import (
	"context"
	"errors"
	"slices"
	"time"

	"lcp-configure/probe"
)

// maxUnasked bounds what is kept of a server's chatter before its handshake.
const maxUnasked = 100

var (
	errGone     = errors.New("it ended or was not waited for")
	errRefused  = errors.New("it refused the opening")
	errOtherEra = errors.New("it accepted a probe that the client has abandoned")
)

// startServer is the engine's Starter. It runs outside the loop, perhaps beside others.
func (s *session) startServer(ctx context.Context, plan probe.Plan) (*server, *probe.Failure) {
	var learnt []exchange
	for {
		srv, failure := s.spawn(plan)
		if failure != nil {
			return nil, failure
		}
		srv.exchanges = learnt
		err := s.open(ctx, srv)
		if err == nil {
			return srv, nil
		}
		_ = srv.Close()
		if errors.Is(err, errOtherEra) {
			learnt = srv.exchanges
			continue
		}
		failure = probe.Explain(srv.result)
		if errors.Is(err, errRefused) {
			failure.Kind, failure.Summary = probe.Crashed, refusal(srv.lastExchange())
		}
		return nil, failure
	}
}

// isClientsFault is true if a working server found the client's initialize malformed. No other launcher would do better.
func (e exchange) isClientsFault() bool {
	return e.opening.isHandshake() && e.opening.request.private == nil && e.reply.get("error.code").Int() == codeParams
}

func refusal(e exchange) string {
	text := "refused " + e.opening.request.method + ": " + shorten(e.reply.get("error.message").Str, maxLine)
	if !e.opening.isHandshake() {
		text += " (reconnect, so that the client can use the older protocol)"
	}
	return text
}

// open opens a server as the client did, following the client if it changes its mind.
func (s *session) open(ctx context.Context, srv *server) error {
	var sent []*opening
	var current *opening
	var clientSlow <-chan time.Time
	for {
		if latest := s.opening.Load(); latest != current {
			if current, clientSlow = latest, nil; current.request != nil {
				sent = append(sent, current)
				srv.in.send(current.request.line)
			}
		}
		select {
		case m := <-srv.early:
			answered := srv.hear(m, &sent)
			accepted := answered != nil && resultOf(m.line).Exists()
			switch {
			case answered == nil:
			case answered != current:
				if accepted && current.isHandshake() {
					return errOtherEra
				}
			case accepted || current.demand == mustAnswer:
				return nil
			case srv.lastExchange().isClientsFault() && !current.greeted.Load():
				return nil
			case current.demand == mustAccept:
				return errRefused
			default:
				s.post(func() { s.probeRefused(answered.request, m) })
				clientSlow = time.After(s.deadlines.Patience / 2)
			}
		case <-current.replaced:
		case <-clientSlow: // the server has answered all that it was asked
			return nil
		case <-srv.ended:
			return errGone
		case <-ctx.Done():
			return errGone
		}
	}
}

// hear files an early message, and returns the opening that it answers, if any.
func (srv *server) hear(m message, sent *[]*opening) *opening {
	i := slices.IndexFunc(*sent, func(o *opening) bool { return m.isReply() && o.request.key == m.key })
	if i < 0 {
		if len(srv.unasked) < maxUnasked {
			srv.unasked = append(srv.unasked, m)
		}
		return nil
	}
	answered := (*sent)[i]
	*sent = slices.Delete(*sent, i, i+1)
	srv.exchanges = append(srv.exchanges, exchange{answered, m})
	return answered
}

func (srv *server) lastExchange() exchange { return srv.exchanges[len(srv.exchanges)-1] }
