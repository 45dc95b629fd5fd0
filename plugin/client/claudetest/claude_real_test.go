//go:build real

package claudetest_test

import (
	"slices"
	"strings"
	"testing"

	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

func TestRealClaudePlaysTheScript(t *testing.T) {
	t.Parallel()
	probetest.Offline(t, func() {
		box := probetest.New(t)
		claude := claudetest.Install(t, box)
		claude.AddServer("lcp", box.GlobalLCP(probetest.LCP{}).LCP(), "serve-all")
		run := claude.Prompt("Read the notes.", []string{"--allowedTools", "Read"},
			claudetest.Use("Read", probetest.Object{"file_path": box.Write("notes.txt", "marmalade\n")}),
			claudetest.Use("Read", probetest.Object{"file_path": box.Path("absent.txt")}),
			claudetest.Say("all read"))

		results := run.Last().ToolResults()
		if len(results) != 2 || !strings.Contains(results[0].Text, "marmalade") || results[0].IsError || !results[1].IsError {
			t.Errorf("the model was told %+v", results)
		}
		if !strings.Contains(run.Requests[0].Text(), "Read the notes.") || !slices.Contains(run.Last().Tools(), "mcp__lcp__resolve_library") {
			t.Errorf("the prompt or the server's tools did not reach the model: %q", run.Last().Tools())
		}
		if said := run.Events[len(run.Events)-1].Get("result").Str; run.Code != 0 || said != "all read" || run.ServerStatus("lcp") != "connected" {
			t.Errorf("exit %d:\n%s%s", run.Code, run.Stdout, run.Stderr)
		}
	})
}
