//go:build real && unix

package cli_test

import (
	"strings"
	"testing"

	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

func TestRealGeminiStartsLCPWithItsCertificatesAndDespiteDotenv(t *testing.T) {
	realClient(t, "gemini", func(box *probetest.Sandbox, gemini func(...string) string) {
		box.Write(box.Home+"/.gemini/trustedFolders.json", `{"`+box.Project+`": "TRUST_FOLDER"}`)
		box.Write(".env", "FASTMCP_PORT=none\n")
		lcp := box.Venv(box.Home + "/company")
		box.Output("rm", box.Bin+"/lcp")
		box.Link(lcp.InstallLCP(probetest.LCP{}))
		needNetworkVariables(box, lcp)
		exits(t, box, 0, "connect", "gemini")
		wantSaid(t, gemini("mcp", "list"), "Connected")
		last, _ := probe.LoadLastStart(box.Host(), box.Project)
		if notes := strings.Join(last.Notes, "\n"); len(lcp.Servers()) == 0 || strings.Contains(notes, "could not start") {
			t.Errorf("that was the rescue server:\n%s", notes)
		}
	})
}
