package flow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
	"lcp-configure/tui/flow"
)

func diagnoseWithDoctor(t *testing.T, box *probetest.Sandbox) doctor.Report {
	return project.Diagnose(t.Context(), project.Open(box.Host(), box.Project), doctor.Options{})
}

func diagnoseWithWizard(t *testing.T, box *probetest.Sandbox) doctor.Report {
	wizard := flow.Start(t.Context(), flow.Options{Host: box.Host(), Dir: box.Project})
	for wizard.Screen().Busy != "" {
		<-wizard.Changed()
		wizard.Refresh()
	}
	wizard.Update(flow.Quit{})
	return wizard.Close().Report
}

func TestAHungPythonIsRunOnce(t *testing.T) {
	usual := probe.PythonTimeout
	probe.PythonTimeout = 2 * time.Second
	t.Cleanup(func() { probe.PythonTimeout = usual })

	commands := map[string]func(*testing.T, *probetest.Sandbox) doctor.Report{"doctor": diagnoseWithDoctor, "wizard": diagnoseWithWizard}
	configs := map[string]string{
		"discovered":  `{}`,
		"scan_python": `{"scan_python": ".venv/bin/python"}`,
		"python":      `{"python": ".venv/bin/python", "preload": ["demo"]}`,
	}
	for command, diagnose := range commands {
		for role, config := range configs {
			t.Run(command+" "+role, func(t *testing.T) {
				t.Parallel()
				box := probetest.New(t)
				box.GlobalLCP(probetest.LCP{})
				starts := box.Write("../starts", "")
				box.Script(box.Venv(".venv").Python, fmt.Sprintf("echo start >>%s; exec sleep 600", starts))
				box.Write(".lcp-config.json", config)
				report := diagnose(t, box)
				if failure := report.Outcome.ScanFailure; failure == nil || failure.Kind != probe.Silent {
					t.Errorf("the Python was not found to hang: %+v", report.Findings)
				}
				if got := strings.Count(box.Read(starts), "start"); got != 1 {
					t.Errorf("it was started %d times", got)
				}
			})
		}
	}
}
