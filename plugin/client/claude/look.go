package claude

import (
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
)

// Look surveys a project from a terminal with the options that Claude Code would give the plugin.
func Look(h host.Host, dir string) *probe.Survey {
	state := State{Plugins: readPlugins(h, dir, readSettings(h, dir))}
	if ours, _ := state.Plugin(PluginID); ours.Enabled && probe.PluginOptions(h, dir) == nil {
		for _, pair := range ours.Options.configArgs() { // Claude Code passes them to the server
			name, value, _ := strings.Cut(pair, "=")
			h = h.With("CLAUDE_PLUGIN_OPTION_"+strings.ToUpper(name), value)
		}
	}
	survey := probe.Look(h, dir)
	if active := survey.Config.Active; active != nil && active.Scope == config.ScopeLegacy {
		// An older wrapper reads only the legacy name, so a rename would drop its allow-list.
		if upstream, _ := state.Plugin(UpstreamID); upstream.Enabled && !modelWrapper(survey, upstream).readsProjectFile {
			active.KeepName()
		}
	}
	return survey
}
