package hook

import (
	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/repair"
)

// SessionStart seeds a project that has no config from the plugin's options,
// and forgets old conversations. It runs no program.
func SessionStart(h host.Host, projectDir string) *Reply {
	defer pruneMarkers(h)
	changes := seed(h, projectDir)
	if len(changes) == 0 || safefile.NewStore(h).Apply(repair.HistoryKey(projectDir), changes...) != nil {
		return nil
	}
	return &Reply{SystemMessage: "Wrote " + config.ProjectFileName + " from the lcp plugin's options. In this project the file counts from now on, and the options do not."}
}

func seed(h host.Host, dir string) []safefile.Change {
	options := project.FindConfig(h, dir).Active
	if options == nil || options.Scope != config.ScopeOptions || options.Fatal() != nil || !h.CanBeProject(dir) {
		return nil
	}
	// With nothing seeded, the server goes on reading the options, and reports any fault.
	draft, err := probe.Discover(probe.Request{Host: h, Dir: dir}).NewDraft(config.ScopeProject)
	if err != nil || draft.CarryOver(options) != nil || draft.MovesScan() || draft.File().Fatal() != nil {
		return nil
	}
	return draft.Changes()
}
