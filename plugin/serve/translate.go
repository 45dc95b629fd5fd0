package serve

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// era is the protocol generation that a server process is bound to. FastMCP 4 takes that of its first request, which
// the client may since have abandoned, and FastMCP 3 has only the legacy one. Translating spares a second boot.
type era int

const (
	// clientsEra passes every request as it is.
	clientsEra era = iota
	legacyEra
	modernEra
)

// learnEra reads the era from the server's reply to a handshake.
func (srv *server) learnEra(h *handshake, reply message) {
	isDiscover := h.request.method == methodDiscover
	switch {
	case srv.era != clientsEra:
	case reply.get("error.code").Int() == codeVersion, isDiscover && resultOf(reply.line).Exists():
		srv.era = modernEra
	case isDiscover && h.rule != mayReject:
		srv.era = legacyEra
	}
}

func (srv *server) needsTranslation(m message) bool {
	return srv.era == modernEra && !m.isModern() || srv.era == legacyEra && m.isModern()
}

// write sends a request in the server's era. The function that it returns puts the reply into the request's.
func (srv *server) write(m message) (translateReply func(message) message) {
	if !srv.needsTranslation(m) {
		srv.stdin.send(m.line)
		return func(reply message) message { return reply }
	}
	translate := toModern
	if srv.era == legacyEra {
		translate = toLegacy
	}
	t := translate(m)
	srv.stdin.send([]byte(withMembers(gjson.ParseBytes(m.line), members{"method": raw(t.method), "params": t.params}) + "\n"))
	return func(reply message) message {
		result := resultOf(reply.line)
		if !result.IsObject() {
			return reply
		}
		if t.method == methodInitialize {
			srv.stdin.send(encode("", object{"method": methodInitialized}))
		}
		return parse([]byte(withMembers(gjson.ParseBytes(reply.line), members{"result": t.result(result)}) + "\n"))
	}
}

// translation is a request in the other era. Its params and result are raw JSON.
type translation struct {
	method, params string
	result         func(gjson.Result) string
}

// toModern declares no capabilities, so that the server asks nothing which a legacy client could not answer.
func toModern(m message) translation {
	meta := withMembers(m.get("params._meta"), members{
		metaPrefix + "protocolVersion":    raw(modernVersion),
		metaPrefix + "clientCapabilities": "{}",
	})
	discover := translation{method: methodDiscover, params: `{"_meta":` + meta + "}"}
	switch m.method {
	case methodInitialize:
		discover.result = func(result gjson.Result) string {
			return withMembers(gjson.Result{}, members{
				"protocolVersion": raw(legacyVersionFor(m)),
				"capabilities":    withMembers(result.Get("capabilities"), members{"logging": ""}),
				"serverInfo":      rawOr(result.Get(`_meta.io\.modelcontextprotocol/serverInfo`), identity()),
				"instructions":    result.Get("instructions").Raw,
			})
		}
		return discover
	case methodPing, methodSetLevel: // neither exists there, and any reply shows that the server is up
		discover.result = func(gjson.Result) string { return "{}" }
		return discover
	}
	return translation{
		method: m.method,
		params: withMembers(m.get("params"), members{"_meta": meta}),
		result: func(result gjson.Result) string {
			return withMembers(result, members{"resultType": "", "ttlMs": "", "cacheScope": ""})
		},
	}
}

// toLegacy declares no capabilities, as a modern client takes no requests.
func toLegacy(m message) translation {
	added := members{}
	for name, value := range modernFields(m.method) {
		added[name] = raw(value)
	}
	if m.method != methodDiscover {
		meta := withMembers(m.get("params._meta"), members{
			metaPrefix + "protocolVersion": "", metaPrefix + "clientCapabilities": "", metaPrefix + "clientInfo": "",
		})
		return translation{
			method: m.method,
			params: withMembers(m.get("params"), members{"_meta": meta}),
			result: func(result gjson.Result) string { return withMembers(result, added) },
		}
	}
	return translation{method: methodInitialize, params: raw(ownInitializeParams()), result: func(result gjson.Result) string {
		maps.Copy(added, members{
			"supportedVersions": raw([]string{modernVersion}),
			"_meta":             withMembers(gjson.Result{}, members{metaPrefix + "serverInfo": result.Get("serverInfo").Raw}),
			"protocolVersion":   "",
			"serverInfo":        "",
		})
		return withMembers(result, added)
	}}
}

// members are raw JSON values by name. An empty one is absent.
type members map[string]string

func raw(value any) string { return string(marshal(value)) }

func rawOr(value gjson.Result, fallback any) string {
	if value.Exists() {
		return value.Raw
	}
	return raw(fallback)
}

// withMembers sets or removes members of an object, and keeps the bytes of the others. Anything else counts as {}.
func withMembers(object gjson.Result, changed members) string {
	var pairs []string
	if object.IsObject() {
		for name, value := range object.ForEach {
			if _, isChanged := changed[name.Str]; !isChanged {
				pairs = append(pairs, name.Raw+":"+value.Raw)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if changed[name] != "" {
			pairs = append(pairs, raw(name)+":"+changed[name])
		}
	}
	return "{" + strings.Join(pairs, ",") + "}"
}
