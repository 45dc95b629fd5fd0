package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// Claude Code's names for the plugins and their server.
const (
	marketplaceName = "lcp-configure"
	PluginID        = "lcp@" + marketplaceName
	UpstreamID      = "lcp@lcp"
	PluginServerID  = "plugin:lcp:lcp"
)

// MaxStateFile is generous: .claude.json grows with every project.
const MaxStateFile = 256 << 20

// maxFileSize limits the other files that are read: logs, scripts and git's records.
const maxFileSize = 8 << 20

// Scope is where Claude Code keeps a plugin or a server, as its --scope flag spells it.
type Scope string

// The scopes.
const (
	ScopeUser    Scope = "user"
	ScopeProject Scope = "project"
	ScopeLocal   Scope = "local"
)

// State is what Claude Code's files say about one project.
type State struct {
	// Present is false if Claude Code has left no files for this user.
	Present bool
	// Plugins are those named lcp that are installed for this project, from any marketplace.
	Plugins []Plugin
	// Servers are those added without a plugin, the one that wins first.
	Servers []Server
	// PluginServerOff says that the plugin's server is switched off under /mcp for this project.
	PluginServerOff bool
	// FailedAt is when the plugin's server entered the failure cache; zero if it is not there.
	FailedAt time.Time
}

// ReadState never fails: a file that is absent or of an unknown shape counts as empty.
func ReadState(h host.Host, projectDir string) State {
	main := readJSON(StateFile(h))
	files := readSettings(h, projectDir)
	project := projectIn(main, projectDir)
	state := State{
		Plugins:         readPlugins(h, projectDir, files),
		Servers:         readServers(main, project, projectDir, files),
		PluginServerOff: isDisabled(project, PluginServerID),
	}
	state.Present = main.Exists() || len(state.Plugins) > 0
	if at := getKey(readJSON(failureCache(h)), PluginServerID).Get("timestamp"); at.Type == gjson.Number {
		state.FailedAt = time.UnixMilli(at.Int())
	}
	return state
}

// Plugin finds an installed plugin by its full id.
func (s State) Plugin(id string) (Plugin, bool) {
	return first(s.Plugins, func(plugin Plugin) bool { return plugin.ID == id })
}

// EnabledPlugins are the plugins named lcp that a session in this project would load.
func (s State) EnabledPlugins() []Plugin {
	return slices.DeleteFunc(slices.Clone(s.Plugins), func(plugin Plugin) bool { return !plugin.Enabled })
}

// conflicting are the enabled plugins that share our plugin's name.
func (s State) conflicting() []Plugin {
	return slices.DeleteFunc(s.EnabledPlugins(), func(plugin Plugin) bool { return plugin.ID == PluginID })
}

// StateFile is the path of .claude.json.
func StateFile(h host.Host) string {
	return filepath.Join(h.DirFrom("CLAUDE_CONFIG_DIR", h.Home()), ".claude.json")
}

func configDir(h host.Host) string {
	return h.DirFrom("CLAUDE_CONFIG_DIR", filepath.Join(h.Home(), ".claude"))
}

func installsFile(h host.Host) string {
	return filepath.Join(configDir(h), "plugins", "installed_plugins.json")
}

func marketplacesFile(h host.Host) string {
	return filepath.Join(configDir(h), "plugins", "known_marketplaces.json")
}

func failureCache(h host.Host) string {
	return filepath.Join(configDir(h), "mcp-needs-auth-cache.json")
}

func readJSON(path string) gjson.Result {
	data, _ := safefile.Read(path, MaxStateFile)
	return parse(data)
}

func parse(data []byte) gjson.Result { return gjson.Parse(strings.TrimPrefix(string(data), "\ufeff")) }

// getKey looks up a key that may contain dots and other characters of gjson's path syntax.
func getKey(object gjson.Result, key string) gjson.Result { return object.Get(gjson.Escape(key)) }

func stringList(list gjson.Result) (found []string) {
	for _, item := range list.Array() {
		found = append(found, item.String())
	}
	return found
}

func first[T any](items []T, matches func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return item, false
}
