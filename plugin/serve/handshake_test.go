//go:build unix

package serve_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lcp-configure/probe/probetest"
)

func TestAMalformedInitializeGetsTheServersError(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.shellServer(`*clientInfo*) reply='"result":{"instructions":"live"}' ;;
*) reply='"error":{"code":-32602,"message":"Invalid request parameters"}' ;;`)
	malformed := strings.Replace(initialize, "clientInfo", "client", 1)
	first := p.dial()
	wantEqual(t, "the server's error", exchange(first, malformed).Get("error.code").Int(), -32602)
	first.Close()
	c := p.dial()
	wantEqual(t, "the error again", exchange(c, malformed).Get("error.code").Int(), -32602)
	wantEqual(t, "the second try", exchange(c, initialize).Get("result.instructions").Str, "live")
	c.Close()

	cached := p.dial()
	wantEqual(t, "the cached answer", exchange(cached, malformed).Get("result.instructions").Str, "live")
	wantText(t, diagnose(cached), "refused initialize: Invalid request parameters")
}

func TestASlowClientDoesNotTimeOutTheLauncher(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.venv.InstallLCP(lcp{})
	p.Setenv("MCP_TIMEOUT", "7500") // the launcher timeout is 2 s
	c := p.dial()
	probetest.Eventually(t, "the server starts", func() bool { return len(p.venv.Servers()) > 0 })
	time.Sleep(2200 * time.Millisecond) // the client's slowness is the input
	c.Initialize()
	wantVersion(t, c, "1.0")
	wantEqual(t, "starts of the first launcher", len(p.venv.Starts()), 1)
	wantEqual(t, "starts of the second", len(p.global.Starts()), 0)
}

func TestTheNextLauncherReplacesAFailedOne(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, note string }{
		"dies": {`echo "ImportError: no luck" >&2; exit 1`, "ImportError: no luck"},
		"dies after discover": {`while read -r l; do case $l in *initialize*) exit 3 ;; esac
echo '{"jsonrpc":"2.0","id":"server-discover-probe-1","error":{"code":-32601}}'; done`, "exit status 3"},
		"refuses": {`while read -r l; do echo '{"jsonrpc":"2.0","id":"server-discover-probe-1","error":{}}'
echo '{"jsonrpc":"2.0","id":1,"error":{"message":"never"}}'; done`, "refused initialize: never"},
		"closes stdout": {`exec sleep 60 >&-`, "passed over"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			launcher := p.Script(p.Home+"/flaky", `[ "$1" = --version ] && echo "lcp, version 2.0.1" && exit`+"\n"+c.script)
			p.Write(configFile, fmt.Sprintf(`{"command": %q}`, launcher))
			client := p.dial()
			wantEqual(t, "discover is refused", exchange(client, discover).Get("error").Exists(), true)
			wantText(t, client.Initialize().Raw, "lcp-universal")
			wantVersion(t, client, "1.0")
			client.Close()
			wantText(t, client.Stderr(), "passed over "+launcher, c.note)
		})
	}
}
