package doctor

import (
	"context"

	"lcp-configure/config"
	"lcp-configure/probe/trust"
)

func init() { register(ofLaunch, checkWithheld) }

var untrusted = launcherKind("not-trusted", "A launcher, interpreter or preload came with the repository, and is not run until it is approved.")

func (e *exam) awaitingApproval(hold trust.Hold) Finding {
	return untrusted.Found(sentence(e.show(hold.Path)+" is not run until you approve it: "+hold.Reason), e.self("trust"))
}

func checkWithheld(_ context.Context, e *exam) (found []Finding) {
	if plan := e.outcome.Plan; plan != nil {
		for _, hold := range plan.Withheld {
			found = append(found, e.awaitingApproval(hold).on(config.KeyPreload))
		}
	}
	return found
}
