package client

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/plugin/self"
)

// Entry is a server's entry as JSON, whatever the format of its file; nil if
// there is none. It may hold secrets: show only its Masked form.
type Entry []byte

// entry builds an entry as connect writes it.
func (c *Client) entry(command string, args []string) Entry {
	entry := encode(struct {
		Type    string   `json:"type,omitempty"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{Type: c.entryType, Command: command, Args: args})
	if c.extraKeys == nil {
		return entry
	}
	return Entry(gjson.Get("["+string(entry)+","+string(encode(c.extraKeys))+"]", "@join").Raw)
}

// generated reports whether an entry holds no more than connect writes, whatever its program and project.
func (c *Client) generated(e Entry) bool {
	e = e.intended()
	args := []string{"serve"}
	if project := flagValue(e.strings("args"), "--project"); project != "" {
		args = append(args, "--project", project)
	}
	bare := new(Client).entry(e.command(), args)
	return e.equal(bare) || e.equal(c.entry(e.command(), args))
}

func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every value here is one that JSON can hold
	return []byte(strings.TrimSuffix(out.String(), "\n"))
}

func (e Entry) get(key string) gjson.Result { return gjson.GetBytes(e, key) }

func (e Entry) strings(key string) (values []string) {
	for _, item := range e.get(key).Array() {
		values = append(values, item.String())
	}
	return values
}

func (e Entry) command() string { return e.get("command").Str }

func (e Entry) argv() []string { return append([]string{e.command()}, e.strings("args")...) }

// env is what the entry sets, apart from what it only forwards.
func (e Entry) env() map[string]string {
	env := map[string]string{}
	for name, value := range e.get("env").Map() {
		if !e.forwards(name) {
			env[name] = value.String()
		}
	}
	return env
}

func (e Entry) disabled() bool {
	return e.get("disabled").Type == gjson.True || e.get("enabled").Type == gjson.False
}

// ours reports whether the entry is meant to start this program's serve.
func (e Entry) ours(h host.Host) bool {
	e = e.intended()
	return self.Starts(h, e.command(), e.strings("args"))
}

var (
	ourProgram  = safetext.Pattern(`^(?:.*[/\\])?` + self.Name + `(?:\.exe)?$`)
	commandLine = safetext.Pattern(`^["']?((?:.*[/\\])?` + self.Name + `(?:\.exe)?)["']?\s+(serve(?:\s.*)?)$`)
)

// intended is the entry as its author meant it, if it has a whole command line
// in one string or leaves out serve. Clients use no shell, so neither starts a server.
func (e Entry) intended() Entry {
	command, args := e.command(), e.strings("args")
	switch joined := commandLine().FindStringSubmatch(command); {
	case joined != nil:
		command, args = joined[1], append(strings.Fields(joined[2]), args...)
	case !ourProgram().MatchString(command):
		return e
	case len(args) == 0:
		args = []string{"serve"}
	case strings.HasPrefix(args[0], "serve "):
		args = append(strings.Fields(args[0]), args[1:]...)
	default:
		return e
	}
	var fields map[string]any
	if json.Unmarshal(e, &fields) != nil {
		return e
	}
	fields["command"], fields["args"] = command, args
	return encode(fields)
}

// equal ignores the order of keys, and those that only spell out a default.
func (e Entry) equal(other Entry) bool {
	return (e == nil) == (other == nil) && reflect.DeepEqual(e.normalized(), other.normalized())
}

func (e Entry) normalized() (value any) {
	_ = json.Unmarshal(e, &value)
	if object, is := value.(map[string]any); is {
		if object["type"] == "stdio" {
			delete(object, "type")
		}
		if len(e.get("env").Map()) == 0 {
			delete(object, "env")
		}
	}
	return value
}
