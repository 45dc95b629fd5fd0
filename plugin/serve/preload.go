package serve

import "lcp-configure/probe/resolver"

// startPreloads loads the configured libraries behind the handshake, once the server takes tool calls.
// A server of their own makes any new scan, so that a slow or crashing one holds up no other library.
func (s *session) startPreloads(srv *server) {
	handshake := s.handshake()
	ready := s.setup.initialized != nil || handshake.request != nil && handshake.request.isModern()
	names := srv.plan.Options.Preload
	if !ready || srv.preloading || len(names) == 0 {
		return
	}
	srv.preloading = true
	caller := &serverCaller{session: s, server: srv}
	if handshake.request.isModern() {
		caller.meta = handshake.request.get("params._meta")
	}
	s.running.Go(func() {
		resolver.Warm(srv.ctx, resolver.NewSession(srv.ctx, srv.plan, resolver.Options{}), names, 1, func(scan resolver.Scan) {
			switch {
			case !scan.Done || srv.ctx.Err() != nil:
			case scan.Cause != "":
				s.post(func() { s.preloadFailed(srv, scan) })
			default: // a lookup loads it if this does not
				_, _ = srv.resolver.Resolve(srv.ctx, caller.request, object{"name": scan.Name})
			}
		})
	})
}

func (s *session) preloadFailed(srv *server, scan resolver.Scan) {
	note := oneLine("could not preload " + scan.Name + ": " + scan.Cause)
	s.libraries.DropPreload(scan.Name)
	s.log.note(note)
	s.view.addNotice("The lcp server " + note)
	s.saveStart(&srv.plan)
}
