//go:build real

package locate_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lcp-configure/probe/probetest"
)

// Both are whole processes, run in turn so that they share the machine's noise.
func BenchmarkDiscoverAgainstUV(b *testing.B) {
	for _, path := range []string{"PlainPath", "PyenvShims"} {
		b.Run(path, func(b *testing.B) {
			box := probetest.New(b)
			box.PathPython()
			box.Venv(".venv")
			box.GlobalLCP(probetest.LCP{})
			box.Write("pyproject.toml", pyproject)
			if path == "PyenvShims" {
				root, err := exec.Command("pyenv", "root").Output()
				if err != nil {
					b.Skip("pyenv is not installed")
				}
				box.Setenv("PATH", filepath.Join(strings.TrimSpace(string(root)), "shims")+":"+box.Bin+":/usr/bin:/bin")
			}
			timed := func(program string, args ...string) time.Duration {
				start := time.Now()
				box.Output(program, args...)
				return time.Since(start)
			}
			binary, uv := probetest.Binary(b), probetest.Real(b, "uv")
			list := []string{"python", "list", "--offline", "--only-installed"}
			timed(uv, list...) // fills uv's cache
			var ours, theirs time.Duration
			for b.Loop() {
				ours += timed(binary, "discover")
				theirs += timed(uv, list...)
			}
			b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
			b.ReportMetric(float64(theirs)/float64(ours), "times-faster")
		})
	}
}
