package doctor

import (
	"context"

	"lcp-configure/config"
	"lcp-configure/probe/trust"
)

func init() { register(phaseLaunch, checkPendingPreloads) }

var untrusted = Define(Kind{
	Code: "not-trusted", Severity: Warning, Topic: TopicLauncher,
	Meaning: "A launcher, interpreter or preload came with the project, and is not run until it is approved.",
})

func awaitingApproval(e *Evidence, request trust.Pending) Finding {
	return untrusted.Found(sentence(e.show(request.Path)+" is not run until you approve it: "+request.Reason), Approve{Pending: request})
}

func checkPendingPreloads(_ context.Context, e *Evidence) (found []Finding) {
	if plan := e.outcome.Plan; plan != nil {
		for _, request := range plan.PendingPreloads {
			found = append(found, awaitingApproval(e, request).on(config.KeyPreload))
		}
	}
	return found
}
