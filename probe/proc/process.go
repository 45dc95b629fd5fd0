// Package proc runs child processes so that none can hang its caller, flood
// its memory or outlive it.
package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// Command is a program to run. No shell is involved, and nothing is inherited.
type Command struct {
	Argv []string
	Env  []string
	Dir  string
}

// drainTime is how long stderr may stay open after the process tree has ended.
const drainTime = 100 * time.Millisecond

// Process is a running child and all its descendants.
type Process struct {
	// Stdin and Stdout are the child's streams. Stdout reaches EOF once the tree has ended.
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	tree    *tree
	stderr  *tail
	exited  chan struct{}
	done    chan struct{}
	result  Result
	stopped sync.Once
}

// Start starts a child with pipes for its streams. Its stderr is always
// drained, and is copied to echo unless that is nil. The context carries the
// trace only: the caller must Stop the process and close Stdout.
func Start(ctx context.Context, command Command, echo io.Writer) (*Process, error) {
	p := &Process{stderr: &tail{echo: echo}, exited: make(chan struct{}), done: make(chan struct{})}
	began := time.Now()
	cmd := command.build()
	stderr, err := p.start(cmd)
	if err != nil {
		trace(ctx, Result{Command: command, StartError: err, ExitCode: -1})
		return nil, err
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(p.stderr, stderr)
	}()
	go func() {
		_ = cmd.Wait() // the process state says how it ended
		close(p.exited)
		p.tree.kill() // a descendant left behind would hold the pipes open
		select {
		case <-drained:
		case <-time.After(drainTime):
		}
		_ = stderr.Close()
		p.result = Result{
			Command: command, Stderr: p.stderr.String(), Elapsed: time.Since(began),
			ExitCode: cmd.ProcessState.ExitCode(), Status: cmd.ProcessState.String(),
		}
		trace(ctx, p.result)
		close(p.done)
	}()
	return p, nil
}

// start uses pipes of its own, because exec's are closed by Wait with output still unread.
func (p *Process) start(cmd *exec.Cmd) (stderr *os.File, err error) {
	childIn, stdin, inErr := os.Pipe()
	stdout, childOut, outErr := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	defer closeAll(childIn, childOut, childErr)
	if err = errors.Join(inErr, outErr, errErr); err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, childErr
		p.tree, err = startTree(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	p.Stdin, p.Stdout = stdin, stdout
	return stderr, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// build does not search PATH: that would be our own, not the command's.
func (c Command) build() *exec.Cmd {
	return &exec.Cmd{Path: c.Argv[0], Args: c.Argv, Env: append([]string{}, c.Env...), Dir: c.Dir}
}

// Done is closed once the process tree has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process tree to end and tells how it did.
func (p *Process) Wait() Result {
	<-p.done
	return p.result
}

// Stop closes stdin and asks the tree to end, then kills what is left after the grace period.
func (p *Process) Stop(grace time.Duration) Result {
	p.stopped.Do(func() {
		select {
		case <-p.exited:
		default:
			p.tree.terminate() // first, or a child that exits on EOF would orphan its strays
		}
		_ = p.Stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(grace):
			p.tree.kill()
		}
	})
	return p.Wait()
}
