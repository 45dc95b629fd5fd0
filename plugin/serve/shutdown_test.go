//go:build unix

package serve_test

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"lcp-configure/probe/probetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close(); writer.Close() })
	return reader, writer
}

func begin(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
}

func exitCode(t *testing.T, cmd *exec.Cmd) int {
	t.Helper()
	done := make(chan struct{})
	go func() { _ = cmd.Wait(); close(done) }()
	probetest.Eventually(t, "serve exits", func() bool {
		select {
		case <-done:
			return true
		default:
			return false
		}
	})
	return cmd.ProcessState.ExitCode()
}

func TestAProcessTreeThatIgnoresSignalsIsKilled(t *testing.T) {
	t.Parallel()
	for name, signals := range map[string][]os.Signal{
		"EOF": nil, "SIGINT then SIGTERM": {os.Interrupt, syscall.SIGTERM}, "SIGTERM": {syscall.SIGTERM},
	} {
		for stage, hang := range map[string]bool{"serving": false, "starting": true} {
			t.Run(name+" while "+stage, func(t *testing.T) {
				t.Parallel()
				p := newProject(t, lcp{Stubborn: true, Hang: hang})
				cmd := p.Command("serve")
				c := p.Dial(cmd)
				c.Request("ping", nil)
				if !hang {
					c.Initialize()
				}
				probetest.Eventually(t, "the server forks", func() bool { return p.lastServer().Child != 0 })
				for _, signal := range signals {
					_ = cmd.Process.Signal(signal)
				}
				if signals != nil {
					awaitGone(t, p.lastServer().PID) // with stdin still open
				}
				if code := c.Close(); code != 0 && code != 130 {
					t.Errorf("exit code %d", code)
				}
				wantEqual(t, "the server outlives us", alive(p.lastServer().PID), false)
				awaitGone(t, p.lastServer().Child)
			})
		}
	}
}

func TestTheServerDiesWhenWeAreKilled(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Hang: true})
	p.configureLauncher(p.global.LCP() + ` "$@"; exit`) // a wrapper that stays between us and the server
	cmd := p.Command("serve")
	p.Dial(cmd)
	server := p.lastServer().PID
	_ = cmd.Process.Kill()
	awaitGone(t, server)
}

func TestAScriptGetsItsAnswers(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	script := p.Write(p.Home+"/script", initialize+"\n"+initialized+"\n"+call("1", "resolve_library", `{"name":"demo"}`))
	for _, want := range []string{`"version":"1.0"`, `"version":"1.0"`, "line 1"} { // live, cached, rescue
		if want == "line 1" {
			p.Write(configFile, broken)
		}
		cmd := p.Command("serve")
		cmd.Stdin = must(os.Open(script))
		result := p.Finish(cmd)
		lines := strings.Split(strings.TrimSpace(result.Stdout), "\n")
		wantEqual(t, "the exit code", result.Code, 0)
		wantText(t, lines[0], `"id":0`)
		wantText(t, lines[len(lines)-1], `"id":1`, want)
	}
}

func TestAClosedPipeWaitsForNoServer(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{Hang: true, Stubborn: true})
	run := func(input string) probetest.Result {
		cmd := p.Command("serve")
		cmd.Stdin = strings.NewReader(input)
		return p.Finish(cmd)
	}
	asked := run(initialize + "\n")
	wantEqual(t, "the exit code after a request", asked.Code, 0)
	wantText(t, asked.Stdout, `"id":0`, "Stdin was closed")

	mute := run("")
	wantEqual(t, "the exit code with no client", mute.Code, 1)
	wantEqual(t, "stdout", mute.Stdout, "")
	wantText(t, mute.Stderr, "Stdin was closed", "no answer yet", "lcp-configure doctor")
	for _, server := range p.global.Servers() {
		wantEqual(t, "the server outlives us", alive(server.PID), false)
	}
}

func TestWithNoClientTheExitCodeSaysWhetherTheServerStarts(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	result := p.Run("serve")
	wantEqual(t, "a working server's", result.Code, 0)
	wantEqual(t, "stdout", result.Stdout, "")

	p.global.ChangeLCP(lcp{Stderr: "ImportError: no luck\n", Exit: 1})
	result = p.Run("serve")
	wantEqual(t, "a broken server's", result.Code, 1)
	wantEqual(t, "stdout", result.Stdout, "")
	wantText(t, result.Stderr, "Cause: ", "Fix: ", "Tried:", "no luck")

	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer terminal.Close()
	cmd := p.Command("serve")
	cmd.Stdin = terminal
	begin(t, cmd)
	wantEqual(t, "in a terminal", exitCode(t, cmd), 1)

	p.shortenTimeouts()
	p.global.ChangeLCP(lcp{Hang: true})
	wantEqual(t, "a silent server's", p.Run("serve").Code, 1)
}

func TestStreamsThatAreClosedOrNeverRead(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"stdout closed", "stdout unread", "stderr closed", "stderr unread"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{TestTools: true, Stderr: strings.Repeat("chatter\n", 400_000)})
			// Claude Code's streams are sockets.
			syscall.ForkLock.RLock()
			sockets := must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0))
			syscall.CloseOnExec(sockets[0])
			syscall.CloseOnExec(sockets[1])
			syscall.ForkLock.RUnlock()
			ours, theirs := os.NewFile(uintptr(sockets[0]), "ours"), os.NewFile(uintptr(sockets[1]), "theirs")
			defer ours.Close()
			defer theirs.Close()
			reader, writer := pipe(t)
			if strings.HasSuffix(name, "closed") {
				reader.Close()
			}
			cmd := p.Command("serve")
			stdout := must(os.Create(p.Home + "/stdout"))
			defer stdout.Close()
			cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs, stdout, writer
			if strings.HasPrefix(name, "stdout") {
				cmd.Stdout, cmd.Stderr = writer, nil
			}
			begin(t, cmd)
			must(io.WriteString(ours, initialize+"\n"+call("1", "test_bytes", `{"n":3000000}`)+"\n"))
			switch name {
			case "stdout closed":
			case "stdout unread":
				must(io.CopyN(io.Discard, reader, 10_000))
				ours.Close()
				_ = cmd.Process.Signal(syscall.SIGTERM)
			default:
				probetest.Eventually(t, "the reply comes", func() bool { return len(p.Read(stdout.Name())) > 3_000_000 })
				ours.Close()
			}
			if code := exitCode(t, cmd); code != 0 && code != 130 {
				t.Errorf("exit code %d", code)
			}
			wantEqual(t, "the server outlives us", alive(p.lastServer().PID), false)
		})
	}
}

func TestManyStartsAtOnceWithSomeKilled(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	var commands []*exec.Cmd
	var clients []*probetest.Client
	for range 20 {
		cmd := p.Command("serve")
		c := p.Dial(cmd)
		c.Send(initialize)
		commands, clients = append(commands, cmd), append(clients, c)
	}
	for i, c := range clients {
		if i%2 == 1 {
			_ = commands[i].Process.Kill()
			continue
		}
		c.Send(initialized)
		awaitStartup(t, c)
		wantVersion(t, c, "1.0")
		c.Close()
	}
	p.global.ChangeLCP(lcp{Hang: true})
	wantText(t, exchange(p.dial(), initialize).Raw, "lcp-universal")
}
