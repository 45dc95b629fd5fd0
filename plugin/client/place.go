package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/config/safetext"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/self"
	"lcp-configure/probe/repair"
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

// ScopeOf is the scope that --global or --shared asks for. With neither it is empty, which means the client's default.
func ScopeOf(global, shared bool) Scope {
	switch {
	case global:
		return User
	case shared:
		return Project
	}
	return ""
}

// Place is a list of servers that a client reads.
type Place struct {
	Client *Client
	Scope  Scope
	Path   string

	format format
	// readOnly marks a place that is checked, but that connect never picks.
	readOnly bool
	host     host.Host
	dir      string
}

// A format reads and changes the entry in one kind of file.
type format interface {
	// entry finds it in the file's bytes, which are nil if there is no file.
	entry(p Place, file []byte) (Entry, error)
	// prepare sets the plan's apply function, unless there is nothing to do.
	prepare(plan *Plan) error
	// change reads a step of the history, if it changed this client's entry in this scope.
	change(p Place, step safefile.Step) (change entryChange, found bool)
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
	entry, err = p.format.entry(p, file)
	return entry, file, err
}

// disabled reports whether the entry is switched off.
func (p Place) disabled(entry Entry) bool {
	return entry.disabled() || p.Client.disabledOutsideEntry != nil && p.Client.disabledOutsideEntry(p)
}

// clientError is the client's reason for not reading a file that we can read.
func (p Place) clientError(file []byte) error {
	servers, isJSON := p.format.(jsonFile)
	if !isJSON {
		return nil
	}
	doc, err := servers.parse(p.Path, file)
	if err != nil {
		return err
	}
	return servers.unsupported(p, doc)
}

// target is the place that connect and disconnect change. With no scope, it is the client's default.
func (c *Client) target(h host.Host, dir string, scope Scope) (Place, error) {
	all := c.places(h, dir)
	at := slices.IndexFunc(all, func(p Place) bool { return !p.readOnly && (scope == "" || p.Scope == scope) })
	if at < 0 {
		return Place{}, fmt.Errorf("%s has no file for a team that connect can write; leave out --shared", c.Title)
	}
	for _, p := range c.Places(h, dir) {
		if p.Scope == all[at].Scope {
			return p, nil
		}
	}
	return Place{}, ErrNoProject
}

// newEntry is the entry that connect writes here.
func (p Place) newEntry(global bool) (Entry, error) {
	c := p.Client
	command, args := self.Name, []string{"serve"}
	var err error
	if p.Scope != Project {
		command, err = self.Path(p.host)
		err = errors.Join(err, p.checkLiteral(command, c.expansion))
	}
	switch {
	case c.placeholder != "":
		args = append(args, "--project", c.placeholder)
	case !c.noProjects || global:
	case !p.host.CanBeProject(p.dir):
		return nil, ErrNoProject
	default:
		args = append(args, "--project", p.dir)
		err = errors.Join(err, p.checkLiteral(p.dir, inBraces)) // serve takes ${...} for a placeholder that was not filled
	}
	return c.entry(command, args), err
}

func (p Place) checkLiteral(path string, expands expansion) error {
	if expands != nil && expands().MatchString(path) {
		return fmt.Errorf("%s cannot go into an entry for %s: its $ would be read as a variable; move or rename it", path, p.Client.Title)
	}
	return nil
}

func (p Place) shortPath() string { return p.host.Shorten(p.dir, p.Path) }

// commandArgs are those of the command that changes this place.
func (p Place) commandArgs(verb string) []string {
	switch {
	case p.Scope == User && !p.Client.noProjects:
		return []string{verb, p.Client.Name, "--global"}
	case p.Scope == Project && p.Client.localFolder != nil:
		return []string{verb, p.Client.Name, "--shared"}
	}
	return []string{verb, p.Client.Name}
}

// commandLine quotes a command of ours for a sentence. It names the project unless the shell is there.
func (p Place) commandLine(args ...string) string {
	named, _ := p.host.NamedProject("")
	if cmp.Or(named, p.host.Getenv("PWD")) != p.dir && !slices.Contains(args, "--global") {
		args = append(slices.Clip(args), "--project", p.dir)
	}
	return p.quoted(args...)
}

func (p Place) quoted(args ...string) string {
	return "'" + self.Name + " " + safetext.Command(p.host.OS, args...) + "'"
}
