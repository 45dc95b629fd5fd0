package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/resolver"
)

func init() { register(phaseFull, checkPreloads) }

var (
	preloadSlow = Define(Kind{
		Code: "preload-slow", Severity: Warning, Topic: TopicLibraries,
		Meaning: "A preload takes seconds just to import. `serve` loads it behind the handshake; under `--exec` it holds up the start.",
	})
	preloadEnds = Define(Kind{
		Code: "preload-ends-server", Severity: Warning, Topic: TopicLibraries,
		Meaning: "A preload ends the process that imports it, so it never loads. Under `--exec`, that can be the server.",
	})
)

// maxTriedPreloads bounds the imports, which run side by side.
const maxTriedPreloads = 16

// checkPreloads imports each installed preload alone. It runs no local code.
func checkPreloads(ctx context.Context, e *Evidence) (found []Finding) {
	plan := e.outcome.Plan
	if plan == nil || e.python == nil {
		return nil
	}
	names := keep(plan.Options.Preload[:min(len(plan.Options.Preload), maxTriedPreloads)], func(name string) bool {
		l := e.find(name)
		return l.Kind == library.Installed && !e.installed().Fingerprint(l).HasLocalCode
	})
	runs := make([]resolver.Import, len(names))
	var importing errgroup.Group
	for i, name := range names {
		importing.Go(func() error {
			runs[i] = resolver.TryImport(ctx, *plan, e.find(name).Name, cmp.Or(e.options.Patience, probe.DefaultPatience))
			return nil
		})
	}
	_ = importing.Wait()
	for i, run := range runs {
		var f Finding
		switch {
		case run.TimedOut:
			f = preloadSlow.Found(fmt.Sprintf("Importing the preload %s takes more than %.0f s. serve loads it in the background, "+
				"but under --exec it holds up the start.", names[i], run.Elapsed.Seconds()), nil)
		case !run.Finished() && !run.Absent() && !strings.Contains(run.Stderr, "Traceback"): // lcp survives an exception
			f = preloadEnds.Found(fmt.Sprintf("The preload %s ends the process that imports it (%s), so it never loads.", names[i], run.Status), nil)
		default:
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(e.Settings.Preload), func(name string) bool { return name == names[i] })
		found = append(found, withRemedy(e, f.on(config.KeyPreload), set(config.KeyPreload, rest...)))
	}
	return found
}
