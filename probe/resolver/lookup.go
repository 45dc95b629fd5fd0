package resolver

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// Lookup is a call of any tool but resolve_library.
type Lookup struct {
	Tool string
	// Library is the call's argument, if it has one.
	Library string
	// Known gives the import names that the connection has loaded or is to preload, the latest last.
	// This server may be newer than they are.
	Known func() []string
}

// Route is how a lookup goes on.
type Route struct {
	// Library replaces the call's argument, unless it is empty.
	Library string
	// Failure is set if the library cannot be loaded as it is now, so that the call must not reach the server.
	Failure *Failure
	// gone are the libraries that the server still lists, but that no longer load.
	gone []string
}

// ImportName is the name under which the server holds a library.
func (r *Resolver) ImportName(name string) string {
	r.mu.Lock()
	held := r.held[name]
	r.mu.Unlock()
	if held {
		return name
	}
	index, failure := r.Index()
	if failure != nil {
		return name
	}
	return index.Find(name, r.plan.Exposes).Name
}

// Route makes sure that no lookup is answered from a library that has changed or gone since it was loaded.
func (r *Resolver) Route(ctx context.Context, server Server, lookup Lookup) (Route, error) {
	tools, err := r.toolset(ctx, server)
	if err != nil {
		return Route{}, err
	}
	var route Route
	known := lookup.Known()
	needed := known
	switch {
	case lookup.Library != "":
		needed = []string{r.ImportName(lookup.Library)}
		if !slices.Contains(known, needed[0]) && !r.wasAsked(needed[0]) {
			return Route{}, nil // the server says that it is not loaded
		}
	case lookup.Tool != listTool && tools.hasDefaultLibrary():
		needed = needed[max(0, len(needed)-1):]
	}
	call := resolveCall{Resolver: r, server: server, tools: tools}
	for _, name := range needed {
		answer, err := call.ensureLoaded(ctx, name, false)
		switch {
		case err != nil:
			return Route{}, err
		case answer.Failure != nil && len(needed) == 1 && lookup.Tool != listTool:
			return Route{Failure: answer.Failure}, nil
		case answer.Failure != nil:
			route.gone = append(route.gone, name)
		}
	}
	if lookup.Tool == listTool {
		return route, nil
	}
	live := slices.DeleteFunc(slices.Clone(needed), func(name string) bool { return slices.Contains(route.gone, name) })
	return r.pick(lookup, live, tools), nil
}

// pick names the one library that is meant, wherever the server might take another.
func (r *Resolver) pick(lookup Lookup, live []string, tools toolset) Route {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(live) == 0 && r.lastLoaded != "":
		return Route{Failure: &Failure{Kind: NotInstalled, Message: "No library is loaded.", Hint: "Call resolve_library first."}}
	case len(live) != 1 || live[0] == lookup.Library:
		return Route{}
	case lookup.Library == "" && len(r.held) == 1, lookup.Library == "" && tools.hasDefaultLibrary() && r.lastLoaded == live[0]:
		return Route{}
	}
	return Route{Library: live[0]}
}

// wasAsked reports whether the server may hold a library of that name, even one whose answer was refused.
func (r *Resolver) wasAsked(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.slots[name] != nil
}

// filter takes the libraries that are gone out of the server's list of those that it holds.
func (route Route) filter(result gjson.Result) json.RawMessage {
	listed := result.Get("structuredContent.result")
	if len(route.gone) == 0 || !listed.IsArray() {
		return json.RawMessage(result.Raw)
	}
	live := []json.RawMessage{}
	for _, entry := range listed.Array() {
		if !slices.Contains(route.gone, entry.Get("name").Str) {
			live = append(live, json.RawMessage(entry.Raw))
		}
	}
	return withPayload(result, live, map[string]any{"result": live})
}
