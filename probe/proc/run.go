package proc

import (
	"cmp"
	"context"
	"io"
	"time"
)

// defaultMaxOutput is ample for any probe's answer.
const defaultMaxOutput = 1 << 20

// Result tells how a command ended.
type Result struct {
	Command    Command
	StartError error  // the program could not be started
	ExitCode   int    // -1 if it never started or a signal ended it
	Status     string // "exit status 2", "signal: segmentation fault"
	Stdout     string // from Run only
	Stderr     string // the end of it
	TimedOut   bool
	Flooded    bool // it was ended for writing more than the limit
	Answered   bool // its stdout satisfied Options.Until
	Elapsed    time.Duration
}

// OK reports whether the command answered, or ran to its end and exited with 0.
func (r Result) OK() bool {
	return (r.ExitCode == 0 || r.Answered) && !r.TimedOut && !r.Flooded
}

// Options bound a Run.
type Options struct {
	Timeout   time.Duration
	MaxOutput int64         // of stdout; 0 means 1 MiB
	Grace     time.Duration // between asking the tree to end and killing it
	Input     []byte        // stdin is empty without it
	// Until, if set, ends the command as soon as it holds for the stdout so far.
	Until func(stdout string) bool
	// Stdout and Stderr, if set, see the streams live, each from its own goroutine.
	Stdout, Stderr io.Writer
}

// Run runs a command to its end, its deadline or the context's, whichever is first.
func Run(ctx context.Context, command Command, options Options) Result {
	if err := ctx.Err(); err != nil {
		return Result{Command: command, StartError: err, ExitCode: -1}
	}
	p, err := Start(ctx, command, options.Stderr)
	if err != nil {
		return Result{Command: command, StartError: err, ExitCode: -1}
	}
	defer p.Stdout.Close()
	go func() {
		_, _ = p.Stdin.Write(options.Input) // a child that reads nothing is no error
		_ = p.Stdin.Close()
	}()

	limit := cmp.Or(options.MaxOutput, defaultMaxOutput)
	ctx, stop := context.WithTimeout(ctx, options.Timeout)
	defer stop()
	stdout := &tail{limit: int(limit), echo: options.Stdout}
	answered := func() bool { return options.Until != nil && options.Until(stdout.String()) }
	stopOnAnswer := afterWrite(func() {
		if answered() {
			stop()
		}
	})
	flooded := make(chan bool, 1)
	go func() {
		_, _ = io.CopyN(io.MultiWriter(stdout, stopOnAnswer), p.Stdout, limit)
		more, _ := p.Stdout.Read(make([]byte, 1))
		if more > 0 {
			stop()
		}
		flooded <- more > 0
	}()

	timedOut := false
	select {
	case <-p.Done():
	case <-ctx.Done():
		timedOut = ctx.Err() == context.DeadlineExceeded
	}
	result := p.Stop(options.Grace)
	// A daemon that escaped the tree may still hold stdout.
	defer time.AfterFunc(time.Second, func() { _ = p.Stdout.Close() }).Stop()
	result.Flooded, result.TimedOut = <-flooded, timedOut
	result.Stdout, result.Answered = stdout.String(), answered()
	return result
}

type afterWrite func()

func (do afterWrite) Write(data []byte) (int, error) {
	do()
	return len(data), nil
}
