package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/resolver"
)

// forwardToolCall is the one way by which a client's tools/call reaches a server.
func (s *session) forwardToolCall(srv *server, r *request) {
	switch tool := r.tool(); {
	case tool == diagnoseTool:
		s.confirmRepair(r)
	case tool == resolver.ResolveTool && s.needsRestart(srv, r):
		s.replaceServer()
		s.route(r)
	case tool != resolver.ResolveTool && (!srv.resolver.IsLookup(tool) || s.libraries.IsIdle()):
		srv.send(r, func(reply message) { s.returnToolResult(r, reply) })
	default:
		s.answerThroughResolver(srv, r)
	}
}

// returnToolResult is the one way by which the reply to a tools/call reaches the client.
func (s *session) returnToolResult(r *request, reply message) {
	if !r.answered { // the notices would be lost with a cancelled call's reply
		s.answer(r, s.view.withNotices(r.tool(), reply))
	}
}

// answerThroughResolver leaves the event loop, as the resolver reads files and may call the server several times.
func (s *session) answerThroughResolver(srv *server, r *request) {
	arguments := decodeObject(r.get("params.arguments"))
	if r.call == nil {
		r.call = s.libraries.Begin(r.tool(), arguments)
	}
	srv.working = append(srv.working, r)
	caller := &serverCaller{session: s, server: srv, client: r.message, clientArguments: arguments, meta: r.get("params._meta")}
	run := s.callRunner(r.call)
	s.running.Go(func() {
		result, err := run(srv.ctx, resolver.Backend{Resolver: srv.resolver, Server: caller.request})
		reply := caller.reply(result, err)
		s.post(func() {
			srv.working = slices.DeleteFunc(srv.working, func(other *request) bool { return other == r })
			if errors.Is(err, resolver.ErrStaleServer) || errors.Is(err, errServerGone) {
				s.retryOnAnotherServer(srv, r)
			} else {
				s.returnToolResult(r, reply)
			}
			s.stopDrainedServers()
		})
	})
}

func (s *session) retryOnAnotherServer(stale *server, r *request) {
	r.staleCost += stale.resolver.StaleCost()
	switch {
	case r.answered:
	case r.staleCost >= resolver.MaxStaleCost:
		s.answer(r, r.failure("The environment keeps changing, so no server can describe it. Try again when the install is done."))
	default:
		if stale == s.server() {
			s.replaceServer()
		}
		s.route(r)
	}
}

var errServerGone = errors.New("the lcp server has ended")

// rpcError is a server's JSON-RPC error.
type rpcError struct{ reply message }

func (e rpcError) Error() string { return e.reply.get("error.message").Str }

// serverCaller makes the resolver's requests, from outside the event loop, on behalf of one call.
type serverCaller struct {
	session *session
	server  *server
	// client is the call that is being answered; the zero value for a preload.
	client          message
	clientArguments map[string]any
	meta            gjson.Result

	lastReply message
}

func (c *serverCaller) request(ctx context.Context, method string, params map[string]any) (gjson.Result, error) {
	r := c.requestFor(method, params)
	replies := make(chan message, 1)
	c.session.post(func() {
		if slices.Contains(c.session.servers, c.server) {
			c.server.send(r, func(reply message) { replies <- reply })
		} else {
			close(replies)
		}
	})
	select {
	case reply, sent := <-replies:
		if !sent {
			return gjson.Result{}, errServerGone
		}
		c.lastReply = reply
		if result := resultOf(reply.line); result.Exists() {
			return result, nil
		}
		return gjson.Result{}, rpcError{reply}
	case <-c.session.ctx.Done():
		return gjson.Result{}, ctx.Err()
	}
}

// requestFor sends the client's own bytes if the resolver has changed nothing.
func (c *serverCaller) requestFor(method string, params map[string]any) *request {
	if c.client.line != nil && params["name"] == c.client.get("params.name").Str && reflect.DeepEqual(params["arguments"], c.clientArguments) {
		return &request{message: c.client, private: true}
	}
	if c.meta.Exists() { // a modern request carries its protocol version there
		params = maps.Clone(params)
		params["_meta"] = json.RawMessage(c.meta.Raw)
	}
	return privateRequest(method, params)
}

// reply is the server's own line if the resolver has changed nothing.
func (c *serverCaller) reply(result json.RawMessage, err error) message {
	if refusal, refused := errors.AsType[rpcError](err); refused && refusal.reply.get("error.code").Int() != codeInternal {
		return parse(refusal.reply.withID(c.client.id.Raw))
	}
	switch {
	case err != nil:
		return parse(c.client.failure(oneLine(err.Error())))
	case c.lastReply.key == c.client.key && bytes.Contains(c.lastReply.line, result):
		return c.lastReply
	}
	return parse(c.client.result(decodeObject(gjson.ParseBytes(result))))
}

// decodeObject is nil for anything but an object. Numbers keep their digits.
func decodeObject(value gjson.Result) (members map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(value.Raw))
	decoder.UseNumber()
	_ = decoder.Decode(&members)
	return members
}
