package serve

import "slices"

// resolveTool is an agent's first call for a library, so a restart there loses the least.
const resolveTool = "resolve_library"

// forwardToolCall is the one way by which a client's tools/call reaches a server.
func (s *session) forwardToolCall(srv *server, r *request) {
	switch tool := r.tool(); {
	case tool == diagnoseTool:
		s.confirmRepair(r)
	case tool == resolveTool && s.needsRestart(srv, r):
		s.replaceServer(srv)
		s.route(r)
	default:
		srv.send(r, func(reply message) { s.returnToolResult(srv, r, reply) })
	}
}

// returnToolResult is the one way by which a server's reply to a tools/call reaches the client.
func (s *session) returnToolResult(srv *server, r *request, reply message) {
	srv.trackLoaded(r, reply)
	switch {
	case srv != s.server():
		s.answer(r, reply.line)
		s.view.addRestartNotice(srv, reasonChanged)
	case !r.answered: // the notices would be lost with a cancelled call's reply
		s.answer(r, s.view.withNotices(r.tool(), reply))
	}
}

// trackLoaded remembers what a restart would lose. lcp reports a failed resolve in the structured content.
func (srv *server) trackLoaded(r *request, reply message) {
	if r.tool() != resolveTool {
		return
	}
	name, result := r.get("params.arguments.name").Str, resultOf(reply.line)
	failed := !result.Exists() || result.Get("isError").Bool() || result.Get("structuredContent.error").Exists()
	if !failed && !slices.Contains(srv.loaded, name) {
		srv.loaded = append(srv.loaded, name)
	}
}
