// Package claudetest runs the real Claude Code CLI in a sandbox, against a
// scripted mock of the Messages API. No model and no login are involved.
//
// A test that prompts must run inside probetest.Offline, where the mock is all
// that Claude Code can reach.
package claudetest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// runTimeout ends a run that hangs.
const runTimeout = 3 * time.Minute

// Claude is Claude Code on a sandbox's PATH. It sees the sandbox's variables and no others.
type Claude struct {
	t   probetest.T
	box *probetest.Sandbox
}

// The releases of Claude Code that .ci/tools installs, by program name.
const (
	Current = "claude"
	Old     = "claude-old" // ignores a hook's args
)

// Install puts the current claude on the sandbox's PATH, with its updates and telemetry off.
func Install(t probetest.T, box *probetest.Sandbox) *Claude {
	t.Helper()
	return InstallRelease(t, box, Current)
}

// InstallRelease is Install for Current or Old.
func InstallRelease(t probetest.T, box *probetest.Sandbox, release string) *Claude {
	t.Helper()
	if err := os.Symlink(probetest.Real(t, release), filepath.Join(box.Bin, "claude")); err != nil {
		t.Fatalf("linking claude: %v", err)
	}
	box.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	box.Setenv("DISABLE_AUTOUPDATER", "1")
	// The model is then sent every tool, not only the names of those to search for.
	box.Setenv("ENABLE_TOOL_SEARCH", "false")
	return &Claude{t: t, box: box}
}

// Command prepares claude to run in the project, with no outside network.
func (c *Claude) Command(args ...string) *exec.Cmd {
	c.t.Helper()
	cmd := c.box.Program("claude", args...)
	c.box.Isolate(cmd)
	return cmd
}

// Run runs a subcommand that needs no model, such as "mcp list".
func (c *Claude) Run(args ...string) probetest.Result {
	c.t.Helper()
	return c.box.Finish(c.Command(args...))
}

// AddServer registers a stdio server in the user's scope. Its tools are mcp__NAME__TOOL.
func (c *Claude) AddServer(name string, argv ...string) {
	c.t.Helper()
	// alwaysLoad also makes a prompt wait longer for the server.
	entry, _ := json.Marshal(probetest.Object{"type": "stdio", "command": argv[0], "args": argv[1:], "alwaysLoad": true})
	if result := c.Run("mcp", "add-json", "--scope", "user", name, string(entry)); result.Code != 0 {
		c.t.Fatalf("adding the server: %s%s", result.Stdout, result.Stderr)
	}
}

// Transcript is one finished "claude -p".
type Transcript struct {
	probetest.Result
	// Events are the lines of stream-json, the hooks' among them.
	Events []gjson.Result
	// Requests are what the model was sent, one for each turn. There is at least one.
	Requests []Request
}

// Prompt runs "claude -p" with the model playing the turns. The flags are
// claude's, such as "--allowedTools", "mcp__lcp" or "--plugin-dir", DIR.
func (c *Claude) Prompt(prompt string, flags []string, turns ...Turn) Transcript {
	c.t.Helper()
	api := NewAPI(c.t, turns...)
	cmd := c.Command(append([]string{"-p", prompt, "--output-format", "stream-json", "--verbose", "--include-hook-events"}, flags...)...)
	cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+api.URL, "ANTHROPIC_API_KEY=mock", "CLAUDE_CODE_MAX_RETRIES=0")
	timer := time.AfterFunc(runTimeout, func() { _ = cmd.Cancel() })
	defer timer.Stop()
	transcript := Transcript{Result: c.box.Finish(cmd), Requests: api.Requests()}
	for line := range strings.Lines(transcript.Stdout) {
		transcript.Events = append(transcript.Events, gjson.Parse(line))
	}
	if len(transcript.Requests) == 0 {
		c.t.Fatalf("claude exited with %d and never asked the model:\n%s%s", transcript.Code, transcript.Stdout, transcript.Stderr)
	}
	return transcript
}

// Init is the event that lists the session's tools, servers, plugins, skills and commands.
func (t Transcript) Init() gjson.Result {
	for _, event := range t.Events {
		if event.Get("subtype").Str == "init" {
			return event
		}
	}
	return gjson.Result{}
}

// ServerStatus is an MCP server's state at the first prompt, such as "connected"; empty if it is unknown.
func (t Transcript) ServerStatus(name string) string {
	for _, server := range t.Init().Get("mcp_servers").Array() {
		if server.Get("name").Str == name {
			return server.Get("status").Str
		}
	}
	return ""
}

// Last is the model's last request, which has the whole conversation.
func (t Transcript) Last() Request { return t.Requests[len(t.Requests)-1] }
