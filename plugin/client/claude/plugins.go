package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
)

// Plugin is an installed plugin named lcp.
type Plugin struct {
	ID      string // "lcp@MARKETPLACE"
	Version string
	// Scope is where it was installed, and Dir is Claude Code's copy of it.
	Scope Scope
	Dir   string
	// Enabled is decided by the settings of the scope DecidedBy, the narrowest that mentions it.
	Enabled   bool
	DecidedBy Scope
	Options   Options
}

// Options are the plugin's options. Upstream's plugin has the same three.
type Options struct {
	Command, Python, Registries string
}

// pairs are the options that are set, as the --config flag takes them.
func (o Options) pairs() (pairs []string) {
	for _, option := range [][2]string{{"lcpCommand", o.Command}, {"pythonPath", o.Python}, {"registries", o.Registries}} {
		if option[1] != "" {
			pairs = append(pairs, option[0]+"="+option[1])
		}
	}
	return pairs
}

// marketplaceSource is where Claude Code takes our marketplace from, as "marketplace add" would be told.
func marketplaceSource(h host.Host) string {
	source := member(readJSON(filepath.Join(configDir(h), "plugins", "known_marketplaces.json")), marketplaceName).Get("source")
	return cmp.Or(source.Get("path").Str, source.Get("repo").Str, source.Get("url").Str)
}

// settings is one of Claude Code's settings files.
type settings struct {
	scope Scope
	gjson.Result
}

// readSettings lists the files from the widest scope to the narrowest, which wins.
func readSettings(h host.Host, projectDir string) []settings {
	files := []settings{{ScopeUser, readJSON(filepath.Join(configDir(h), "settings.json"))}}
	if !h.CanBeProject(projectDir) {
		return files
	}
	return append(files,
		settings{ScopeProject, readJSON(filepath.Join(projectDir, ".claude", "settings.json"))},
		settings{ScopeLocal, readJSON(filepath.Join(projectDir, ".claude", "settings.local.json"))},
		// Wherever it starts, Claude Code keeps the local settings in the main checkout, and those win.
		settings{ScopeLocal, readJSON(filepath.Join(projectKey(projectDir), ".claude", "settings.local.json"))},
	)
}

func readPlugins(h host.Host, projectDir string, files []settings) (found []Plugin) {
	here := []string{host.RealPath(projectDir), projectKey(projectDir)}
	for id, installs := range readJSON(filepath.Join(configDir(h), "plugins", "installed_plugins.json")).Get("plugins").ForEach {
		install, applies := first(installs.Array(), func(install gjson.Result) bool {
			project := install.Get("projectPath").Str
			return install.IsObject() && (project == "" || slices.Contains(here, filepath.Clean(project)))
		})
		if !applies || !strings.HasPrefix(id.Str, "lcp@") {
			continue
		}
		plugin := Plugin{
			ID: id.Str, Version: install.Get("version").Str, Dir: install.Get("installPath").Str,
			Scope: Scope(install.Get("scope").Str), DecidedBy: ScopeUser,
		}
		for _, file := range files {
			if enabled := member(file.Get("enabledPlugins"), id.Str); enabled.IsBool() {
				plugin.Enabled, plugin.DecidedBy = enabled.Bool(), file.scope
			}
		}
		// Only the user's own: a repository's settings must not choose the program that is run.
		options := member(files[0].Get("pluginConfigs"), id.Str).Get("options")
		plugin.Options = Options{options.Get("lcpCommand").Str, options.Get("pythonPath").Str, options.Get("registries").Str}
		found = append(found, plugin)
	}
	return found
}
