//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"lcp-configure/probe/probetest"
)

const indexWithPassword = "https://me:hunter2@127.0.0.1:9/simple"

// needNetworkVariables makes the only lcp fail without the certificate and the index, or with a variable that is set but empty.
func needNetworkVariables(box *probetest.Sandbox, lcp *probetest.Venv) {
	box.Setenv("SSL_CERT_FILE", box.Write(box.Home+"/company.pem", ""))
	box.Setenv("UV_INDEX_URL", indexWithPassword)
	lcp.AtStart("import os\nif 'SSL_CERT_FILE' not in os.environ or os.environ.get('UV_INDEX_URL') != '" + indexWithPassword +
		"' or 'UV_SYSTEM_CERTS' in os.environ:\n    os._exit(3)\n")
}

func TestGeminisEntryWithoutForwardingIsStillOurs(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Write(".gemini/settings.json", `{"theme": "x", "mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"]}}}`)
	exits(t, box, 0, "disconnect", "gemini")
	if left := box.Read(".gemini/settings.json"); strings.Contains(left, "lcp") {
		t.Errorf("the entry is left: %s", left)
	}
}

func TestGeminisEntryForwardsWhatGeminiStrips(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Venv(".venv").Install("demo", "1.4")
	box.Link(probetest.Binary(t))
	lcp := box.Venv(box.Home + "/company")
	box.Script(box.Bin+"/lcp", `exec `+lcp.InstallLCP(probetest.LCP{})+` "$@"`) // doctor expects only a wrapper to need such variables
	needNetworkVariables(box, lcp)
	box.Write(".gemini/settings.json", `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"]}}}`)
	codes, _ := clientFindings(t, box, 1)
	wantSaid(t, codes, "client-start-fails")

	exits(t, box, 0, "connect", "gemini")
	wantSaid(t, box.Read(".gemini/settings.json"), `"${UV_INDEX_URL}"`)
	box.Commit(".gemini")
	codes, _ = clientFindings(t, box, 0)
	wantSaid(t, codes, "client-entry-works")
}
