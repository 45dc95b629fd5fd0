package doctor

import (
	"context"

	"lcp-configure/config"
	"lcp-configure/probe/trust"
)

func init() { register(ofLaunch, checkPendingPreloads) }

var untrusted = launcherKind("not-trusted", "A launcher, interpreter or preload came with the project, and is not run until it is approved.")

func (e *exam) awaitingApproval(request trust.Hold) Finding {
	return untrusted.Found(sentence(e.show(request.Path)+" is not run until you approve it: "+request.Reason), e.self("trust"))
}

func checkPendingPreloads(_ context.Context, e *exam) (found []Finding) {
	if plan := e.outcome.Plan; plan != nil {
		for _, request := range plan.Withheld {
			found = append(found, e.awaitingApproval(request).on(config.KeyPreload))
		}
	}
	return found
}
