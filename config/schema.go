package config

//go:generate sh -c "go run ../cmd/lcp-configure schema > schema.json"

// Schema returns the config file's JSON Schema, for editors, as a value to encode.
// It describes the file as Draft writes it; the reader accepts more.
func Schema() map[string]any {
	type object = map[string]any
	properties := object{"$schema": object{"type": "string", "description": "Where an editor finds this schema."}}
	for _, spec := range specs {
		var property object
		switch spec.Kind {
		case KindProgram, KindInterpreter:
			property = object{"type": "string"}
		case KindSeconds:
			property = object{"type": "number", "exclusiveMinimum": 0}
		case KindURLs:
			property = object{"type": "array", "maxItems": MaxEntries, "items": object{"type": "string", "pattern": `^[^\s?]+$`}}
		case KindImportNames:
			property = object{"type": "array", "maxItems": MaxEntries, "items": object{"type": "string", "pattern": `^[^\s,*?]+$`}}
		}
		property["description"] = spec.Description
		properties[string(spec.Key)] = property
	}
	return object{
		"$schema":              "http://json-schema.org/draft-07/schema#",
		"title":                "lcp config",
		"description":          "How the lcp MCP server is started and which libraries it describes. Every key is optional.",
		"type":                 "object",
		"properties":           properties,
		"patternProperties":    object{"^([$_/#]|x-|comment$)": object{"description": "A note, or a key that is switched off."}},
		"additionalProperties": false,
	}
}
