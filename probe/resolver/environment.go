package resolver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/library"
)

// Environment follows what a plan's scan interpreter can import, as packages come and go.
type Environment struct {
	ctx context.Context // ends the questions put to Python, whose answers an index keeps

	mu        sync.Mutex
	plan      probe.Plan
	index     *library.Index
	pathFiles string // the stamp of the files that decide the plan's search path
}

// NewEnvironment reads nothing yet.
func NewEnvironment(ctx context.Context, plan probe.Plan) *Environment {
	return &Environment{ctx: ctx, plan: plan}
}

// Index is the same value for as long as no folder on the search path changes.
// It is empty if the files do not say which Python the server runs on.
func (e *Environment) Index() (*library.Index, *Failure) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.plan.ScanPython != nil {
		if _, err := os.Stat(e.plan.ScanPython.Executable); err != nil {
			return nil, e.lost("no longer exists")
		}
	}
	if e.index != nil && !e.index.Changed() {
		return e.index, nil
	}
	index := e.read()
	pathFiles := filecache.Stamp(append(index.PathFiles(), e.plan.Scan.Python, filepath.Join(e.plan.Scan.Root, "pyvenv.cfg"))...)
	if e.plan.ScanPython != nil && pathFiles != e.pathFiles {
		python, failure := e.plan.ProbeScanAgain(e.ctx)
		if failure != nil {
			return nil, e.lost("no longer runs: " + failure.Summary)
		}
		moved := filecache.Hash(python.Version, python.SearchPath) != filecache.Hash(e.plan.ScanPython.Version, e.plan.ScanPython.SearchPath)
		e.plan.ScanPython, e.pathFiles = python, pathFiles
		if moved {
			index = e.read()
		}
	}
	e.index = index
	return index, nil
}

func (e *Environment) read() *library.Index {
	plan := e.plan
	if plan.ScanPython == nil {
		return library.Read(library.Python{})
	}
	return library.Read(library.Python{
		Version: plan.ScanPython.Version, SearchPath: plan.ScanPython.SearchPath, Sources: plan.Sources(),
		Hidden: plan.HiddenFolders(), MoveSource: plan.Worktree.Move,
		FindModule: func(name string) ([]string, bool) { return findModule(e.ctx, plan, name) },
	})
}

func (e *Environment) lost(how string) *Failure {
	return &Failure{Kind: NoInterpreter, Message: fmt.Sprintf("The scan interpreter %s (%s) %s.", e.plan.Scan.Python, e.plan.Scan.Source, how)}
}
