package resolver

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/library"
)

// Where an answer comes from, in lcp's words.
const (
	FromScan     = "scan"
	FromCache    = "cache"
	FromRegistry = "registry"
)

// FailureKind is why a library did not load.
type FailureKind int

// The kinds of failure.
const (
	// Refused is lcp's own answer, which is passed on as it is: the name is not exposed, or the arguments are wrong.
	Refused FailureKind = iota
	NoInterpreter
	NotInstalled
	ImportFailed
	TimedOut
	ScanFailed
	// WrongEnvironment is a launcher that scans another Python than it was told to.
	WrongEnvironment
	// Ambiguous is a library that differs between sub-projects, asked for with no path.
	Ambiguous
)

// Failure is why a library did not load.
type Failure struct {
	Kind    FailureKind
	Message string
	// Hint is what the agent can do about it.
	Hint string
	// Import is set if the library's own import failed.
	Import *Import
}

// Answer is the outcome of resolve_library.
type Answer struct {
	Library library.Library
	// Failure is nil if the library is loaded.
	Failure *Failure

	result  gjson.Result   // the server's; absent if it was not asked
	payload map[string]any // the object in that result
	edited  bool
}

func parseAnswer(l library.Library, result gjson.Result) Answer {
	a := Answer{Library: l, result: result}
	text := result.Get("content.0.text").Str
	object := gjson.Parse(cmp.Or(result.Get("structuredContent").Raw, text))
	decoder := json.NewDecoder(strings.NewReader(object.Raw))
	decoder.UseNumber()
	switch {
	case result.Get("isError").Bool() || decoder.Decode(&a.payload) != nil || a.payload == nil:
		a.Failure = &Failure{Kind: Refused, Message: cmp.Or(text, "an empty reply")}
	case object.Get("error").Exists(): // lcp does not mark a failed resolve as an error
		a.Failure = &Failure{Kind: ScanFailed, Message: cmp.Or(object.Get("error.message").Str, object.Get("error").String())}
	}
	return a
}

// Source is FromScan, FromCache or FromRegistry.
func (a Answer) Source() string { return a.text("source") }

// Version is that of the API which was loaded.
func (a Answer) Version() string { return a.text("version") }

// Symbols is the number of symbols that were loaded.
func (a Answer) Symbols() int {
	number, _ := a.payload["symbol_count"].(json.Number)
	count, _ := number.Int64()
	return int(count)
}

func (a Answer) text(field string) string {
	text, _ := a.payload[field].(string)
	return text
}

// with returns the answer with a field set or, for nil, removed.
func (a Answer) with(field string, value any) Answer {
	old, had := a.payload[field]
	if text, isText := value.(string); value == nil && !had || isText && old == text {
		return a
	}
	a.payload, a.edited = maps.Clone(a.payload), true
	if value == nil {
		delete(a.payload, field)
	} else {
		a.payload[field] = value
	}
	return a
}

// Result is the MCP result for the agent: the server's own bytes, unless they had to be corrected.
func (a Answer) Result() json.RawMessage {
	if !a.edited {
		return json.RawMessage(a.result.Raw)
	}
	return withPayload(a.result, a.payload, a.payload)
}

// withPayload replaces the value that a result holds both as text and as structured content.
func withPayload(result gjson.Result, text, structured any) json.RawMessage {
	members := map[string]any{"isError": false}
	for name, value := range result.Map() {
		members[name] = json.RawMessage(value.Raw)
	}
	members["content"] = []map[string]string{{"type": "text", "text": string(marshal(text))}}
	members["structuredContent"] = structured
	return marshal(members)
}

func marshal(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // these values all came from JSON
	}
	return []byte(strings.TrimSuffix(out.String(), "\n"))
}

// failed words a failure in the shape that this lcp gives its own.
func (t toolset) failed(l library.Library, failure *Failure, hint string) Answer {
	failure.Message, failure.Hint = safetext.Line(safetext.Mask(failure.Message)), safetext.Line(hint)
	var shaped any = strings.TrimSpace(failure.Message + " " + failure.Hint)
	if t.takesVersion {
		code := "resolve_failed"
		if failure.Kind == Ambiguous {
			code = "ambiguous_sub_project"
		}
		shaped = map[string]string{"code": code, "message": failure.Message, "hint": failure.Hint}
	}
	return Answer{Library: l, Failure: failure, payload: map[string]any{"error": shaped}, edited: true}
}
