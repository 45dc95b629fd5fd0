package probetest

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// offlineVariable tells a test binary that it is already inside its namespace.
const offlineVariable = "PROBETEST_OFFLINE"

// Isolate makes cmd run with no network. To let it reach a server of the
// test's own, use Offline; inside that, Isolate has nothing left to do.
func (b *Sandbox) Isolate(cmd *exec.Cmd) {
	b.t.Helper()
	if os.Getenv(offlineVariable) == "" {
		withoutNetwork(b.t, cmd)
	}
}

// NamedT is a T that belongs to a test.
type NamedT interface {
	T
	Name() string
	Logf(format string, args ...any)
}

// Offline runs body where loopback is the only network, so that a real client
// can reach the mock servers that body starts and nothing else. It does so by
// running the calling test again in a new process: make it the whole test,
// after t.Parallel.
func Offline(t NamedT, body func()) {
	t.Helper()
	if os.Getenv(offlineVariable) != "" {
		check(t, raiseLoopback())
		body()
		return
	}
	self, err := os.Executable()
	check(t, err)
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := exec.Command(self, "-test.v", "-test.timeout=8m", "-test.run="+pattern)
	cmd.Env = append(os.Environ(), offlineVariable+"=1")
	withoutNetwork(t, cmd)
	output, err := cmd.CombinedOutput()
	reported := func(verdict string) bool { return strings.Contains(string(output), "--- "+verdict+": "+t.Name()+" (") }
	switch {
	case err == nil && reported("PASS"):
		t.Logf("%s", output)
	case err == nil && reported("SKIP"):
		t.Skipf("%s", output)
	default:
		t.Fatalf("the offline run did not pass (%v):\n%s", err, output)
	}
}
