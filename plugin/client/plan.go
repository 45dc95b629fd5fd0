package client

import (
	"context"
	"errors"
	"fmt"

	"lcp-configure/config/host"
	"lcp-configure/plugin/self"
)

// Plan is a change to one client that has not been made. Making a plan runs and writes nothing.
type Plan struct {
	Place
	Before, After Entry
	// Commands are the client's own that make the change, if it is made that way.
	Commands [][]string
	// Notes are what the person should know, each a sentence or two.
	Notes []string
	// Doubtful says that Before is more than what this command would have written.
	Doubtful bool

	file     []byte
	removing bool
	apply    func(context.Context) error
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

func (plan *Plan) notef(format string, args ...any) {
	plan.Notes = append(plan.Notes, fmt.Sprintf(format, args...))
}

func (c *Client) begin(h host.Host, dir string, global bool) (*Plan, error) {
	place, err := c.target(h, dir, global)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Place: place}
	if plan.Before, plan.file, err = place.read(); err != nil {
		return nil, leftAlone(err)
	}
	return plan, nil
}

func leftAlone(err error) error {
	if _, is := errors.AsType[*MalformedError](err); is {
		return fmt.Errorf("%w; the file was left alone", err)
	}
	return err
}

// Connect plans to register serve for the project in dir or, if global, for the user.
func (c *Client) Connect(h host.Host, dir string, global bool) (*Plan, error) {
	plugin := c.runningPlugin(h, dir)
	if plugin == "" && global { // off here, it may be on everywhere else
		plugin = c.runningPlugin(h, h.Home())
	}
	if plugin != "" {
		return nil, PluginError{ID: plugin}
	}
	plan, err := c.begin(h, dir, global)
	if err != nil {
		return nil, err
	}
	if plan.After, err = plan.wanted(global); err != nil {
		return nil, err
	}
	plan.Doubtful = plan.Before != nil && !plan.Before.equal(plan.After)
	plan.noteReach(global)
	if plan.off(plan.After) {
		plan.notef("The server is switched off in %s: switch it on there.", c.Title)
	}
	plan.noteOthers()
	return plan, leftAlone(plan.keeper.prepare(plan))
}

// Disconnect plans to take out an entry of ours. Where connect replaced another
// in a file, that one comes back as After.
func (c *Client) Disconnect(h host.Host, dir string, global bool) (*Plan, error) {
	plan, err := c.begin(h, dir, global)
	if err != nil {
		return nil, err
	}
	plan.removing = true
	plan.noteOthers()
	switch {
	case plan.Before == nil:
		return plan, nil
	case !plan.Before.ours(h):
		return nil, fmt.Errorf("the %s entry in %s does not start %s, so it was left alone", serverName, plan.Path, self.Name)
	}
	wanted, _ := plan.wanted(global)
	plan.Doubtful = !plan.Before.equal(wanted)
	if err := plan.keeper.prepare(plan); err != nil {
		return nil, leftAlone(err)
	}
	if plan.After != nil {
		plan.notef("The entry that connect replaced comes back.")
	}
	return plan, nil
}

// noteReach says where the entry serves more, or less, than was asked.
func (plan *Plan) noteReach(global bool) {
	c := plan.Client
	_, onPath := plan.host.LookPath(self.Name)
	switch {
	case plan.Scope == Project && !onPath:
		plan.notef("%s is not on PATH, so %s will not find it. A file that teams commit gets no path of this machine: put the program on PATH, or use --global instead.", self.Name, c.Title)
	case c.blind && global:
		plan.notef("%s names no project, so this entry describes no project's libraries. Without --global it is tied to one.", c.Title)
	case c.blind:
		plan.notef("%s has no projects of its own, so every conversation gets this project's libraries.", c.Title)
	case c == &vsCode && global:
		plan.notef("%s refuses to start this entry where it cannot fill in %s, as in a window with no folder. A project's own entry always can.", c.Title, c.placeholder)
	case plan.Scope == User && !global:
		plan.notef("%s adds servers for all projects. Each gets the libraries of the folder that it is started in.", c.Title)
	}
}

// noteOthers points at entries that the command does not touch, but that count.
func (plan *Plan) noteOthers() {
	hides := true
	for _, other := range plan.Client.Places(plan.host, plan.dir) {
		entry, _, _ := other.read()
		switch {
		case other.Scope == plan.Scope:
			hides = false
		case plan.removing && entry.ours(plan.host) && other.readOnly:
			plan.notef("%s still starts lcp; that entry was not made by connect.", other.short())
		case plan.removing && entry.ours(plan.host):
			plan.notef("It is still connected in the %s scope: %s removes that.", other.Scope, other.commandLine("disconnect"))
		case !plan.removing && hides && entry != nil && !entry.ours(plan.host):
			plan.notef("In this project, another %s entry wins over this one: that of the %s scope, in %s.", serverName, other.Scope, other.short())
		}
	}
	if plugin := plan.Client.runningPlugin(plan.host, plan.dir); plugin != "" {
		plan.notef("The plugin %s is enabled, and still starts lcp.", plugin)
	}
}
