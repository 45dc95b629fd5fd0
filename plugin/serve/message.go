package serve

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/mcpwire"
)

// The methods that need more than relaying.
const (
	methodInitialize   = "initialize"
	methodInitialized  = "notifications/initialized"
	methodDiscover     = "server/discover"
	methodPing         = "ping"
	methodCall         = "tools/call"
	methodListTools    = "tools/list"
	methodSetLevel     = "logging/setLevel"
	methodCancelled    = "notifications/cancelled"
	methodListen       = "subscriptions/listen"
	methodAcknowledged = "notifications/subscriptions/acknowledged"
)

// JSON-RPC's error codes. Clients use -32000 to -32099 themselves.
const (
	codeParse    = -32700
	codeInvalid  = -32600
	codeNoMethod = -32601
	codeParams   = -32602
	codeInternal = -32603
	codeVersion  = -32022 // MCP's: the protocol version is not served
)

const modernVersion = "2026-07-28"

// legacyVersions are the protocol versions that have initialize, newest first.
var legacyVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

const (
	metaPrefix = "io.modelcontextprotocol/"
	metaPath   = `params._meta.io\.modelcontextprotocol/`
)

// message is one line, of which only the envelope has been read.
type message struct {
	line   []byte
	id     gjson.Result
	key    idKey
	method string
}

// idKey is equal for two spellings of one id, since a server may re-encode it.
type idKey string

func keyOf(id gjson.Result) idKey {
	switch {
	case id.Type == gjson.String:
		return idKey(`"` + id.Str)
	case id.Type != gjson.Number:
		return ""
	case id.Raw == "-0":
		return "0"
	case strings.ContainsAny(id.Raw, ".eE"):
		return idKey(strconv.FormatFloat(id.Num, 'f', -1, 64))
	}
	return idKey(id.Raw)
}

func parse(line []byte) message {
	id := gjson.GetBytes(line, "id")
	return message{line: line, id: id, key: keyOf(id), method: gjson.GetBytes(line, "method").Str}
}

// parseAll copies the message, or the batch of them, out of a line of valid JSON.
func parseAll(line []byte) []message {
	if !mcpwire.IsBatch(line) {
		return []message{parse(bytes.Clone(line))}
	}
	var batch []message
	for _, element := range gjson.ParseBytes(line).Array() {
		batch = append(batch, parse([]byte(element.Raw+"\n")))
	}
	return batch
}

func (m message) get(path string) gjson.Result { return gjson.GetBytes(m.line, path) }

func (m message) isRequest() bool      { return m.method != "" && m.key != "" }
func (m message) isNotification() bool { return m.method != "" && !m.id.Exists() }
func (m message) isReply() bool        { return m.method == "" && m.id.Exists() }

// isCompleteReply tells a reply from a request that lacks its method name.
func (m message) isCompleteReply() bool {
	return m.isReply() && !m.get("method").Exists() && (m.get("result").Exists() || m.get("error").Exists())
}

// tool is the name in a tools/call, and otherwise empty.
func (m message) tool() string {
	if m.method != methodCall {
		return ""
	}
	return m.get("params.name").Str
}

// isModern reports whether a request is of protocol 2026-07-28 or later, which has no initialize.
func (m message) isModern() bool { return m.get(metaPath + "protocolVersion").Exists() }

// withID is the message under another id, and otherwise byte for byte.
func (m message) withID(id string) []byte {
	return slices.Concat(m.line[:m.id.Index], []byte(id), m.line[m.id.Index+len(m.id.Raw):])
}

func resultOf(reply []byte) gjson.Result { return gjson.GetBytes(reply, "result") }

// object is a JSON object to send.
type object map[string]any

// encode writes a message of our own. The id is raw JSON, or empty for a notification.
func encode(id string, members object) []byte {
	line := `{"jsonrpc":"2.0",`
	if id != "" {
		line += `"id":` + id + ","
	}
	return append(append([]byte(line), marshal(members)[1:]...), '\n')
}

func marshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // our own values are all plain
	}
	return data
}

// result is a reply in the request's protocol version.
func (m message) result(result object) []byte {
	if m.isModern() {
		maps.Copy(result, modernFields(m.method))
	}
	return encode(m.id.Raw, object{"result": result})
}

// modernFields are what the modern protocol requires of a method's result.
func modernFields(method string) object {
	if _, isList := listMethods[method]; isList || method == methodDiscover || method == "resources/read" {
		return object{"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
	}
	return object{"resultType": "complete"}
}

func (m message) toolResult(text string, failed bool) []byte {
	return m.result(object{"content": []object{textContent(text)}, "isError": failed})
}

func textContent(text string) object { return object{"type": "text", "text": text} }

func (m message) errorReply(code int, text string) []byte {
	id := "null"
	if m.key != "" && gjson.Valid(m.id.Raw) && utf8.ValidString(m.id.Raw) {
		id = m.id.Raw
	}
	return encode(id, object{"error": object{"code": code, "message": text}})
}

// failure reports a cause. For a tool call it is a result, since that is what the model reads.
func (m message) failure(text string) []byte {
	if m.method == methodCall {
		return m.toolResult(text, true)
	}
	return m.errorReply(codeInternal, text)
}
