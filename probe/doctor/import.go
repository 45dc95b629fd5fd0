package doctor

import (
	"context"
	_ "embed"
	"strings"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

//go:embed import.py
var importScript string

//go:embed absent.py
var absentScript string

// exitAbsent is import.py's way to say that the module itself is not there.
const exitAbsent = 86

// imported is how the scan interpreter fared with an import, whose error lcp discards.
type imported struct {
	proc.Result
	startNoise string
}

func (i imported) absent() bool { return i.ExitCode == exitAbsent }

// finished is false of a module that exits with 0 as it is imported.
func (i imported) finished() bool { return i.OK() && strings.HasSuffix(i.Stdout, "\x00") }

// clean also asks that the import printed nothing.
func (i imported) clean() bool { return i.finished() && len(i.Stdout) <= len(i.startNoise)+1 }

// tryImport imports a module as a scan would. The caller has made sure that it is not the project's.
func tryImport(ctx context.Context, e *Evidence, name string, timeout time.Duration) imported {
	return imported{Result: runScript(ctx, e, timeout, importScript, name), startNoise: e.python.Noise}
}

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
