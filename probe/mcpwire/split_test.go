package mcpwire

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

const reply = `{"jsonrpc":"2.0","id":1,"result":{"text":"a } \" \\"}}` + "\n"

func split(t *testing.T, stream io.Reader) (messages, noise string) {
	t.Helper()
	var other strings.Builder
	clean, err := io.ReadAll(NewReader(stream, func(text []byte) { other.Write(text) }))
	if err != nil {
		t.Fatal(err)
	}
	return string(clean), other.String()
}

func TestMessagesAreSeparatedFromNoise(t *testing.T) {
	t.Parallel()
	large := `{"id":2,"result":"` + strings.Repeat("é{", 3<<20) + `","jsonrpc":"2.0"}` + "\n"
	batch := "[" + strings.TrimSpace(reply) + "]\n"
	crlf := " " + strings.TrimSpace(reply) + " \r\n"
	deep := strings.Repeat("[", 20<<20) + "\n"
	for name, c := range map[string]struct{ stream, messages, noise string }{
		"clean":                  {reply + reply, reply + reply, ""},
		"spacing is kept":        {crlf, crlf, ""},
		"a batch":                {batch, batch, ""},
		"large":                  {large + "x" + large + reply, large + large + reply, "x"},
		"lines":                  {"hello\n\n" + reply + "bye", reply, "hello\n\nbye\n"},
		"unterminated":           {"corp" + reply, reply, "corp"},
		"unterminated brackets":  {`{'a': [1, "{` + reply, reply, `{'a': [1, "{`},
		"unterminated JSON":      {`{"level":"info"}` + reply, reply, `{"level":"info"}`},
		"unterminated backslash": {`C:\` + batch, batch, `C:\`},
		"byte order mark":        {"\ufeff" + reply, reply, "\ufeff"},
		"other JSON":             {"{\"id\":1}\n[]\n42\n", "", "{\"id\":1}\n[]\n42\n"},
		"cut short":              {reply[:30], "", reply[:30] + "\n"},
		"no last line feed":      {strings.TrimSpace(reply), reply, ""},
		"endless nesting":        {deep + reply, reply, deep},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if messages, noise := split(t, strings.NewReader(c.stream)); messages != c.messages || noise != c.noise {
				t.Errorf("got messages %.200q and noise %.200q", messages, noise)
			}
		})
	}
}

func TestNoiseWithoutALineFeedIsNotKept(t *testing.T) {
	t.Parallel()
	batch := "[ " + strings.TrimSpace(reply) + "]\n"
	for _, unit := range []string{"x", " ", "\r[##  ] {1/2}", "{'a': [1]}", "["} {
		for _, message := range []string{reply, batch} {
			for overlap := range 5 { // the message's first bytes end one read
				flood := strings.Repeat(unit, 8*bufferSize)[:8*bufferSize-overlap-1] + "."
				var noise strings.Builder
				reader := NewReader(strings.NewReader(flood+message), func(text []byte) { noise.Write(text) })
				reader.lines.limit = 3 * bufferSize
				if got, err := reader.Next(); string(got) != message || noise.String() != flood {
					t.Errorf("after %q: got %.100q, %d bytes of noise and %v", unit, got, noise.Len(), err)
				}
			}
		}
	}
}

func TestALinePastTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	reader := NewReader(strings.NewReader(`{"text":"`+strings.Repeat("x", 8*bufferSize)), func([]byte) {})
	reader.lines.limit = 3 * bufferSize
	if _, err := reader.Next(); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

// FuzzFraming checks that a message survives any noise before it, that no byte
// is lost, and that only JSON gets through, however the stream is split.
func FuzzFraming(f *testing.F) {
	f.Add("corp", "text")
	f.Add(`{"jsonrpc":"2.0","id":"`, `"}\`)
	f.Add("[\r\n{]\\", "\n{[")
	f.Add(reply, reply)
	f.Fuzz(func(t *testing.T, before, text string) {
		encoded, _ := json.Marshal(map[string]string{"jsonrpc": "2.0", "method": text})
		message := string(encoded) + "\n"
		messages, noise := split(t, iotest.OneByteReader(strings.NewReader(before+message)))
		if !strings.HasSuffix(messages, message) {
			t.Errorf("the message is lost: got %q", messages)
		}
		if len(messages)+len(noise) != len(before)+len(message) {
			t.Errorf("bytes are lost or made up: got %q and %q", messages, noise)
		}
		for line := range strings.Lines(messages) {
			if !json.Valid([]byte(line)) {
				t.Errorf("%q is not JSON", line)
			}
		}
	})
}

func BenchmarkMegabyteReply(b *testing.B) {
	line := []byte(`{"jsonrpc":"2.0","id":1,"result":"` + strings.Repeat(`{\"name\": \"value\"}, `, 45000) + "\"}\n")
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		if _, err := NewReader(bytes.NewReader(line), func([]byte) {}).Next(); err != nil {
			b.Fatal(err)
		}
	}
}
