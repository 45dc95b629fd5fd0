package resolver

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"
)

// lcp's tools that the resolver knows by name.
const (
	ResolveTool = "resolve_library"
	listTool    = "list_libraries"
)

// Server sends a request to a running lcp, and returns its result.
type Server func(ctx context.Context, method string, params map[string]any) (gjson.Result, error)

// toolset is what a server's list of tools says of how it behaves. Version numbers are never consulted.
type toolset struct {
	names []string
	// lookups are the tools that answer from a loaded library.
	lookups []string
	// takesVersion came with the release that scans in a child process and shapes its errors as objects.
	takesVersion bool
}

func (t toolset) scansInProcess() bool { return !t.takesVersion }

// hasDefaultLibrary says that a lookup with no library means the one loaded last.
func (t toolset) hasDefaultLibrary() bool { return slices.Contains(t.names, listTool) }

// knownLookups spares a server's other tools the wait for its list.
var knownLookups = []string{
	"search", "get_symbol", "get_overview", listTool, "get_manifest", "list_modules", "list_symbols",
	"search_symbols", "get_class_members", "explore_return_type", "get_suggestions",
}

// IsLookup reports whether a tool answers from loaded libraries.
func (r *Resolver) IsLookup(tool string) bool {
	listed := r.tools.Load()
	return slices.Contains(knownLookups, tool) || listed != nil && slices.Contains(listed.lookups, tool)
}

func (r *Resolver) toolset(ctx context.Context, server Server) (toolset, error) {
	r.listing.Lock()
	defer r.listing.Unlock()
	if r.tools.Load() == nil {
		result, err := server(ctx, "tools/list", map[string]any{})
		if err != nil {
			return toolset{}, err
		}
		r.LearnTools(result)
	}
	return *r.tools.Load(), nil
}

// LearnTools takes the result of a tools/list, so that the resolver need not ask for one.
func (r *Resolver) LearnTools(list gjson.Result) {
	if !list.Exists() {
		return
	}
	var t toolset
	for _, tool := range list.Get("tools").Array() {
		name, arguments := tool.Get("name").Str, tool.Get("inputSchema.properties")
		t.names = append(t.names, name)
		if arguments.Get("library").Exists() {
			t.lookups = append(t.lookups, name)
		}
		t.takesVersion = t.takesVersion || name == ResolveTool && arguments.Get("version").Exists()
	}
	if r.tools.Load() == nil || slices.Contains(t.names, ResolveTool) {
		r.tools.Store(&t)
	}
}
