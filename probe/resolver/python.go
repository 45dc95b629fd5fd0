package resolver

import (
	"context"
	_ "embed"
	"strings"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

var (
	//go:embed find.py
	findScript string
	//go:embed import.py
	importScript string
)

const (
	// exitAbsent is the scripts' way to say that the module itself is not there.
	exitAbsent  = 86
	findTimeout = 15 * time.Second
)

func findModule(ctx context.Context, plan probe.Plan, name string) (paths []string, found bool) {
	run := proc.Run(ctx, plan.ScanCommand(findScript, name), proc.Options{Timeout: findTimeout})
	fields := strings.Split(run.Stdout, "\x00") // between whatever Python prints unasked
	if !run.OK() || len(fields) < 2 {
		return nil, false
	}
	return fields[1 : len(fields)-1], true
}

// Import is how the scan interpreter fared with an import, whose error lcp may discard.
type Import struct{ proc.Result }

// TryImport imports a module as a scan would.
func TryImport(ctx context.Context, plan probe.Plan, name string, timeout time.Duration) Import {
	return Import{proc.Run(ctx, plan.ScanCommand(importScript, name), proc.Options{Timeout: timeout})}
}

// Absent reports that there is no such module.
func (i Import) Absent() bool { return i.ExitCode == exitAbsent }

// Finished is false of a module that exits with 0 as it is imported.
func (i Import) Finished() bool { return i.OK() && strings.HasSuffix(i.Stdout, "\x00") }

// Cause is the error that ended an import which did not finish.
func (i Import) Cause() string {
	if i.OK() {
		return "it exits as it is imported"
	}
	return probe.Explain(i.Result).Summary
}
