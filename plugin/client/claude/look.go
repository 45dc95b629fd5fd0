package claude

import (
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
)

// Look surveys a project from a terminal as Claude Code's plugins would meet it.
func Look(h host.Host, dir string) *probe.Survey {
	plugins := readPlugins(h, dir, readSettings(h, dir))
	enabled := func(id string) (Plugin, bool) {
		return first(plugins, func(p Plugin) bool { return p.ID == id && p.Enabled })
	}
	if ours, found := enabled(PluginID); found && probe.PluginOptions(h, dir) == nil {
		for _, pair := range ours.Options.pairs() { // Claude Code passes them to the server
			name, value, _ := strings.Cut(pair, "=")
			h = h.With("CLAUDE_PLUGIN_OPTION_"+strings.ToUpper(name), value)
		}
	}
	survey := probe.Look(h, dir)
	if active := survey.Config.Active; active != nil && active.Scope == config.ScopeLegacy {
		// A rename would take the allow-list away from a wrapper that knows no other name.
		if upstream, found := enabled(UpstreamID); found && !modelWrapper(survey, upstream).readsProjectFile {
			active.KeepName()
		}
	}
	return survey
}
