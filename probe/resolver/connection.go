package resolver

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/library/declared"
)

// Backend is a running server and its resolver.
type Backend struct {
	*Resolver
	Server Server
}

// Connection is what one client has loaded. It outlives servers: a new one is given each
// library again when a lookup needs it.
type Connection struct {
	mu        sync.Mutex
	loaded    []string // import names, the latest last
	preloads  []string
	resolving []*Call
	resolves  int
}

// Call is one tools/call of the client.
type Call struct {
	connection *Connection
	tool       string
	arguments  map[string]any
	// earlier are the resolves that were under way when it arrived.
	earlier  []*Call
	finished chan struct{}

	// subProject is named in the reply to a resolve, unless it is empty.
	subProject string
	// names are those of the library that a resolve was about, with "" if it loaded.
	names []string
	order int // of its arrival, from 1
}

// SetPreloads names the libraries that a lookup may ask for without a resolve.
func (c *Connection) SetPreloads(names []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.preloads = names
}

// DropPreload forgets one that does not load.
func (c *Connection) DropPreload(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.preloads = slices.DeleteFunc(slices.Clone(c.preloads), func(other string) bool { return other == name })
}

// IsIdle reports that there is no library yet which a lookup could be about.
func (c *Connection) IsIdle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resolves == 0 && len(c.preloads) == 0
}

// Begin registers a call. Calls must begin in the order of their arrival, and each must Finish.
func (c *Connection) Begin(tool string, arguments map[string]any) *Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := &Call{connection: c, tool: tool, arguments: arguments, finished: make(chan struct{})}
	if tool == ResolveTool {
		c.resolves++
		c.resolving, call.order = append(c.resolving, call), c.resolves
	} else {
		call.earlier = slices.Clone(c.resolving)
	}
	return call
}

// Finish lets the lookups go on that wait for this call.
func (call *Call) Finish() {
	c := call.connection
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.Index(c.resolving, call); i >= 0 {
		c.resolving = slices.Delete(c.resolving, i, i+1)
		close(call.finished)
	}
}

// Run returns the call's MCP result. After ErrStaleServer it can be run again on another backend.
func (call *Call) Run(ctx context.Context, b Backend) (json.RawMessage, error) {
	if call.tool != ResolveTool {
		return call.lookUp(ctx, b)
	}
	answer, err := b.Resolve(ctx, b.Server, call.arguments)
	if err != nil {
		return nil, err
	}
	call.names = []string{answer.Library.Name}
	if d := answer.Library.Distribution; d != nil {
		call.names = append(call.names, d.Name)
	}
	if answer.Failure == nil {
		call.connection.noteLoaded(answer.Library.Name)
		call.names = append(call.names, "")
	}
	if call.subProject != "" && (answer.Failure == nil || answer.Failure.Kind != Refused) {
		answer = answer.with("sub_project", call.subProject)
	}
	return answer.Result(), nil
}

func (c *Connection) noteLoaded(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.loaded = append(slices.DeleteFunc(c.loaded, func(other string) bool { return other == name }), name)
}

func (call *Call) lookUp(ctx context.Context, b Backend) (json.RawMessage, error) {
	library := call.libraryName()
	route, err := b.Route(ctx, b.Server, Lookup{Tool: call.tool, Library: library, Known: func() []string { return call.known(ctx, b, library) }})
	if err != nil {
		return nil, err
	}
	if route.Failure != nil {
		return toolError(route.Failure.Message + " " + route.Failure.Hint), nil
	}
	arguments := call.arguments
	if route.Library != "" {
		arguments = map[string]any{}
		maps.Copy(arguments, call.arguments)
		arguments["library"] = route.Library
	}
	result, err := b.Server(ctx, "tools/call", map[string]any{"name": call.tool, "arguments": arguments})
	return route.filter(result), err
}

// libraryName is the library that the call names, if it does.
func (call *Call) libraryName() string {
	argument := "library"
	if call.tool == ResolveTool {
		argument = "name"
	}
	name, _ := call.arguments[argument].(string)
	return name
}

func (call *Call) isAbout(name string) bool {
	return declared.NormalName(call.libraryName()) == declared.NormalName(name)
}

// awaitEarlier waits for each earlier resolve that the call may depend on.
func (call *Call) awaitEarlier(ctx context.Context, dependsOn func(earlier *Call) bool) {
	for _, earlier := range call.earlier {
		if dependsOn(earlier) {
			select {
			case <-earlier.finished:
			case <-ctx.Done():
			}
		}
	}
}

// known lists the libraries that a lookup may mean.
func (call *Call) known(ctx context.Context, b Backend, library string) []string {
	now := func() []string {
		c := call.connection
		c.mu.Lock()
		loaded, preloads := slices.Clone(c.loaded), slices.Clone(c.preloads)
		c.mu.Unlock()
		if library == "" && len(loaded) > 0 { // or a slow preload would hold up a lookup of another library
			return loaded
		}
		for i, name := range preloads {
			preloads[i] = b.ImportName(name)
		}
		return slices.Concat(preloads, loaded)
	}
	call.awaitEarlier(ctx, func(*Call) bool { return library == "" || !slices.Contains(now(), b.ImportName(library)) })
	return now()
}

func toolError(text string) json.RawMessage {
	return toolErrorLines(safetext.Line(safetext.Mask(text)))
}

// toolErrorLines takes text that is already masked and printable.
func toolErrorLines(text string) json.RawMessage {
	return marshal(map[string]any{"content": []map[string]string{{"type": "text", "text": text}}, "isError": true})
}
