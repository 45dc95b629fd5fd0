package client

import (
	"slices"

	"lcp-configure/config/host"
)

// State is what a client's entry named lcp does.
type State string

// The states.
const (
	NotConnected State = "not-connected"
	Connected    State = "connected"
	ByPlugin     State = "plugin"
	Disabled     State = "disabled"
	OtherProject State = "other-project" // ours, but tied to another folder
	OtherServer  State = "other-server"  // not ours
	Unreadable   State = "unreadable"
)

// Status is one client's state in one project. Its JSON form is a contract with scripts.
type Status struct {
	Client *Client `json:"-"`
	Name   string  `json:"name"`
	Found  bool    `json:"found"`
	State  State   `json:"state"`
	// Scope and Path are those of the entry that wins.
	Scope Scope  `json:"scope,omitempty"`
	Path  string `json:"path,omitempty"`
	// Detail is the plugin's id, the other project, or what is wrong with the file.
	Detail string `json:"detail,omitempty"`
}

// StartsLCP reports whether the client starts any lcp server for this project.
func (s Status) StartsLCP() bool {
	return slices.Contains([]State{Connected, ByPlugin, OtherServer}, s.State)
}

// List gives every client's status, from files alone.
func List(h host.Host, dir string) []Status {
	statuses := make([]Status, len(All))
	for i, c := range All {
		statuses[i] = c.status(h, dir)
	}
	return statuses
}

func (c *Client) status(h host.Host, dir string) Status {
	status := Status{Client: c, Name: c.Name, Found: c.Installed(h), State: NotConnected}
	if plugin := c.enabledPlugin(h, dir); plugin != "" {
		status.State, status.Detail = ByPlugin, plugin
		return status
	}
	for _, p := range c.Places(h, dir) {
		entry, file, err := p.read()
		if entry != nil {
			err = p.clientError(file)
		}
		switch {
		case err != nil:
			status.State, status.Detail = Unreadable, err.Error()
		case entry == nil:
			continue
		case p.disabled(entry):
			status.State = Disabled
		case !entry.ours(h):
			status.State = OtherServer
		default:
			status.State = Connected
			if run := p.invocation(entry); run.servesAnother() {
				status.State, status.Detail = OtherProject, run.project
			}
		}
		status.Scope, status.Path = p.Scope, p.Path
		break
	}
	return status
}
