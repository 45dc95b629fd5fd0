//go:build unix

package serve_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestACrashedServerIsExplainedAndReplaced(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{TestTools: true})
	c := p.connect()
	c.Request("logging/setLevel", object{"level": "debug"})
	wantVersion(t, c, "1.0")
	c.Resolve("absent")
	c.Send(call("50", "test_wait", `{"path":"never"}`))
	c.Send(call("51", "test_exit", `{"code":3}`))
	wantText(t, c.Receive(), `"id":50`, `"isError":true`, "exit status 3")
	wantText(t, c.Receive(), `"id":51`, `"isError":true`, "exit status 3")

	wantText(t, c.Call("search", object{"query": "greet"}).Raw, "demo:greet")
	wantEqual(t, "the next reply", c.Call("test_bytes", object{"n": 2}).Raw, `{"content":[{"type":"text","text":"xx"}],"isError":false}`)
	wantText(t, fmt.Sprint(methods(p.lastServer())), "[initialize notifications/initialized logging/setLevel tools/call")
}

func TestRestartsAreBounded(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{TestTools: true})
	c := p.connect()
	for range 8 {
		c.Call("test_exit", object{"code": 3})
	}
	wantEqual(t, "servers", len(p.global.Servers()), 5)
	wantText(t, c.Call("test_bytes", object{"n": 1}).Raw, "5 times", "exit status 3")
	wantEqual(t, "the tools", tools(c), `["diagnose_startup"]`)
	wantText(t, diagnose(c), "is running")
	wantVersion(t, c, "1.0")
}

func TestAReplacedServerFinishesItsCalls(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{TestTools: true})
	c := p.connect()
	wantVersion(t, c, "1.0")
	tools(c)
	old := p.lastServer().PID
	c.Send(call("50", "test_wait", `{"path":"`+p.Path("go")+`"}`))
	p.Write(configFile, `{"expose": ["demo"]}`)
	wantVersion(t, c, "1.0")
	p.Write("go", "")
	wantText(t, c.Receive(), `"id":50`, "done")
	awaitGone(t, old)
}

func TestAConfigChangeTakesEffectAtTheNextResolve(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	c := p.connect()
	wantVersion(t, c, "1.0")
	p.Write(configFile, `{"expose": ["other"]}`)
	wantText(t, c.Resolve("demo").Raw, "library_not_exposed")

	p.Write(configFile, `{"expose": ["demo"]}`)
	wantVersion(t, c, "1.0")
	p.Write(configFile, broken)
	wantText(t, c.Call("resolve_library", object{"name": "demo"}).Raw, `"isError":true`, "line 1")
	wantText(t, c.Call("get_overview", object{}).Raw, `"isError":true`, "line 1")
	awaitGone(t, p.lastServer().PID)

	if err := os.Remove(p.Path(configFile)); err != nil {
		t.Fatal(err)
	}
	wantVersion(t, c, "1.0")
}

func TestAChangeIsSeenBetweenCallsInQuickSuccession(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.Commit(p.Write("src/main.py", ""))
	p.Setenv("CLAUDE_PROJECT_DIR", p.Path("src"))
	c := p.connect()
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() { p.venv.Install("demo", "2.0") }, `"version":"2.0"`},
		{func() { p.Write(p.Home+"/.lcp/config.json", `{"expose":["else"]}`) }, "library_not_exposed"},
		{func() { p.Write(configFile, `{"expose":["demo"]}`) }, `"version":"2.0"`},
		{func() { p.Write(configFile, `{"expose":["else"]}`) }, "library_not_exposed"},
		{func() { p.Write("src/.lcp.json", "{}") }, `"version":"2.0"`},
		{func() { p.Venv("src/.venv").Install("demo", "3.0") }, `"version":"3.0"`},
	} {
		c.Resolve("demo")
		time.Sleep(60 * time.Millisecond) // unchanged files are the input
		c.Resolve("demo")
		step.change()
		wantText(t, c.Resolve("demo").Raw, step.want)
	}
}

func TestANoticeNeverBreaksAnOutputSchema(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		tool        string
		allowsField bool
	}{
		"no schema":     {`{"name":"t"}`, true},
		"lcp's":         {`{"name":"t","outputSchema":{"type":"object","additionalProperties":true}}`, true},
		"lcp's wrapper": {`{"name":"t","outputSchema":{"properties":{"n":{}},"required":["n"],"x-fastmcp-wrap-result":true}}`, true},
		"closed":        {`{"name":"t","outputSchema":{"properties":{"n":{}},"additionalProperties":false}}`, false},
		"numbers only":  {`{"name":"t","outputSchema":{"additionalProperties":{"type":"integer"}}}`, false},
		"by reference":  {`{"name":"t","outputSchema":{"$ref":"#/$defs/a"}}`, false},
		"not listed":    {`{"name":"other"}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const plain = `{"content":[], "structuredContent":{"n":1}}`
			p := newProject(t, lcp{})
			p.shellServer(`*tools/list*) reply='"result":{"tools":[` + c.tool + `]}' ;; *) reply='"result":` + plain + `' ;;`)
			p.Commit(p.Write("mine.py", ""), p.Write(configFile, `{"preload": ["mine"]}`))
			client := p.connect()
			tools(client)
			result := client.Call("t", object{})
			wantText(t, result.Get("content.0.text").Str, "without the preload")
			wantEqual(t, "the structured content has it", result.Get("structuredContent.lcp_configure_notice").Exists(), c.allowsField)
			wantEqual(t, "the next result", client.Call("t", object{}).Raw, plain)
		})
	}
}

func TestChangesThatDoNotMatterRestartNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.Write(configFile, `{"expose":["demo"]}`)
	p.Setenv("PATH", p.Bin+":"+p.Home+"/later")
	c := p.connect()
	wantVersion(t, c, "1.0")
	p.Write(configFile, "{\n  // why\n  \"expose\": [\"demo\"],\n  \"note\": 1\n}\n")
	p.Write(p.venv.Site+"/__pycache__/x.pyc", "")
	p.Write("main.py", "")
	p.Script(p.Home+"/later/lcp", "exit 1")
	if result := c.Resolve("demo").Raw; len(p.global.Servers()) != 1 || strings.Contains(result, "notice") {
		t.Errorf("%d servers, and the reply %s", len(p.global.Servers()), result)
	}
}
