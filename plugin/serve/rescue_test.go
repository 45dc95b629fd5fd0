//go:build unix

package serve_test

import (
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func TestRescueNamesTheCauseAndRetries(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Instructions: "The real instructions."})
	p.Write(configFile, broken)
	before := probetest.Snapshot(t, p.Project)
	c := p.dial()
	handshake := c.Initialize()
	wantEqual(t, "the version", handshake.Get("protocolVersion").Str, "2025-06-18")
	wantText(t, handshake.Get("instructions").Str, "line 1", "Fix: ", "diagnose_startup")
	wantEqual(t, "the tools", tools(c), `["diagnose_startup"]`)
	wantText(t, diagnose(c), "line 1", "Fix: ")
	wantText(t, c.Call("resolve_library", object{"name": "demo"}).Raw, `"isError":true`, "line 1")
	wantEqual(t, "another method's error", c.Request("resources/read", nil).Get("error.code").Int(), -32603)
	wantEqual(t, "the project", probetest.Snapshot(t, p.Project), before)
	wantEqual(t, "runs of lcp", len(p.global.Starts()), 0)
	last, _ := probe.LoadLastStart(p.Host(), p.Project)
	wantText(t, strings.Join(last.Notes, "\n"), "line 1")

	p.Write(configFile, `{"expose": ["demo"]}`)
	wantEqual(t, "the notification", exchange(c, call("50", "diagnose_startup", "{}")).Get("method").Str, listChanged)
	wantText(t, c.Receive(), `"id":50`, "is running", "The real instructions.")
	wantText(t, tools(c), "resolve_library")
	wantVersion(t, c, "1.0")
	wantEqual(t, "the exit code", c.Close(), 0)
	wantEqual(t, "times that stderr gives the cause", strings.Count(c.Stderr(), "could not start"), 1)
	last, _ = probe.LoadLastStart(p.Host(), p.Project)
	wantEqual(t, "the recorded scan interpreter", last.Scan, p.venv.Python)
}

func TestAMissingProjectFolderIsACause(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	c := p.Dial(p.Command("serve", "--project", p.Path("later")))
	wantText(t, c.Initialize().Get("instructions").Str, p.Path("later"), "not a folder")
	wantText(t, diagnose(c), "not a folder")
	if err := os.Mkdir(p.Path("later"), 0o755); err != nil {
		t.Fatal(err)
	}
	wantText(t, diagnose(c), "is running")
}

func TestTheCauseIsShortPrintableAndWithoutSecrets(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Exit: 1, Stderr: "OSError: \x1b[2J https://me:hunter2@example.com/r " + strings.Repeat("😀", 900)})
	for name := range strings.SplitSeq("abcdefghijkl", "") {
		p.Script(p.Home+"/"+name+"/lcp", `[ "$1" = --version ] && echo "lcp, version 2.0.1" && exit
echo `+strings.Repeat("😀", 900)+" >&2; exit 1")
		p.Setenv("PATH", p.Host().Getenv("PATH")+":"+p.Home+"/"+name)
	}
	c := p.dial()
	instructions := c.Initialize().Get("instructions").Str
	c.Close()
	wantText(t, instructions, "example.com")
	if length := len(utf16.Encode([]rune(instructions))); length >= 4096 || strings.Contains(instructions, "\x1b") {
		t.Errorf("%d characters:\n%q", length, instructions)
	}
	last, _ := probe.LoadLastStart(p.Host(), p.Project)
	if all := instructions + c.Stderr() + strings.Join(last.Notes, "\n"); strings.Contains(all, "hunter2") {
		t.Errorf("the password is shown:\n%s", all)
	}
}

func TestASlowDownloadIsAttachedWhenItIsReady(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.shortenTimeouts()
	if err := os.Remove(p.Bin + "/lcp"); err != nil {
		t.Fatal(err)
	}
	p.Script(p.Bin+"/pipx", `while [ ! -e "$HOME/fetched" ]; do sleep 0.05; done; shift 2; exec `+p.global.LCP()+` "$@"`)
	c := p.dial()
	wantText(t, c.Initialize().Get("instructions").Str, "still starting")
	wantEqual(t, "the tools", tools(c), `["diagnose_startup"]`)
	probetest.Eventually(t, "the download is named", func() bool { return strings.Contains(diagnose(c), "pipx run lcp is downloading") })
	p.Write(p.Home+"/fetched", "")
	wantEqual(t, "the notification", receive(c).Get("method").Str, listChanged)
	wantText(t, tools(c), "resolve_library")
	wantText(t, c.Resolve("demo").Raw, `"version":"1.0"`, "Call resolve_library before")
}

func TestARepairIsConfirmedOnceTheClientHasTheTools(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.Write(configFile, broken)
	c := p.connect()
	tools(c)
	p.Write(configFile, "{}")
	asked := time.Now()
	c.Send(call("50", "diagnose_startup", "{}"))
	wantEqual(t, "the notification", receive(c).Get("method").Str, listChanged)
	if next := exchange(c, `{"jsonrpc":"2.0","id":51,"method":"tools/list"}`); next.Get("id").Int() != 51 && time.Since(asked) < time.Second {
		t.Errorf("it did not wait for the list: %s", next.Raw)
	}
}

func TestAStuckStartIsTriedAgainAndASlowOneIsKept(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"stuck", "slow"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			p.shortenTimeouts()
			proceed := p.blockStart(lcp{})
			c := p.dial()
			first := p.lastServer().PID
			wantText(t, c.Initialize().Get("instructions").Str, "still starting")
			if name == "slow" {
				p.global.ChangeLCP(lcp{Hang: true})
				wantText(t, diagnose(c), "still starting")
				proceed()
			} else {
				p.global.ChangeLCP(lcp{})
				c.Send(call("50", "diagnose_startup", "{}")) // once: another call would start over
				probetest.Eventually(t, "the server joins", func() bool { return strings.Contains(c.Receive(), listChanged) })
			}
			wantText(t, awaitStartup(t, c), "is running")
			wantVersion(t, c, "1.0")
			if name == "stuck" {
				awaitGone(t, first)
			}
			wantEqual(t, "the first server serves", alive(first), name == "slow")
		})
	}
}
