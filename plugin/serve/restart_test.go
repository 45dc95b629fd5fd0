//go:build unix

package serve_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestADeadServerIsExplainedAndReplaced(t *testing.T) {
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

	result := c.Call("test_bytes", object{"n": 2})
	wantEqual(t, "the server's own content", result.Get("content.0.text").Str, "xx")
	wantText(t, result.Get("content.1.text").Str, "restarted", "(demo)")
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

func TestAnUpgradeTakesEffectAndCallsInFlightFinish(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{TestTools: true})
	c := p.connect()
	wantVersion(t, c, "1.0")
	old := p.lastServer().PID
	c.Send(call("50", "test_wait", `{"path":"go"}`))
	p.venv.Install("demo", "2.0")
	result := c.Resolve("demo")
	wantEqual(t, "the version", result.Get("version").Str, "2.0")
	wantText(t, result.Get("lcp_configure_notice").Str, "restarted", "(demo)")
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
