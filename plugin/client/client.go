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
	// Next is what the person does for a new entry to take effect.
	Next string

	// program on PATH, or its folder of settings, shows that it is installed.
	program  string
	settings func(host.Host) string
	// places are where it looks for servers. An entry hides those after it.
	places func(h host.Host, dir string) []Place
	// template holds the keys that it wants beside the command.
	template definition
	// placeholder is its own word for the project's folder, if it has one.
	placeholder string
	// projectVariable is where it tells a server the project's folder, if it does.
	projectVariable string
	// blind says that it gives a server no sign of a project at all.
	blind     bool
	expansion expansion
	// environment is what a server inherits from it, given the terminal's variables.
	environment func(terminal host.Host, entry Entry) host.Host
	// plugin, if it has plugins, gives the id of one that starts lcp in a project.
	plugin func(h host.Host, dir string) string
	// switchedOff is set if it keeps a server's switch outside the entry.
	switchedOff func(Place) bool
}

// Named finds a client by its name.
func Named(name string) (*Client, bool) {
	i := slices.IndexFunc(All, func(c *Client) bool { return c.Name == name })
	if i < 0 {
		return nil, false
	}
	return All[i], true
}

// Installed reports whether the client has left a sign of itself on this machine.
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

func (c *Client) runningPlugin(h host.Host, dir string) string {
	if c.plugin == nil {
		return ""
	}
	return c.plugin(h, dir)
}
