package probetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host/hosttest"
)

// Result is what a finished program left. Code is -1 if a signal ended it.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Command prepares lcp-configure to run in the project.
func (b *Sandbox) Command(args ...string) *exec.Cmd {
	b.t.Helper()
	return b.Program(Binary(b.t), args...)
}

// Run runs lcp-configure in the project, with an empty stdin.
func (b *Sandbox) Run(args ...string) Result {
	b.t.Helper()
	return b.Finish(b.Command(args...))
}

// Program prepares any program to run in the project with the sandbox's
// environment; a bare name is looked up on the sandbox's PATH. It is killed
// when the test ends.
func (b *Sandbox) Program(program string, args ...string) *exec.Cmd {
	b.t.Helper()
	if filepath.Base(program) == program {
		path, found := b.host.LookPath(program)
		if !found && slices.Contains(systemProgramNames, program) {
			hosttest.NeedsPOSIX(b.t, program)
		}
		if !found {
			b.t.Fatalf("%s is not on the sandbox's PATH", program)
		}
		program = path
	}
	cmd := exec.CommandContext(b.ctx, b.Path(program), args...)
	cmd.Dir, cmd.Env = b.Project, b.host.Environ()
	cmd.WaitDelay = 10 * time.Second // for a leaked child that holds the pipes
	return cmd
}

// Finish runs a prepared command to its end.
func (b *Sandbox) Finish(cmd *exec.Cmd) Result {
	b.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		check(b.t, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Output runs a program that must succeed, and returns its trimmed stdout.
func (b *Sandbox) Output(program string, args ...string) string {
	b.t.Helper()
	result := b.Finish(b.Program(program, args...))
	if result.Code != 0 {
		b.t.Fatalf("%s %q exited with %d:\n%s%s", program, args, result.Code, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Git runs git in the project, and returns its trimmed stdout.
func (b *Sandbox) Git(args ...string) string {
	b.t.Helper()
	if _, found := b.host.LookPath("git"); !found {
		hosttest.NeedsPOSIX(b.t, "git, which a sandbox has only there")
		missing(b.t, "git is not installed")
	}
	settings := []string{
		"-c", "user.name=Test", "-c", "user.email=test@example.com",
		"-c", "init.defaultBranch=main", "-c", "maintenance.auto=false",
	}
	return b.Output("git", append(settings, args...)...)
}

// Commit makes the project a repository if it is not one, and commits the paths.
func (b *Sandbox) Commit(paths ...string) {
	b.t.Helper()
	if _, err := os.Lstat(b.Path(".git")); err != nil {
		b.Git("init", "--quiet", "--template=")
	}
	b.Git(append([]string{"add", "--force", "--"}, paths...)...)
	b.Git("commit", "--quiet", "--allow-empty", "--message", "Test")
}
