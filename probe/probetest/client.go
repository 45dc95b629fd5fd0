package probetest

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"
)

// Client talks to an MCP server line by line, so that a test sees its exact bytes.
type Client struct {
	Noise []string // the lines of stdout that Request passed over as not JSON

	box    *Sandbox
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	lines  *bufio.Reader
	stderr string // a file
	lastID int
}

// Dial starts a command from Command or Program as a server, and sends it nothing.
func (b *Sandbox) Dial(cmd *exec.Cmd) *Client {
	b.t.Helper()
	stderr, err := os.CreateTemp(b.Root, "stderr")
	check(b.t, err)
	defer stderr.Close()
	stdout, serverEnd, err := os.Pipe()
	check(b.t, err)
	defer serverEnd.Close()
	stdin, err := cmd.StdinPipe()
	check(b.t, err)
	cmd.Stdout, cmd.Stderr = serverEnd, stderr
	check(b.t, cmd.Start())
	c := &Client{box: b, cmd: cmd, stdin: stdin, stdout: stdout, lines: bufio.NewReader(stdout), stderr: stderr.Name()}
	b.t.Cleanup(func() {
		c.close(2 * time.Second)
		stdout.Close()
	})
	return c
}

// Connect is Dial followed by Initialize.
func (b *Sandbox) Connect(cmd *exec.Cmd) *Client {
	b.t.Helper()
	c := b.Dial(cmd)
	c.Initialize()
	return c
}

// Send writes one line.
func (c *Client) Send(line string) {
	c.box.t.Helper()
	if _, err := io.WriteString(c.stdin, line+"\n"); err != nil {
		c.box.t.Fatalf("writing to the server: %v\nits stderr:\n%s", err, c.Stderr())
	}
}

// Receive reads one line, without its newline.
func (c *Client) Receive() string {
	c.box.t.Helper()
	defer time.AfterFunc(patience, func() { c.stdout.Close() }).Stop() // pipes have no deadlines on Windows
	line, err := c.lines.ReadString('\n')
	if err != nil {
		c.box.t.Fatalf("reading from the server: %v\nits stderr:\n%s", err, c.Stderr())
	}
	return line[:len(line)-1]
}

// Object is a JSON object to send.
type Object = map[string]any

// Request sends a request and returns its whole reply, skipping other messages.
func (c *Client) Request(method string, params Object) gjson.Result {
	c.box.t.Helper()
	c.lastID++
	request := Object{"jsonrpc": "2.0", "id": c.lastID, "method": method}
	if params != nil {
		request["params"] = params
	}
	data, err := json.Marshal(request)
	check(c.box.t, err)
	c.Send(string(data))
	for {
		line := c.Receive()
		if !gjson.Valid(line) {
			c.Noise = append(c.Noise, line)
		} else if reply := gjson.Parse(line); reply.Get("id").Int() == int64(c.lastID) {
			return reply
		}
	}
}

// Initialize shakes hands in the legacy era, and returns the result.
func (c *Client) Initialize() gjson.Result {
	c.box.t.Helper()
	result := c.result("initialize", Object{
		"protocolVersion": "2025-06-18",
		"capabilities":    Object{},
		"clientInfo":      Object{"name": "probetest", "version": "1"},
	})
	c.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return result
}

// Call calls a tool, and returns the result.
func (c *Client) Call(tool string, arguments Object) gjson.Result {
	c.box.t.Helper()
	return c.result("tools/call", Object{"name": tool, "arguments": arguments})
}

// Resolve calls resolve_library, and returns its structured content.
func (c *Client) Resolve(library string) gjson.Result {
	c.box.t.Helper()
	return c.Call("resolve_library", Object{"name": library}).Get("structuredContent")
}

func (c *Client) result(method string, params Object) gjson.Result {
	c.box.t.Helper()
	reply := c.Request(method, params)
	if !reply.Get("result").Exists() {
		c.box.t.Fatalf("%s failed: %s", method, reply.Raw)
	}
	return reply.Get("result")
}

// Stderr is what the server has written there so far.
func (c *Client) Stderr() string { return c.box.Read(c.stderr) }

// Close closes the server's stdin and returns its exit code, or -1 if it had to be killed.
func (c *Client) Close() int { return c.close(patience) }

func (c *Client) close(grace time.Duration) int {
	c.stdin.Close()
	defer time.AfterFunc(grace, func() { _ = c.cmd.Process.Kill() }).Stop()
	_ = c.cmd.Wait() // the exit code says all that the error would
	return c.cmd.ProcessState.ExitCode()
}
