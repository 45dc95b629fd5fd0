//go:build unix

package proc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

func shell(script string) Command {
	return Command{Argv: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"}}
}

var patient = Options{Timeout: time.Minute}

func TestRunReportsBothStreamsAndTheExitCode(t *testing.T) {
	got := Run(t.Context(), shell("cat; echo out; echo err >&2; exit 3"), patient)
	if got.Stdout != "out\n" || got.Stderr != "err\n" || got.ExitCode != 3 || got.OK() {
		t.Errorf("got %+v", got)
	}
}

func TestRunInheritsNoVariables(t *testing.T) {
	t.Setenv("SECRET", "1")
	if got := Run(t.Context(), Command{Argv: []string{"/usr/bin/env"}}, patient); !got.OK() || got.Stdout != "" {
		t.Errorf("got %+v", got)
	}
}

func TestRunEndsAtTheDeadline(t *testing.T) {
	got := Run(t.Context(), shell("trap '' TERM; sleep 600"), Options{Timeout: 50 * time.Millisecond})
	if !got.TimedOut || got.OK() {
		t.Errorf("got %+v", got)
	}
}

func TestRunEndsOnceItHasItsAnswer(t *testing.T) {
	options := Options{Timeout: time.Minute, Until: func(stdout string) bool { return strings.HasSuffix(stdout, "42\n") }}
	if got := Run(t.Context(), shell("printf 4; sleep 0.05; echo 2; sleep 600"), options); !got.OK() || got.Stdout != "42\n" {
		t.Errorf("got %+v", got)
	}
	if got := Run(t.Context(), shell("echo 41; exit 1"), options); got.OK() {
		t.Errorf("got %+v", got)
	}
}

func TestRunEndsAFlood(t *testing.T) {
	got := Run(t.Context(), shell("yes"), Options{Timeout: time.Minute, MaxOutput: 100})
	if !got.Flooded || got.TimedOut || len(got.Stdout) != 100 {
		t.Errorf("got %+v", got)
	}
}

func TestRunKeepsTheEndOfStderr(t *testing.T) {
	got := Run(t.Context(), shell("yes | head -c 100000 >&2; echo cause >&2"), patient)
	if len(got.Stderr) != stderrLimit || !strings.HasSuffix(got.Stderr, "cause\n") {
		t.Errorf("kept %d bytes", len(got.Stderr))
	}
}

func TestRunDoesNotWaitForAChildLeftBehind(t *testing.T) {
	if got := Run(t.Context(), shell("sleep 600 & echo done"), patient); !got.OK() || got.Stdout != "done\n" {
		t.Errorf("got %+v", got)
	}
}

func TestAMissingProgramIsTraced(t *testing.T) {
	var traced []Result
	ctx := WithTrace(context.Background(), func(r Result) { traced = append(traced, r) })
	got := Run(ctx, Command{Argv: []string{"/no/such/program"}}, patient)
	if !errors.Is(got.StartError, fs.ErrNotExist) || got.OK() || len(traced) != 1 {
		t.Errorf("got %+v, traced %+v", got, traced)
	}
}

func TestStopEndsTheWholeTree(t *testing.T) {
	script := `trap '' TERM; sh -c 'echo ready; exec sleep 600' & wait`
	if _, err := exec.LookPath("setsid"); err == nil && runtime.GOOS == "linux" {
		script = strings.Replace(script, "sh -c", "setsid sh -c", 1)
	}
	p, err := Start(t.Context(), shell(script), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Stdout.Close()
	stdout := bufio.NewReader(p.Stdout)
	if _, err := stdout.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	p.Stop(10 * time.Millisecond)
	defer time.AfterFunc(30*time.Second, func() { p.Stdout.Close() }).Stop()
	if _, err := io.ReadAll(stdout); err != nil {
		t.Errorf("the grandchild still holds stdout: %v", err)
	}
}
