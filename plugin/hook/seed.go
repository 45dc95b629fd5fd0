package hook

import (
	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor/repair"
	"lcp-configure/probe/locate"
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
	options := probe.PluginOptions(h, dir)
	if options == nil || options.Fatal() != nil || !h.CanBeProject(dir) || config.Find(h, dir).Active != nil {
		return nil
	}
	draft := config.NewDraft(h, dir, config.Lookup{}, config.ScopeProject)
	if options.Settings.Python != "" {
		// In a project's file, "python" outranks the project's environment. So that one is named
		// beside it; while it cannot be, the server goes on reading the options, and reports the fault.
		project := locate.Find(h, dir)
		if project.Fault != nil || project.Own != nil && draft.SetProjectPython(project.Own.Python) != nil {
			return nil
		}
	}
	if draft.CarryOver(options) != nil || draft.File().Fatal() != nil {
		return nil
	}
	return draft.Changes()
}
