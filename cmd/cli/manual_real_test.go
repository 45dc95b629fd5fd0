//go:build real

package cli_test

import (
	"strings"
	"testing"

	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

func TestRealManualsTranscripts(t *testing.T) {
	t.Parallel()
	for link, scene := range scenes {
		if scene.needsRealPrograms {
			t.Run(strings.ReplaceAll(link, "/", "-"), func(t *testing.T) {
				probetest.Offline(t, func() { checkTranscripts(t, link) })
			})
		}
	}
}

// TestRealManualsExamplesRun pastes each block of commands into a sound project.
// Those that start with make or go are CI's own steps.
func TestRealManualsExamplesRun(t *testing.T) {
	t.Parallel()
	probetest.Offline(t, func() {
		ran := 0
		for path, page := range manual(t) {
			for _, block := range codeBlocks("sh", page) {
				box := exampleProject(t)
				for _, line := range captures(`(?m)^(lcp-configure\b.*?) *(?:#.*)?$`, block) {
					if result := paste(box, line); result.Code != 0 {
						t.Errorf("%s: %s: %+v", path, line, result)
					}
					ran++
				}
			}
		}
		if ran == 0 {
			t.Error("there is no example")
		}
	})
}

func exampleProject(t *testing.T) *probetest.Sandbox {
	t.Helper()
	box := probetest.New(t)
	box.Link(probetest.Binary(t))
	box.GlobalLCP(probetest.LCP{})
	venv := box.Venv(".venv")
	venv.Install("httpx", "0.28")
	venv.InstallPackage(probetest.Package{Name: "PyYAML", Import: "yaml"})
	claudetest.Install(t, box)
	signIn(box, claudetest.NewAPI(t, resolving("httpx")).URL)
	return box
}

func paste(box *probetest.Sandbox, line string) probetest.Result {
	if strings.Contains(line, " ") {
		return box.Finish(box.Program("sh", "-c", line))
	}
	box.Setenv("TERM", "xterm-256color")
	wizard := box.Terminal(box.Program(line), probetest.TerminalOptions{})
	return probetest.Result{Code: wizard.Await("All is well").Type("q").Wait(), Stdout: wizard.Text()}
}
