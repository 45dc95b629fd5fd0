package repair_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
	"lcp-configure/probe/repair"
)

// apply diagnoses the project, applies the fix of one finding, and requires the finding to be gone.
func apply(t *testing.T, box *probetest.Sandbox, code doctor.Code) doctor.Summary {
	t.Helper()
	find := func() (*probe.Survey, doctor.Fix) {
		survey := discover(box)
		for _, finding := range doctor.Run(t.Context(), survey, doctor.Options{}).Findings {
			if finding.Code == code {
				return survey, finding.Fix
			}
		}
		return survey, nil
	}
	survey, fix := find()
	if err := repair.Apply(t.Context(), survey, fix, io.Discard); err != nil {
		t.Fatalf("%#v: %v", fix, err)
	}
	if _, again := find(); again != nil {
		t.Errorf("%s is still there, with %#v", code, again)
	}
	return fix.Summary()
}

func TestApplyEndsTheFinding(t *testing.T) {
	t.Parallel()
	for code, build := range map[doctor.Code]func(*probetest.Sandbox, *probetest.Venv){
		"launcher-missing": func(box *probetest.Sandbox, _ *probetest.Venv) {
			box.Write(".lcp-config.json", `{"command": "~/gone/lcp"}`)
		},
		"not-executable": func(box *probetest.Sandbox, global *probetest.Venv) {
			box.Output("chmod", "-x", global.LCP())
			box.Write(".lcp-config.json", `{"command": "`+global.LCP()+`"}`)
		},
		"not-trusted": func(box *probetest.Sandbox, global *probetest.Venv) {
			box.Script("tools/lcp", `exec "`+global.LCP()+`" "$@"`)
			box.Write(".lcp-config.json", `{"command": "tools/lcp"}`)
			box.Commit("tools", ".lcp-config.json")
		},
	} {
		t.Run(string(code), func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			box.Venv(".venv")
			build(box, box.GlobalLCP(probetest.LCP{}))
			if summary := apply(t, box, code); summary.DeletesEnvironment || summary.Label == "" {
				t.Errorf("got %+v", summary)
			}
		})
	}
}

func TestStepsWithAManualOneRunNothing(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	first := doctor.RunScript{Script: shell.Run(box.Script("mark", `: > "$0.ran"`)), DeletesEnvironment: true}
	fix := doctor.Steps{first, doctor.UnsetVariable{Name: "PYTHONHOME"}}
	err := repair.Apply(t.Context(), discover(box), fix, io.Discard)
	if !errors.Is(err, repair.ErrManual) || host.Exists(box.Path("mark.ran")) || !fix.Summary().DeletesEnvironment {
		t.Errorf("got %v, %+v", err, fix.Summary())
	}
}

func TestAScriptHasItsFolderAndVariablesAndStopsAtAFailure(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Setenv("OLD", "inherited")
	box.Write("marker", "")
	script := shell.Script{
		{
			Argv: []string{"sh", "-c", `echo mark* "[$OLD] [$NEW]"; exit 3`}, Dir: box.Project, Unset: []string{"OLD"},
			Env: map[string]string{"NEW": "set"},
		},
		{Argv: []string{"sh", "-c", "echo second"}},
	}
	var output strings.Builder
	err := repair.Apply(t.Context(), discover(box), doctor.RunScript{Script: script}, &output)
	if err == nil || !strings.HasSuffix(output.String(), "\nmarker [] [set]\n") {
		t.Errorf("got %v:\n%s", err, output.String())
	}
}

type cancelOn struct {
	line   string
	cancel func()
}

func (c cancelOn) Write(line []byte) (int, error) {
	if string(line) == c.line {
		c.cancel()
	}
	return len(line), nil
}

func TestOutputIsLiveAndCancellingEndsTheCommand(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fix := doctor.RunCommand("Wait", "sh", "-c", "echo started; sleep 600")
	err := repair.Apply(ctx, discover(box), fix, cancelOn{line: "started\n", cancel: cancel})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func discover(box *probetest.Sandbox) *probe.Survey {
	return probe.Discover(probe.Request{Host: box.Host(), Dir: box.Project, Config: config.Find(box.Host(), box.Project)})
}
