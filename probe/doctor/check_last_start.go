package doctor

import (
	"context"

	"lcp-configure/probe"
)

func init() { register(phaseParallel, checkLastStart) }

var lastStart = Define(Kind{
	Code: "last-start", Severity: Info, Topic: TopicClient,
	Meaning: "What `serve` passed over or failed at when a client last ran it here. " +
		"Clients hide that, and their environment may differ from the shell's.",
})

// checkLastStart never warns: the record outlives the fix until the next start.
func checkLastStart(_ context.Context, e *Evidence) []Finding {
	start, found := probe.LoadLastStart(e.Host, e.Dir)
	served := len(start.Launcher) > 0
	if !found || served && len(start.Notes) == 0 && !e.options.Verbose {
		return nil
	}
	result := "no server started"
	if served {
		result = "it started " + e.show(start.Launcher...)
	}
	message := "When serve last ran here, at " + start.Time.Local().Format("2006-01-02 15:04") + ", " + result + "."
	return []Finding{lastStart.Found(message, nil, start.Notes...)}
}
