package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/self"
	"lcp-configure/probe/doctor/repair"
)

// serverName is the name of our entry in every client.
const serverName = claude.ServerName

// maxFileSize is that of the largest of the clients' files.
const maxFileSize = claude.MaxStateFile

// ErrNoProject means that an entry for one project was asked for where there can be none.
var ErrNoProject = repair.ErrNoProject

// Scope says whom an entry serves.
type Scope string

// The scopes.
const (
	Local   Scope = "local"   // this project, in a file of the user's own
	Project Scope = "project" // this project, in a file that teams commit
	User    Scope = "user"    // every project
)

// Place is a list of servers that a client reads.
type Place struct {
	Client *Client
	Scope  Scope
	Path   string

	keeper keeper
	// readOnly marks a place that is checked, but that connect never picks.
	readOnly bool
	host     host.Host
	dir      string
}

// A keeper reads and changes the entry in one kind of file.
type keeper interface {
	// entry finds it in the file's bytes, which are nil if there is no file.
	entry(p Place, file []byte) (Entry, error)
	// prepare gives the plan its way of being applied, unless there is nothing to do.
	prepare(plan *Plan) error
}

// MalformedError is a client's file that cannot be understood. It never quotes the file.
type MalformedError struct {
	Path         string
	Line, Column int
	Cause        string
}

func (e *MalformedError) Error() string {
	return fmt.Sprintf("%s, line %d, column %d: %s", e.Path, e.Line, e.Column, e.Cause)
}

func (p Place) read() (entry Entry, file []byte, err error) {
	file, err = safefile.Read(p.Path, maxFileSize)
	if err != nil && !safefile.Absent(err) {
		return nil, nil, err
	}
	entry, err = p.keeper.entry(p, file)
	return entry, file, err
}

// off reports whether the client would leave this place's entry alone.
func (p Place) off(entry Entry) bool {
	return entry.disabled() || p.Client.switchedOff != nil && p.Client.switchedOff(p)
}

// refusal is the client's reason for not reading a file that we can read.
func (p Place) refusal(file []byte) error {
	keeper, isJSON := p.keeper.(jsonFile)
	if !isJSON {
		return nil
	}
	doc, err := keeper.parse(p.Path, file)
	if err != nil {
		return err
	}
	return keeper.objection(p, doc)
}

// target is the place that connect and disconnect change.
func (c *Client) target(h host.Host, dir string, global bool) (Place, error) {
	writable := func(p Place) bool { return !p.readOnly && (!global || p.Scope == User) }
	all := c.places(h, dir)
	scope := all[slices.IndexFunc(all, writable)].Scope
	for _, p := range c.Places(h, dir) {
		if p.Scope == scope {
			return p, nil
		}
	}
	return Place{}, ErrNoProject
}

// wanted is the entry that connect writes here.
func (p Place) wanted(global bool) (Entry, error) {
	c := p.Client
	d := c.template
	d.Command, d.Args = self.Name, []string{"serve"}
	var err error
	if p.Scope != Project {
		d.Command, err = self.Path(p.host)
		err = errors.Join(err, p.literal(d.Command, c.expansion))
	}
	switch {
	case c.placeholder != "":
		d.Args = append(d.Args, "--project", c.placeholder)
	case !c.blind || global:
	case !p.host.CanBeProject(p.dir):
		return nil, ErrNoProject
	default:
		d.Args = append(d.Args, "--project", p.dir)
		err = errors.Join(err, p.literal(p.dir, inBraces)) // serve takes ${...} for a placeholder that was not filled
	}
	return d.entry(), err
}

func (p Place) literal(path string, expands expansion) error {
	if expands != nil && expands().MatchString(path) {
		return fmt.Errorf("%s cannot go into an entry for %s: its $ would be read as a variable; move or rename it", path, p.Client.Title)
	}
	return nil
}

func (p Place) history() (safefile.Store, string) {
	return safefile.NewStore(p.host), repair.HistoryKey(p.dir)
}

func (p Place) short() string { return p.host.Shorten(p.dir, p.Path) }

// commandArgs are those of the command that changes this place.
func (p Place) commandArgs(verb string) []string {
	if p.Scope == User && !p.Client.blind {
		return []string{verb, p.Client.Name, "--global"}
	}
	return []string{verb, p.Client.Name}
}

func (p Place) commandLine(verb string) string {
	return "'" + self.Name + " " + strings.Join(p.commandArgs(verb), " ") + "'"
}
