package client

import (
	"context"
	"errors"
	"fmt"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/self"
)

// Plan is a change to one client that has not been made. Making a plan runs and writes nothing.
type Plan struct {
	Place
	Before, After Entry
	// Commands are the client's own commands that make the change, if any. They are for display.
	Commands [][]string
	// Notes are warnings for the user.
	Notes []string
	// Conflict says that Before differs from the entry that connect writes.
	Conflict bool

	file          []byte
	removing      bool
	origin        *origin // nil if the history does not hold it
	displacedFrom []byte  // the file that held the entry to restore
	releases      []safefile.StepID
	apply         func(context.Context) error
}

// Needed is false if the client is already as it should be.
func (plan *Plan) Needed() bool { return plan.apply != nil }

// Apply makes the change, as one step that undo can take back.
func (plan *Plan) Apply(ctx context.Context) error {
	if !plan.removing && plan.Scope != Project {
		// Even an entry that is right needs the copy of a temporary binary.
		if _, err := self.Stable(plan.host); err != nil {
			return err
		}
	}
	if !plan.Needed() {
		return nil
	}
	return plan.apply(ctx)
}

// StillConnected reports whether the client starts lcp-configure after the change.
func (plan *Plan) StillConnected() bool { return plan.After.ours(plan.host) }

// RestoreCommand is the quoted command that restores Before after a connect that replaces it.
func (plan *Plan) RestoreCommand() string {
	if plan.displaces(plan.Before, plan.After) {
		return plan.commandLine(plan.commandArgs("disconnect")...)
	}
	return plan.commandLine("undo")
}

func (plan *Plan) notef(format string, args ...any) {
	plan.Notes = append(plan.Notes, fmt.Sprintf(format, args...))
}

func (p Place) newPlan() (plan *Plan, err error) {
	plan = &Plan{Place: p}
	if plan.Before, plan.file, err = p.read(); err != nil {
		return nil, explainUnchanged(err)
	}
	return plan, nil
}

func explainUnchanged(err error) error {
	if _, is := errors.AsType[*MalformedError](err); is {
		return fmt.Errorf("%w; the file was left alone", err)
	}
	return err
}

// PluginError means that a plugin already starts lcp, so that an entry would make two servers.
type PluginError struct{ ID string }

func (e PluginError) Error() string {
	return fmt.Sprintf("The plugin %s is enabled and already starts lcp, so no second server is added.", e.ID)
}

// Connect plans to register serve for the project in dir or, if global, for the user.
func (c *Client) Connect(h host.Host, dir string, global bool) (*Plan, error) {
	return c.ConnectIn(h, dir, ScopeOf(global, false))
}

// ConnectIn plans to register serve in a scope; with none, in the client's default.
func (c *Client) ConnectIn(h host.Host, dir string, scope Scope) (*Plan, error) {
	global := scope == User
	plugin := c.enabledPlugin(h, dir)
	if plugin == "" && global { // off here, it may be on everywhere else
		plugin = c.enabledPlugin(h, h.Home())
	}
	if plugin != "" && scope != Project { // teammates may not have the plugin
		return nil, PluginError{ID: plugin}
	}
	place, err := c.target(h, dir, scope)
	if err != nil {
		return nil, err
	}
	plan, err := place.newPlan()
	if err != nil {
		return nil, err
	}
	if plan.After, err = plan.newEntry(global); err != nil {
		return nil, err
	}
	plan.Conflict = plan.Before.conflictsWith(plan.After)
	plan.noteScope(global)
	if plan.disabled(plan.After) {
		plan.notef("The server is switched off in %s: switch it on there.", c.Title)
	}
	plan.noteOtherEntries()
	return plan, explainUnchanged(plan.format.prepare(plan))
}

// DisconnectOptions say which entry Disconnect removes, and which it restores.
type DisconnectOptions struct {
	Global, Shared bool
	// MovedFrom is the folder that the project was in when it was connected. It and NotMoved answer a MovedError.
	MovedFrom string
	NotMoved  bool
}

// Disconnect plans to remove our entry. If connect displaced another, that one is restored as After.
func (c *Client) Disconnect(h host.Host, dir string, options DisconnectOptions) (*Plan, error) {
	place, err := c.target(h, dir, ScopeOf(options.Global, options.Shared))
	if err != nil {
		return nil, err
	}
	return place.connectedSpelling().disconnect(options)
}

func (p Place) disconnect(options DisconnectOptions) (*Plan, error) {
	plan, err := p.newPlan()
	if err != nil {
		return nil, err
	}
	if plan.Before != nil && !plan.Before.ours(p.host) {
		return nil, fmt.Errorf("the %s entry in %s does not start %s, so it was left alone", serverName, plan.Path, self.Name)
	}
	plan.removing = true
	plan.noteOtherEntries()
	if err := plan.planRestore(options); err != nil {
		return nil, err
	}
	if plan.Before.equal(plan.After) {
		return plan, nil
	}
	generated, _ := plan.newEntry(options.Global)
	plan.Conflict = plan.Before.conflictsWith(generated)
	if plan.After != nil {
		plan.notef("The entry that connect replaced comes back.")
	}
	return plan, explainUnchanged(plan.format.prepare(plan))
}

// noteScope says where the entry serves more, or less, than was asked.
func (plan *Plan) noteScope(global bool) {
	c := plan.Client
	_, onPath := plan.host.LookPath(self.Name)
	switch {
	case plan.Scope == Project && !onPath:
		plan.notef("%s is not on PATH, so %s will not find it. A file that teams commit gets no path of this machine: "+
			"put the program on PATH, or use --global instead.", self.Name, c.Title)
	case c.noProjects && global:
		plan.notef("%s names no project, so this entry describes no project's libraries. Without --global it is tied to one.",
			c.Title)
	case c.noProjects:
		plan.notef("%s has no projects of its own, so every conversation gets this project's libraries.", c.Title)
	case global && c.globalNote != "":
		plan.notef("%s", c.globalNote)
	case plan.Scope == User && !global:
		plan.notef("%s adds servers for all projects. Each gets the libraries of the folder that it is started in.", c.Title)
	}
}

// noteOtherEntries names the entries that the command does not change, but that affect its outcome.
func (plan *Plan) noteOtherEntries() {
	hides := true
	for _, other := range plan.Client.Places(plan.host, plan.dir) {
		entry, _, _ := other.read()
		switch {
		case other.Scope == plan.Scope && other.Path == plan.Path:
			hides = false
		case plan.removing && entry.ours(plan.host) && other.readOnly:
			plan.notef("%s still starts lcp; that entry was not made by connect.", other.shortPath())
		case plan.removing && entry.ours(plan.host):
			plan.notef("It is still connected in the %s scope: %s removes that.",
				other.Scope, other.commandLine(other.commandArgs("disconnect")...))
		case !plan.removing && hides && entry != nil && !entry.ours(plan.host):
			plan.notef("In this project, another %s entry wins over this one: that of the %s scope, in %s.",
				serverName, other.Scope, other.shortPath())
		}
	}
	plan.noteOtherSpellings()
	switch plugin := plan.Client.enabledPlugin(plan.host, plan.dir); {
	case plugin == "":
	case plan.removing:
		plan.notef("The plugin %s is enabled, and still starts lcp.", plugin)
	default:
		plan.notef("The plugin %s already starts lcp for you. Decline this entry when %s asks, or you get two servers.",
			plugin, plan.Client.Title)
	}
}
