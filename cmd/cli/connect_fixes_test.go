package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

func TestClientFixKeepsWhatTheUserAddedToAnEntry(t *testing.T) {
	box, _ := clientCase(t)
	box.Write(box.Home+"/"+cursorServers, `{"mcpServers": {"lcp": {"command": "/gone/lcp-configure", "args": ["serve"], "env": {"K": "1"}}}}`)
	_, finding := clientFindings(t, box, 1)
	wantSaid(t, finding.Get("fix").Str, "EDITOR")
}

func TestClientFixKeepsTheProjectOfClaudeDesktop(t *testing.T) {
	box, _ := clientCase(t)
	file := filepath.Join(box.Host().UserConfigDir(), "Claude", "claude_desktop_config.json")
	for _, args := range []string{`["serve"]`, `["serve","--project","` + filepath.Dir(box.Write("../second/x", "")) + `"]`} {
		box.Write(file, `{"mcpServers": {"lcp": {"command": "/gone/lcp-configure", "args": `+args+`}}}`)
		_, finding := clientFindings(t, box, 1)
		box.Output("/bin/sh", "-c", finding.Get("fix").Str)
		entry := gjson.Get(box.Read(file), "mcpServers.lcp")
		if entry.Get("args|@ugly").Raw != args || strings.HasPrefix(entry.Get("command").Str, "/gone") {
			t.Errorf("%s became %s", args, entry)
		}
	}
	if _, finding := clientFindings(t, box, 0); strings.Contains(finding.Get("fix").Str, "--yes") {
		t.Errorf("this would disconnect another project without asking: %s", finding)
	}
}

func TestClientFixPutsTheProgramLastOnPath(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Venv(".venv").InstallLCP(probetest.LCP{})
	box.Write(cursorServers, `{"mcpServers": {"lcp": {"command": "/gone/lcp-configure", "args": ["serve"]}}}`)
	exits(t, box, 0, "trust")
	_, finding := clientFindings(t, box, 1)
	path := strings.TrimSpace(box.Output("/bin/sh", "-c", "{ "+finding.Get("fix").Str+"\n} >/dev/null; echo \"$PATH\""))
	if !strings.HasPrefix(path, box.Bin+":") {
		t.Errorf("PATH became %s", path)
	}
	box.Setenv("PATH", path)
	if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
		t.Errorf("after the fix: %s", codes)
	}
}

func TestSuggestedCommandsNameAProjectThatTheShellIsNotIn(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Write("../second/"+cursorServers, ownServers)
	said := exits(t, box, 0, "connect", "cursor", "--yes", "--project", "../second")
	wantSaid(t, strings.Join(strings.Fields(said), " "), "disconnect cursor --project "+filepath.Join(box.Root, "second"))
}
