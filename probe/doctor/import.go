package doctor

import (
	"context"
	_ "embed"
	"lcp-configure/probe"
	"lcp-configure/probe/proc"
	"os"
	"strings"
	"time"
)

//go:embed import.py
var importScript string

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
func (e *exam) tryImport(ctx context.Context, name string, timeout time.Duration) imported {
	h := e.Host.Without(e.python.Unset...)
	command := proc.Command{Argv: []string{e.python.Executable, "-B", "-c", importScript, name}, Env: probe.LookingEnv(h).Environ()}
	scratch, remove, err := emptyDir()
	if err != nil {
		return imported{Result: proc.Result{Command: command, StartError: err, ExitCode: -1}}
	}
	defer remove()
	command.Dir = scratch
	return imported{Result: proc.Run(ctx, command, proc.Options{Timeout: timeout}), startNoise: e.python.Noise}
}

// emptyDir is a working directory for code that may write, or import, where it runs.
func emptyDir() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", programName+"-")
	return dir, func() { _ = os.RemoveAll(dir) }, err
}
