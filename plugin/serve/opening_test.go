//go:build unix

package serve_test

import (
	"fmt"
	"testing"
	"time"

	"lcp-configure/probe/probetest"
)

func TestAProbeIsRefusedInTimeAndTheServerOpenedAsTheClientChose(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		modern bool
		heard  string
	}{
		"legacy": {false, "[server/discover initialize notifications/initialized tools/call]"},
		// It took the probe, which fixed its era, so it is started again.
		"modern": {true, "[initialize notifications/initialized tools/call]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			proceed := p.stall(lcp{Modern: c.modern})
			client := p.dial()
			p.lastServer()
			wantEqual(t, "the probe's error", exchange(client, discover).Get("error.code").Int(), -32601)
			client.Send(initialize)
			client.Request("ping", nil)
			proceed()
			wantText(t, client.Receive(), `"id":0`, "lcp-universal")
			client.Send(initialized)
			wantVersion(t, client, "1.0")
			wantEqual(t, "what the server heard", fmt.Sprint(methods(p.lastServer())), c.heard)
			client.Close()

			p.global.ChangeLCP(lcp{Hang: true})
			again := exchange(p.dial(), discover)
			wantEqual(t, "the real answer was recorded", again.Get("result").Exists() || again.Get("error.code").Int() == -32602, true)
			wantEqual(t, "it is modern", again.Get("result").Exists(), c.modern)
		})
	}
}

func TestAClientMayTurnDownAModernServer(t *testing.T) {
	t.Parallel()
	c := newProject(t, lcp{Modern: true}).dial()
	probetest.Eventually(t, "the probe succeeds", func() bool { return exchange(c, discover).Get("result").Exists() })
	wantText(t, c.Initialize().Raw, "lcp-universal")
	wantVersion(t, c, "1.0")
}

func TestASlowClientDoesNotMakeTheServerLookSilent(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.venv.InstallLCP(lcp{})
	p.Setenv("MCP_TIMEOUT", "7500") // patience is 2 s
	c := p.dial()
	probetest.Eventually(t, "the server starts", func() bool { return len(p.venv.Servers()) > 0 })
	time.Sleep(2200 * time.Millisecond) // the client's slowness is the input
	c.Initialize()
	wantVersion(t, c, "1.0")
	wantEqual(t, "starts of the first launcher", len(p.venv.Starts()), 1)
	wantEqual(t, "starts of the second", len(p.global.Starts()), 0)
}

func TestAFailedLauncherGivesWayUnseen(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, note string }{
		"dies":                 {`echo "ImportError: no luck" >&2; exit 1`, "ImportError: no luck"},
		"dies after the probe": {`read -r l; echo '{"jsonrpc":"2.0","id":"server-discover-probe-1","error":{"code":-32601}}'; read -r l; exit 3`, "exit status 3"},
		"refuses":              {`while read -r l; do echo '{"jsonrpc":"2.0","id":"server-discover-probe-1","error":{}}'; echo '{"jsonrpc":"2.0","id":1,"error":{"message":"never"}}'; done`, "refused initialize: never"},
		"closes stdout":        {`exec sleep 60 >&-`, "passed over"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			launcher := p.Script(p.Home+"/flaky", `[ "$1" = --version ] && echo "lcp, version 2.0.1" && exit`+"\n"+c.script)
			p.Write(configFile, fmt.Sprintf(`{"command": %q}`, launcher))
			client := p.dial()
			wantEqual(t, "the probe is refused", exchange(client, discover).Get("error").Exists(), true)
			wantText(t, client.Initialize().Raw, "lcp-universal")
			wantVersion(t, client, "1.0")
			client.Close()
			wantText(t, client.Stderr(), "passed over "+launcher, c.note)
		})
	}
}
