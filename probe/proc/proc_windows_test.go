package proc_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"lcp-configure/probe/probetest"
	"lcp-configure/probe/proc"
)

var patient = proc.Options{Timeout: time.Minute}

func python(t *testing.T, box *probetest.Sandbox, code string) proc.Command {
	t.Helper()
	return proc.Command{Argv: []string{probetest.BasePython(t), "-I", "-c", code}, Env: box.Host().Environ()}
}

func TestRunReportsBothStreamsAndTheExitCode(t *testing.T) {
	t.Parallel()
	command := python(t, probetest.Portable(t), "import sys; sys.stdout.write(sys.stdin.read() + 'out'); sys.stderr.write('err'); sys.exit(3)")
	if got := proc.Run(t.Context(), command, patient); got.Stdout != "out" || got.Stderr != "err" || got.ExitCode != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestRunEndsAtTheDeadline(t *testing.T) {
	t.Parallel()
	command := python(t, probetest.Portable(t), "import time; time.sleep(600)")
	if got := proc.Run(t.Context(), command, proc.Options{Timeout: 50 * time.Millisecond}); !got.TimedOut || got.OK() {
		t.Errorf("got %+v", got)
	}
}

func TestStopEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	const code = `import subprocess, sys
subprocess.run([sys.executable, "-c", "import time; print(flush=True); time.sleep(600)"], stdout=sys.stdout)`
	p, err := proc.Start(t.Context(), python(t, probetest.Portable(t), code), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Stdout.Close()
	stdout := bufio.NewReader(p.Stdout)
	if _, err := stdout.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	p.Stop(10 * time.Millisecond)
	defer time.AfterFunc(time.Minute, func() { p.Stdout.Close() }).Stop()
	if _, err := io.ReadAll(stdout); err != nil {
		t.Errorf("the grandchild still holds stdout: %v", err)
	}
}

// shim passes its arguments on as npm's do, to a program that prints them.
func shim(t *testing.T, box *probetest.Sandbox) string {
	t.Helper()
	program := box.Write("../args.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
	return box.Write("R&D tools/tool.cmd", "@echo off\r\n\""+probetest.BasePython(t)+`" -I "`+program+"\" %*\r\n")
}

func TestABatchFileGetsItsArgumentsAsText(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	tool := shim(t, box)
	lists := [][]string{{"mcp", "add-json", `{"command":"C:\\R&D\\a b.exe","args":["a|b > junk"]}`, "%PATH%", "!PATH!", "", `C:\dir\`, `a b\`}}
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune(`ab "\&|<>^()%!;,='`)
	for range 2 {
		args := make([]string, 20)
		for i := range args {
			for range random.IntN(10) {
				args[i] += string(letters[random.IntN(len(letters))])
			}
		}
		lists = append(lists, args)
	}
	before := probetest.Snapshot(t, box.Project)
	for _, args := range lists {
		result := proc.Run(t.Context(), proc.Command{Argv: append([]string{tool}, args...), Env: box.Host().Environ(), Dir: box.Project}, patient)
		var got []string
		if err := json.Unmarshal([]byte(result.Stdout), &got); err != nil || !slices.Equal(got, args) {
			t.Errorf("sent %q\n got %q\n%s", args, got, result.Stderr)
		}
	}
	if probetest.Snapshot(t, box.Project) != before {
		t.Error("an argument was taken for a redirection")
	}
}

func TestABatchFileThatCannotBeRunIsNotStarted(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	for want, argv := range map[error][]string{proc.ErrBatchArgument: {shim(t, box), "a\nb"}, fs.ErrNotExist: {box.Path("gone.cmd")}} {
		if got := proc.Run(t.Context(), proc.Command{Argv: argv}, patient); !errors.Is(got.StartError, want) {
			t.Errorf("%q: got %+v", argv, got)
		}
	}
}
