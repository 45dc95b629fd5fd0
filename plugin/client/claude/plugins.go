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
	ID string // "lcp@MARKETPLACE"
	// Installs are those that apply to the project, at most one for each scope. There is at least one.
	Installs []Install
	// Enabled is decided by the settings of the scope DecidedBy, the narrowest that mentions it.
	Enabled   bool
	DecidedBy Scope
	Options   Options
}

// Install is one scope's install of a plugin.
type Install struct {
	Scope   Scope
	Version string
	// Dir is Claude Code's copy of the plugin.
	Dir string
	// Project is the folder that it was installed for; empty in the user's scope.
	Project string
}

// Options are the plugin's options. Upstream's plugin has the same three.
type Options struct {
	Command, Python, Registries string
}

// configArgs are the options that are set, as the --config flag takes them.
func (o Options) configArgs() (configArgs []string) {
	for _, option := range [][2]string{{"lcpCommand", o.Command}, {"pythonPath", o.Python}, {"registries", o.Registries}} {
		if option[1] != "" {
			configArgs = append(configArgs, option[0]+"="+option[1])
		}
	}
	return configArgs
}

// marketplaceSource is the source of our marketplace, as an argument for "marketplace add".
func marketplaceSource(h host.Host) string {
	source := getKey(readJSON(marketplacesFile(h)), marketplaceName).Get("source")
	return cmp.Or(source.Get("path").Str, source.Get("repo").Str, source.Get("url").Str)
}

// settings is one of Claude Code's settings files.
type settings struct {
	scope Scope
	path  string
	gjson.Result
}

// settingsFiles lists the files, unread, from the widest scope to the narrowest, which wins.
func settingsFiles(h host.Host, projectDir string) []settings {
	user := settings{scope: ScopeUser, path: filepath.Join(configDir(h), "settings.json")}
	if !h.CanBeProject(projectDir) {
		return []settings{user}
	}
	return []settings{
		user,
		{scope: ScopeProject, path: filepath.Join(projectDir, ".claude", "settings.json")},
		{scope: ScopeLocal, path: filepath.Join(projectDir, ".claude", "settings.local.json")},
		// Wherever it starts, Claude Code keeps the local settings in the main checkout, and those win.
		{scope: ScopeLocal, path: filepath.Join(ProjectKey(projectDir), ".claude", "settings.local.json")},
	}
}

func readSettings(h host.Host, projectDir string) []settings {
	files := settingsFiles(h, projectDir)
	for i := range files {
		files[i].Result = readJSON(files[i].path)
	}
	return files
}

func readPlugins(h host.Host, projectDir string, files []settings) (found []Plugin) {
	here := []string{host.Canonical(projectDir), host.Canonical(ProjectKey(projectDir))}
	for id, installs := range readJSON(installsFile(h)).Get("plugins").ForEach {
		if !strings.HasPrefix(id.Str, "lcp@") {
			continue
		}
		plugin := Plugin{ID: id.Str, DecidedBy: ScopeUser}
		for _, entry := range installs.Array() {
			install := Install{
				Scope:   Scope(entry.Get("scope").Str),
				Version: entry.Get("version").Str,
				Dir:     entry.Get("installPath").Str,
				Project: entry.Get("projectPath").Str,
			}
			if entry.IsObject() && (install.Project == "" || slices.Contains(here, host.Canonical(install.Project))) {
				plugin.Installs = append(plugin.Installs, install)
			}
		}
		if len(plugin.Installs) == 0 {
			continue
		}
		for _, file := range files {
			if enabled := getKey(file.Get("enabledPlugins"), id.Str); enabled.IsBool() {
				plugin.Enabled, plugin.DecidedBy = enabled.Bool(), file.scope
			}
		}
		// Only the user's own: a repository's settings must not choose the program that is run.
		options := getKey(files[0].Get("pluginConfigs"), id.Str).Get("options")
		plugin.Options = Options{
			Command:    options.Get("lcpCommand").Str,
			Python:     options.Get("pythonPath").Str,
			Registries: options.Get("registries").Str,
		}
		found = append(found, plugin)
	}
	return found
}
