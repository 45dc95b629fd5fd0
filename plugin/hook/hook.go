// Package hook is the plugin's two Claude Code hooks. A hook that fails
// prints nothing and blocks nothing.
package hook

import (
	"bytes"
	"encoding/json"
	"io"
	"time"
)

// Timeout is how long a hook may keep a session waiting.
const Timeout = 3 * time.Second

// Reply is what a hook prints. It has no way to say "allow", which would skip
// the user's own permission prompt.
type Reply struct {
	// SystemMessage is shown to the user, and not to the model.
	SystemMessage string  `json:"systemMessage,omitempty"`
	Denial        *denial `json:"hookSpecificOutput,omitempty"`
}

type denial struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

func deny(reason string) *Reply {
	return &Reply{Denial: &denial{Event: "PreToolUse", Decision: "deny", Reason: reason}}
}

// EventName reads the name of the event on input. replay yields the same input again.
func EventName(input io.Reader) (name string, replay io.Reader) {
	var event struct {
		Name string `json:"hook_event_name"`
	}
	var seen bytes.Buffer
	_ = json.NewDecoder(io.TeeReader(io.LimitReader(input, maxInput), &seen)).Decode(&event) // bad input has no name
	return event.Name, &seen
}

// Guard runs a hook, and returns nil if it panics or exceeds the timeout.
func Guard(timeout time.Duration, hook func() *Reply) *Reply {
	replies := make(chan *Reply, 1)
	go func() {
		defer func() {
			if recover() != nil {
				replies <- nil
			}
		}()
		replies <- hook()
	}()
	select {
	case reply := <-replies:
		return reply
	case <-time.After(timeout):
		return nil
	}
}
