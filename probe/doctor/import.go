package doctor

import (
	"context"
	_ "embed"
	"strings"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

//go:embed absent.py
var absentScript string

// absentModules asks the interpreter about names that files do not show, as a built-in module's.
func absentModules(ctx context.Context, e *Evidence, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	answer := runScript(ctx, e, e.timeout(), absentScript, names...).Stdout
	return keep(names, func(name string) bool { return strings.Contains(answer, "\x00"+name+"\x00") })
}

// runScript runs the scan interpreter out of reach of the project's files.
func runScript(ctx context.Context, e *Evidence, timeout time.Duration, script string, args ...string) proc.Result {
	scratch, remove, err := emptyDir()
	command := proc.Command{
		Argv: append([]string{e.python.Executable, "-B", "-c", script}, args...),
		Env:  probe.LookingEnv(e.Host.Without(e.python.Unset...), e.Dir).Environ(),
		Dir:  scratch,
	}
	if err != nil {
		return proc.Result{Command: command, StartError: err, ExitCode: -1}
	}
	defer remove()
	return proc.Run(ctx, command, proc.Options{Timeout: timeout})
}
