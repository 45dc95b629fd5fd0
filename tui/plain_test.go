package tui

import (
	"context"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"lcp-configure/probe/probetest"
	"lcp-configure/tui/flow"
)

// listener answers each prompt as it appears, and ends the input when it has no answers left.
type listener struct {
	mu      sync.Mutex
	heard   strings.Builder
	answers []string
	typed   chan string
}

func (l *listener) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard.Write(text)
	if strings.HasSuffix(string(text), "quit: ") {
		answer := ""
		if len(l.answers) > 0 {
			answer, l.answers = l.answers[0]+"\n", l.answers[1:]
		}
		l.heard.WriteString(answer)
		l.typed <- answer
	}
	return len(text), nil
}

func (l *listener) Read(into []byte) (int, error) {
	if answer := <-l.typed; answer != "" {
		return copy(into, answer), nil
	}
	return 0, io.EOF
}

func talk(t *testing.T, box *probetest.Sandbox, answers ...string) (flow.Result, string) {
	t.Helper()
	l := &listener{answers: answers, typed: make(chan string, 1)}
	result, err := Run(context.Background(), Options{Options: optionsFor(box, flow.Options{}), In: l, Out: l, Accessible: true})
	heard := l.heard.String()
	if err != nil || strings.ContainsAny(heard, "\x1b\r✓✗❯·") {
		t.Fatalf("error %v, or more than plain words:\n%s", err, heard)
	}
	return result, heard
}

func TestPlainWizardAsksEveryStep(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"command": "~/gone/lcp", "scan_timeout": 30}`)
	result, heard := talk(t, box, "L1", "99", "s", "", "1", "b", "", "", "-", "b", "", "", "?ya", "PyYAML, remote", "", "", "", "y", "")
	for _, want := range []string{
		"Launchers:\n  L1. ~/gone/lcp; fails; no such file", "Scan interpreters:\n  S1. .venv", "Choices:\n  1. Remove",
		"Press Enter for 1,",
		"L1 and so on for details", "d2 and so on for details", "Found as  command in", "not one of the choices",
		"yaml; not ticked; PyYAML 6.0.2", "remote; ticked; not installed", "Press Enter for lcp's default",
		"Removed: ", "2 ticked: yaml, remote", "lcp works",
	} {
		if !strings.Contains(heard, want) {
			t.Errorf("%q was not said:\n%s", want, heard)
		}
	}
	if result.Cancelled || !result.Report.OK {
		t.Errorf("result = %+v", result)
	}
	wantFile(t, box, configFile, `{"expose": ["yaml", "remote"]}`)
}

func TestPlainWizardWritesOnNeitherEnterNorTheEndOfInput(t *testing.T) {
	t.Parallel()
	const broken = `{"command": "~/gone/lcp"}`
	for _, answers := range [][]string{{}, {"99"}, {""}, {"", "", ""}} {
		box := healthy(t)
		box.Write(configFile, broken)
		if result, heard := talk(t, box, answers...); !result.Cancelled {
			t.Errorf("%q did not cancel:\n%s", answers, heard)
		}
		wantFile(t, box, configFile, broken)
	}
}

func TestLinesTypedAheadAnswerTheQuestionsAfterABriefWait(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"command": "~/gone/lcp"}`)
	var heard strings.Builder
	wizard := flow.Start(t.Context(), optionsFor(box, flow.Options{}))
	defer wizard.Close()
	runPlain(t.Context(), wizard, strings.NewReader("\ny\n\n"), &heard, time.Hour)
	if !wizard.Done() || strings.Contains(heard.String(), "stop waiting") {
		t.Errorf("heard:\n%s", heard.String())
	}
	wantFile(t, box, configFile, `{}`)
}
