package client

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/plugin/self"
)

// Entry is a server's entry as JSON, whatever the format of its file; nil if
// there is none. It may hold secrets: show only its Masked form.
type Entry []byte

// definition is an entry as connect writes it.
type definition struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	codexKeys
}

func (d definition) entry() Entry { return encode(d) }

func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // all that comes here was decoded from JSON or is a definition
	return []byte(strings.TrimSuffix(out.String(), "\n"))
}

func (e Entry) get(key string) gjson.Result { return gjson.GetBytes(e, key) }

func (e Entry) texts(key string) (texts []string) {
	for _, item := range e.get(key).Array() {
		texts = append(texts, item.String())
	}
	return texts
}

func (e Entry) command() string { return e.get("command").Str }

func (e Entry) argv() []string { return append([]string{e.command()}, e.texts("args")...) }

func (e Entry) env() map[string]string {
	env := map[string]string{}
	for name, value := range e.get("env").Map() {
		env[name] = value.String()
	}
	return env
}

func (e Entry) disabled() bool {
	return e.get("disabled").Type == gjson.True || e.get("enabled").Type == gjson.False
}

// ours reports whether the entry starts this program's serve.
func (e Entry) ours(h host.Host) bool { return self.Starts(h, e.command(), e.texts("args")) }

// equal ignores the order of keys, and those that only spell out a default.
func (e Entry) equal(other Entry) bool {
	return (e == nil) == (other == nil) && reflect.DeepEqual(e.meaning(), other.meaning())
}

func (e Entry) meaning() (value any) {
	_ = json.Unmarshal(e, &value)
	if object, is := value.(map[string]any); is {
		if object["type"] == "stdio" {
			delete(object, "type")
		}
		if len(e.env()) == 0 {
			delete(object, "env")
		}
	}
	return value
}
