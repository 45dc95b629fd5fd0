package claudetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// Reply is what the model says: some text, or a call of one tool.
type Reply struct {
	Text  string
	Tool  string
	Input probetest.Object
}

// A Turn makes the model's reply to one request. It runs outside the test's goroutine.
type Turn func(Request) Reply

// Say is a turn of plain text, which ends the run.
func Say(text string) Turn { return func(Request) Reply { return Reply{Text: text} } }

// Use is a turn that calls a tool.
func Use(tool string, input probetest.Object) Turn {
	return func(Request) Reply { return Reply{Tool: tool, Input: input} }
}

// After does something, such as a repair, before the turn.
func After(action func(), turn Turn) Turn {
	return func(r Request) Reply {
		action()
		return turn(r)
	}
}

// API is a scripted mock of the Messages API on loopback.
type API struct {
	URL string

	mu       sync.Mutex
	turns    []Turn
	requests []Request
}

// NewAPI plays the turns in order, a subagent's among them, and then says
// "done". Claude Code's side requests, which offer no tools, take no turn.
func NewAPI(t probetest.T, turns ...Turn) *API {
	api := &API{turns: turns}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", api.serveMessage)
	mux.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(probetest.Object{"input_tokens": 1})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	api.URL = server.URL
	return api
}

// Requests are those that took a turn, oldest first.
func (api *API) Requests() []Request {
	api.mu.Lock()
	defer api.mu.Unlock()
	return slices.Clone(api.requests)
}

func (api *API) nextTurn(request Request) (turn Turn, number int) {
	api.mu.Lock()
	defer api.mu.Unlock()
	if len(request.Tools()) > 0 {
		api.requests = append(api.requests, request)
		if n := len(api.requests); n <= len(api.turns) {
			return api.turns[n-1], n
		}
	}
	return Say("done"), len(api.requests)
}

func (api *API) serveMessage(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	request := Request{gjson.ParseBytes(body)}
	turn, number := api.nextTurn(request)
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, turn(request), number, request.Get("model").Str)
}

func stream(w io.Writer, reply Reply, number int, model string) {
	type object = probetest.Object
	send := func(event string, data object) {
		data["type"] = event
		encoded, _ := json.Marshal(data)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, encoded)
	}
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": reply.Text}
	stop := "end_turn"
	if reply.Tool != "" {
		input := []byte("{}")
		if reply.Input != nil {
			input, _ = json.Marshal(reply.Input)
		}
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", number), "name": reply.Tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": string(input)}
		stop = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", number), "type": "message", "role": "assistant", "model": model, "content": []object{}, "usage": usage,
	}})
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send("message_stop", object{})
}
