// Package client registers "lcp-configure serve" with MCP clients, takes it out
// again, and checks what is registered.
//
// A client is one file that describes it, and one line in All.
package client

import (
	"cmp"
	"slices"

	"lcp-configure/config/host"
)

// All are the clients that can be connected.
var All = []*Client{
	&claudeCode,
	&claudeDesktop,
	&cursor,
	&vsCode,
	&codex,
	&gemini,
}

// Client is a program that starts MCP servers.
type Client struct {
	Name  string // on the command line
	Title string
	// Next is what the user does for a new entry to take effect.
	Next string

	// The client is installed if program (by default, Name) is on PATH, or settings exists.
	program  string
	settings func(host.Host) string
	// places are where it looks for servers. An entry hides those after it.
	places func(h host.Host, dir string) []Place
	// withFile, if its own command edits its file, returns the host on which that command edits the file at path.
	withFile func(h host.Host, path string) host.Host
	// localFolder is the folder under which it stores the local scope, if it has that scope.
	localFolder func(dir string) string
	// otherSpellings lists the other names of that folder, each with a local scope of its own.
	otherSpellings func(h host.Host, dir string) []string

	// entryType is the "type" of an entry, and extraKeys a struct of further keys, if it needs them.
	entryType string
	extraKeys any
	// globalNote is shown when it is connected with --global.
	globalNote string

	// placeholder is what it replaces with the project's folder, if anything.
	placeholder string
	// projectVariable is the variable in which it passes the project's folder, if any.
	projectVariable string
	// noProjects says that it has no projects, and starts servers in the root folder.
	noProjects bool
	// globalStartsInHome says that it starts the user scope's servers in the home folder.
	globalStartsInHome bool
	expansion          expansion
	// environment is what a server inherits from it, given the terminal's variables.
	environment func(terminal host.Host, entry Entry) host.Host

	// plugin, if it has plugins, returns the id of one that starts lcp in a project.
	plugin func(h host.Host, dir string) string
	// disabledOutsideEntry is set if it records elsewhere that a server is disabled.
	disabledOutsideEntry func(Place) bool
}

// Named finds a client by its name.
func Named(name string) (*Client, bool) {
	i := slices.IndexFunc(All, func(c *Client) bool { return c.Name == name })
	if i < 0 {
		return nil, false
	}
	return All[i], true
}

// Installed reports whether the client's program or settings are on this machine.
func (c *Client) Installed(h host.Host) bool {
	_, onPath := h.LookPath(cmp.Or(c.program, c.Name))
	return onPath || host.Exists(c.settings(h))
}

// Places lists where the client looks for this project's servers, the one that wins first.
func (c *Client) Places(h host.Host, dir string) (places []Place) {
	for _, p := range c.places(h, dir) {
		if p.Scope == User || h.CanBeProject(dir) {
			p.Client, p.host, p.dir = c, h, dir
			places = append(places, p)
		}
	}
	return places
}

func (c *Client) enabledPlugin(h host.Host, dir string) string {
	if c.plugin == nil {
		return ""
	}
	return c.plugin(h, dir)
}
