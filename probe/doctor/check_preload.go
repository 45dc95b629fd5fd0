package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"lcp-configure/config"
	"lcp-configure/probe"
)

func init() { register(phaseLaunch, checkPreloads) }

var (
	preloadSlow = Define(Kind{
		Code: "preload-slow", Severity: Warning, Topic: TopicLibraries,
		Meaning: "A preload holds up the handshake, so `serve` starts without the preloads.",
	})
	preloadEnds = Define(Kind{
		Code: "preload-ends-server", Severity: Warning, Topic: TopicLibraries,
		Meaning: "A preload ends the server as it is imported, so `serve` starts without the preloads.",
	})
)

// checkPreloads explains a server that only started without them.
func checkPreloads(ctx context.Context, e *Evidence) []Finding {
	failure := e.outcome.PreloadFailure
	if failure == nil {
		return nil
	}
	if failure.Kind == probe.TooOld {
		return []Finding{launcherCause(e, probe.Attempt{Launcher: *e.launcher, Failure: failure})}
	}
	failing := e.Settings.Preload
	if e.server != nil && e.python != nil {
		failing = failingImports(ctx, e, keep(failing, func(name string) bool { return !e.installed().RunsProjectCode(name) }))
	}
	if len(failing) == 0 {
		return nil
	}
	names := clip(strings.Join(failing, ", "))
	f := preloadEnds.Found(fmt.Sprintf("Preloading %s ends the server (%s), "+
		"so serve starts it with no preloads.", names, failure.Summary), nil, failureOutput(e, failure)...)
	if failure.Kind == probe.Silent {
		f = preloadSlow.Found(fmt.Sprintf("Preloading %s holds up the handshake (%s), so serve starts with no preloads. "+
			"A library that is not preloaded is scanned when first asked for.", names, failure.Summary), nil)
	}
	rest := keep(e.Settings.Preload, func(name string) bool { return !slices.Contains(failing, name) })
	return []Finding{withRemedy(e, f.on(config.KeyPreload), set(config.KeyPreload, rest...))}
}

// maxIsolated bounds the imports that run side by side.
const maxIsolated = 16

// failingImports imports each suspect alone. If none fails that way, all stay suspect.
func failingImports(ctx context.Context, e *Evidence, names []string) []string {
	if len(names) < 2 || len(names) > maxIsolated {
		return names
	}
	patience := cmp.Or(e.options.Patience, probe.DefaultPatience)
	failing := make([]string, len(names))
	var importing sync.WaitGroup
	for i, name := range names {
		importing.Go(func() {
			// lcp survives an exception, which ends a plain import with a traceback.
			if run := tryImport(ctx, e, name, patience); !run.finished() && !run.absent() && !strings.Contains(run.Stderr, "Traceback") {
				failing[i] = name
			}
		})
	}
	importing.Wait()
	if failing = keep(failing, func(name string) bool { return name != "" }); len(failing) > 0 {
		return failing
	}
	return names
}
