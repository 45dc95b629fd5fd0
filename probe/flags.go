package probe

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lcp-configure/probe/filecache"
	"lcp-configure/probe/proc"
)

// Flags of "lcp serve-all" that older releases reject.
const (
	flagScanPython  = "--scan-python"
	flagScanTimeout = "--scan-timeout"
	flagExpose      = "--expose"
	flagPreload     = "--preload"
)

var recentFlags = []string{flagScanPython, flagScanTimeout, flagExpose, flagPreload}

// lacksScanFlags is where a launcher's rejection of the scan flags is remembered.
func (s *Survey) lacksScanFlags(l Launcher) filecache.Slot[bool] {
	return filecache.At[bool](s.Host, "flags", l.cacheKey(s.Host), l.Version)
}

// rememberFlags keeps what a launcher said of its flags until lcp's own source changes.
func (s *Survey) rememberFlags(ctx context.Context, l Launcher, slot filecache.Slot[bool], asked time.Time) {
	python, known := s.pythonBehind(ctx, l)
	if !known {
		return
	}
	files := []string{l.Argv[0]}
	if python.LCPDir == "" { // a zipapp, or a script that holds lcp itself
		files = append(files, python.SearchPath...)
	}
	entries, _ := os.ReadDir(python.LCPDir)
	for _, entry := range entries {
		if !entry.IsDir() { // a start may leave a __pycache__
			files = append(files, filepath.Join(python.LCPDir, entry.Name()))
		}
	}
	slot.Store(true, asked, files...)
}

func (s *Survey) askFlags(ctx context.Context, plan Plan) *Failure {
	args := plan.Options.args()
	needed := slices.DeleteFunc(slices.Clone(recentFlags), func(flag string) bool { return !slices.Contains(args, flag) })
	accepted := filecache.At[bool](s.Host, "flags", plan.Launcher.cacheKey(plan.host), plan.Launcher.Version, needed)
	if known, _ := accepted.Load(); known || len(needed) == 0 {
		return nil
	}
	asked := time.Now()
	run := s.runLauncher(ctx, plan.host, plan.Launcher, nil, append(args, "--help")...)
	if failure := helpFailure(run, needed); failure != nil {
		return failure
	}
	s.rememberFlags(ctx, plan.Launcher, accepted, asked)
	return nil
}

func helpFailure(run proc.Result, needed []string) *Failure {
	if !run.OK() {
		return Explain(run)
	}
	for _, flag := range needed {
		if strings.Contains(strings.ToLower(run.Stdout), "usage:") && !strings.Contains(run.Stdout, flag) {
			return &Failure{Kind: TooOld, Flag: flag, Summary: tooOldFor(flag)}
		}
	}
	return nil
}
