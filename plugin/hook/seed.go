package hook

import (
	"lcp-configure/config"
	"lcp-configure/config/safefile"
	"lcp-configure/probe"
	"lcp-configure/probe/repair"
)

const seededMessage = "Wrote " + config.ProjectFileName + " from the lcp plugin's options. " +
	"In this project the file counts from now on, and the options do not."

// seed writes the plugin's options to a project that has no config, and reports whether it did.
func seed(survey *probe.Survey) bool {
	options := survey.Config.Active
	if options == nil || options.Scope != config.ScopeOptions || options.Fatal() != nil || !survey.Host.CanBeProject(survey.Dir) {
		return false
	}
	// With nothing seeded, the server goes on reading the options, and reports any fault.
	draft, err := probe.Discover(probe.Request{Host: survey.Host, Dir: survey.Dir}).NewDraft(config.ScopeProject)
	if err != nil || draft.CarryOver(options) != nil || draft.MovesScan() || draft.File().Fatal() != nil {
		return false
	}
	changes := draft.Changes()
	return len(changes) > 0 && safefile.NewStore(survey.Host).Apply(repair.HistoryKey(survey.Dir), changes...) == nil
}
