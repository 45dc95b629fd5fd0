package tui

import (
	"context"
	"io"
	"strings"
	"sync"
	"testing"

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
	result, err := Run(context.Background(), Options{Options: flow.Options{Host: box.Host(), Dir: box.Project}, In: l, Out: l, Accessible: true})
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
	result, heard := talk(t, box, "d1", "99", "s", "", "1", "b", "", "", "-", "", "?ya", "yaml, remote", "", "", "", "y", "")
	for _, want := range []string{
		"Launchers:\n  1. ~/gone/lcp; fails; no such file", "Found as  command in", "not one of the choices",
		"yaml; PyYAML 6.0.2", "remote; not installed", "2 ticked: yaml, remote", "lcp works",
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
