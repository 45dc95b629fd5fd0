package claude

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// The names that Claude Code knows the plugins and their server by.
const (
	marketplaceName = "lcp-configure"
	PluginID        = "lcp@" + marketplaceName
	UpstreamID      = "lcp@lcp"
	PluginServerID  = "plugin:lcp:lcp"
)

// maxStateFile is generous: .claude.json grows with every project.
const maxStateFile = 256 << 20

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
	// File is the path of .claude.json, which only Claude Code may write.
	File string
	// ProjectKey is what File knows the project by: the root of its repository, if it has one.
	ProjectKey string
	// Plugins are those named lcp that are installed for this project, from any marketplace.
	Plugins []Plugin
	// Servers are those of the local scope, then those of the user's.
	Servers []Server
	// Disabled are the servers switched off under /mcp for this project.
	Disabled []string
	// FailedAt is when the plugin's server entered the failure cache; zero if it is not there.
	FailedAt time.Time
}

// Server is an MCP server that was added with "claude mcp add".
type Server struct {
	Name    string
	Scope   Scope
	Command string
	Args    []string
	// Entry is the whole JSON object. It may hold secrets.
	Entry json.RawMessage
}

// ReadState never fails: a file that is absent or of an unknown shape says nothing.
func ReadState(h host.Host, projectDir string) State {
	state := State{
		File:       StateFile(h),
		ProjectKey: projectKey(projectDir),
		Plugins:    readPlugins(h, projectDir),
	}
	main := readJSON(state.File)
	project := member(main.Get("projects"), filepath.ToSlash(state.ProjectKey))
	state.Present = main.Exists() || len(state.Plugins) > 0
	state.Servers = append(servers(project, ScopeLocal), servers(main, ScopeUser)...)
	state.Disabled = texts(project.Get("disabledMcpServers"))
	if at := member(readJSON(failureCache(h)), PluginServerID).Get("timestamp"); at.Type == gjson.Number {
		state.FailedAt = time.UnixMilli(at.Int())
	}
	return state
}

// Server finds a server by its name and scope.
func (s State) Server(name string, scope Scope) (Server, bool) {
	return first(s.Servers, func(server Server) bool { return server.Name == name && server.Scope == scope })
}

// Plugin finds an installed plugin by its full id.
func (s State) Plugin(id string) (Plugin, bool) {
	return first(s.Plugins, func(plugin Plugin) bool { return plugin.ID == id })
}

// EnabledPlugins are the plugins named lcp that a session in this project would load.
func (s State) EnabledPlugins() []Plugin {
	return slices.DeleteFunc(slices.Clone(s.Plugins), func(plugin Plugin) bool { return !plugin.Enabled })
}

// rivals are the enabled plugins that share our plugin's name.
func (s State) rivals() []Plugin {
	return slices.DeleteFunc(s.EnabledPlugins(), func(plugin Plugin) bool { return plugin.ID == PluginID })
}

// StateFile is the path of .claude.json.
func StateFile(h host.Host) string {
	return filepath.Join(h.DirFrom("CLAUDE_CONFIG_DIR", h.Home()), ".claude.json")
}

func configDir(h host.Host) string {
	return h.DirFrom("CLAUDE_CONFIG_DIR", filepath.Join(h.Home(), ".claude"))
}

func failureCache(h host.Host) string {
	return filepath.Join(configDir(h), "mcp-needs-auth-cache.json")
}

// physical is a folder as Claude Code sees it, which asks the system for its working directory.
func physical(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func projectKey(dir string) string {
	dir = physical(dir)
	if root, found := host.RepositoryRoot(dir); found {
		return mainCheckout(root)
	}
	return dir
}

// mainCheckout is the checkout that a worktree was made from, or the bare repository.
func mainCheckout(root string) string {
	follow := func(dir, file, prefix string) string {
		data, _ := safefile.Read(filepath.Join(dir, file), maxLog)
		target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
		if target == "" || filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(dir, target)
	}
	gitDir := follow(root, ".git", "gitdir:")
	if gitDir == "" {
		return root
	}
	common := follow(gitDir, "commondir", "")
	if common == "" { // a submodule
		return root
	}
	return strings.TrimSuffix(physical(common), string(filepath.Separator)+".git")
}

func servers(parent gjson.Result, scope Scope) (found []Server) {
	for name, entry := range parent.Get("mcpServers").ForEach {
		if name.Str != "" && entry.IsObject() {
			found = append(found, Server{
				Name: name.Str, Scope: scope, Entry: json.RawMessage(entry.Raw),
				Command: entry.Get("command").Str, Args: texts(entry.Get("args")),
			})
		}
	}
	return found
}

func readJSON(path string) gjson.Result {
	data, _ := safefile.Read(path, maxStateFile)
	return gjson.Parse(strings.TrimPrefix(string(data), "\ufeff"))
}

// member looks up a key that may hold dots and other characters of gjson's path syntax.
func member(object gjson.Result, key string) gjson.Result { return object.Get(gjson.Escape(key)) }

func texts(list gjson.Result) (found []string) {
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
