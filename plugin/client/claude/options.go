package claude

import (
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
)

// PluginOptions are the options that Claude Code has passed to this process, or else
// those that it would pass to the plugin in this project. It is nil if none is set.
func PluginOptions(h host.Host, dir string) *config.File {
	if passed := config.FromOptions(h, dir); passed != nil {
		return passed
	}
	if ours, enabled := enabledPlugin(h, dir, PluginID); enabled {
		return ours.Options.asFile(h, dir)
	}
	return nil
}

// enabledPlugin reads less than ReadState: .claude.json can be large.
func enabledPlugin(h host.Host, dir, id string) (plugin Plugin, enabled bool) {
	plugin, _ = State{Plugins: readPlugins(h, dir, readSettings(h, dir))}.Plugin(id)
	return plugin, plugin.Enabled
}

func (o Options) asFile(h host.Host, dir string) *config.File {
	h = h.Without(config.OptionVariables()...)
	for _, pair := range o.configArgs() {
		name, value, _ := strings.Cut(pair, "=")
		h = h.With("CLAUDE_PLUGIN_OPTION_"+strings.ToUpper(name), value)
	}
	return config.FromOptions(h, dir)
}

// safeRegistries is the registries option up to its first URL that lcp cannot use, such as one
// with a password. A copy goes through a command line, which other users can read.
func (o Options) safeRegistries(h host.Host) (registries string, whole bool) {
	file := Options{Registries: o.Registries}.asFile(h, h.Home())
	if file == nil {
		return "", true
	}
	return strings.Join(file.Settings.Registries, ","), len(file.Problems) == 0
}
