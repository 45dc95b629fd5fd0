//go:build unix

package serve_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"lcp-configure/probe/probetest"
)

// sdkClient is a session of the official Go SDK.
type sdkClient struct {
	*mcp.ClientSession
	t       *testing.T
	changed chan struct{}
}

func (p *project) connectSDK() sdkClient {
	p.t.Helper()
	c := sdkClient{t: p.t, changed: make(chan struct{}, 8)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { c.changed <- struct{}{} },
	})
	c.ClientSession = must(client.Connect(p.t.Context(), &mcp.CommandTransport{Command: p.Command("serve")}, nil))
	p.t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c sdkClient) isModern() bool { return c.InitializeResult().ProtocolVersion == "2026-07-28" }

func (c sdkClient) firstTool() string { return must(c.ListTools(c.t.Context(), nil)).Tools[0].Name }

func (c sdkClient) call(tool string, arguments object) string {
	result := must(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments}))
	return result.Content[0].(*mcp.TextContent).Text
}

func (c sdkClient) wantDemo() {
	c.t.Helper()
	wantEqual(c.t, "the first tool", c.firstTool(), "resolve_library")
	wantText(c.t, c.call("resolve_library", object{"name": "demo"}), `"version":"1.0"`)
}

func TestTheGoSDKOnEveryPath(t *testing.T) {
	t.Parallel()
	for _, isModern := range []bool{false, true} {
		t.Run(fmt.Sprint("modern ", isModern), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{Modern: isModern})
			live := p.connectSDK()
			wantEqual(t, "the protocol is modern", live.isModern(), isModern)
			live.wantDemo()
			_ = live.Close()

			proceed := p.blockStart(lcp{Modern: isModern})
			cached := p.connectSDK()
			wantEqual(t, "the protocol is modern", cached.isModern(), isModern)
			wantEqual(t, "the first tool", cached.firstTool(), "resolve_library")
			proceed()
			cached.wantDemo()

			p.Write(configFile, broken)
			rescue := p.connectSDK()
			wantEqual(t, "the first tool", rescue.firstTool(), "diagnose_startup")
			wantText(t, rescue.call("diagnose_startup", nil), "line 1")
			p.Write(configFile, "{}")
			wantText(t, rescue.call("diagnose_startup", nil), "is running")
			probetest.Eventually(t, "the tools are announced", func() bool { return len(rescue.changed) > 0 })
			rescue.wantDemo()
		})
	}
}
