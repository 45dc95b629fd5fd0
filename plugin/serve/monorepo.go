package serve

import (
	"context"
	"encoding/json"
	"strings"

	"lcp-configure/probe/resolver"
)

const pathDescription = "Any file or folder of the sub-project that you are working on, absolute or from the repository's root."

func (s *session) isMonorepo() bool {
	return s.project.survey != nil && len(s.project.survey.Project.SubProjects) > 0
}

// callRunner says who answers a tool call: in a monorepo, the sub-project that it is about.
func (s *session) callRunner(call *resolver.Call) func(context.Context, resolver.Backend) (json.RawMessage, error) {
	if !s.isMonorepo() {
		return call.Run
	}
	return func(ctx context.Context, root resolver.Backend) (json.RawMessage, error) {
		return s.monorepo.Run(ctx, call, root)
	}
}

// asOffered is the list of tools that the client gets.
func (s *session) asOffered(list []byte) []byte {
	s.offersPath = s.isMonorepo()
	if !s.offersPath {
		return list
	}
	return withPathArgument(list)
}

// withPathArgument adds the optional path to resolve_library in a list of tools, and changes nothing else.
func withPathArgument(list []byte) []byte {
	const tool = `result.tools.#(name=="` + resolver.ResolveTool + `")`
	definition := parse(list).get(tool)
	members := decodeObject(definition)
	schema, _ := members["inputSchema"].(map[string]any)
	properties, _ := schema["properties"].(map[string]any)
	if properties == nil {
		return list
	}
	properties[resolver.PathArgument] = object{"type": "string", "description": pathDescription}
	members["description"] = definition.Get("description").Str + "\n\nThis repository has several sub-projects, each with its own versions. " +
		"Pass path, any file or folder of the one that you are working on. Later calls on the library follow its latest resolve."
	return []byte(strings.Replace(string(list), definition.Raw, string(marshal(members)), 1))
}
