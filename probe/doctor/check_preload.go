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

func init() { register(ofLaunch, checkPreloads) }

var (
	preloadSlow = TopicLibraries.define("preload-slow", Warning, "A preload holds up the handshake, so `serve` starts without the preloads.")
	preloadEnds = TopicLibraries.define("preload-ends-server", Warning, "A preload ends the server as it is imported, so `serve` starts without the preloads.")
)

// checkPreloads explains a server that only started without them.
func checkPreloads(ctx context.Context, e *exam) []Finding {
	failure := e.outcome.PreloadFailure
	if failure == nil {
		return nil
	}
	if failure.Kind == probe.TooOld {
		return []Finding{e.launcherCause(probe.Attempt{Launcher: *e.launcher, Failure: failure})}
	}
	culprits := e.Settings.Preload
	if e.server != nil && e.python != nil {
		culprits = e.isolate(ctx, keep(culprits, func(name string) bool { return !e.installed().isProjects(name) }))
	}
	if len(culprits) == 0 {
		return nil
	}
	names := clip(strings.Join(culprits, ", "))
	f := preloadEnds.Found(fmt.Sprintf("Preloading %s ends the server (%s), so serve starts it with no preloads.", names, failure.Summary), "", e.transcript(failure)...)
	if failure.Kind == probe.Silent {
		f = preloadSlow.Found(fmt.Sprintf("Preloading %s holds up the handshake (%s), so serve starts with no preloads. A library that is not preloaded is scanned when first asked for.", names, failure.Summary), "")
	}
	rest := keep(e.Settings.Preload, func(name string) bool { return !slices.Contains(culprits, name) })
	return []Finding{e.remedied(f.on(config.KeyPreload), set(config.KeyPreload, rest...))}
}

// maxIsolated bounds the imports that run side by side.
const maxIsolated = 16

// isolate imports each suspect alone. If none fails that way, all stay suspect.
func (e *exam) isolate(ctx context.Context, suspects []string) []string {
	if len(suspects) < 2 || len(suspects) > maxIsolated {
		return suspects
	}
	patience := cmp.Or(e.options.Patience, probe.DefaultPatience)
	culprits := make([]string, len(suspects))
	var importing sync.WaitGroup
	for i, name := range suspects {
		importing.Go(func() {
			// lcp survives an exception, which ends a plain import with a traceback.
			if run := e.tryImport(ctx, name, patience); !run.finished() && !run.absent() && !strings.Contains(run.Stderr, "Traceback") {
				culprits[i] = name
			}
		})
	}
	importing.Wait()
	if culprits = keep(culprits, func(name string) bool { return name != "" }); len(culprits) > 0 {
		return culprits
	}
	return suspects
}
