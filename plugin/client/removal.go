package client

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// Removal is the plan to end every connection that connect made, in any project.
type Removal struct {
	// Restores give back an entry that connect displaced. Removes only take ours out.
	Restores, Removes []*Plan
	// Unrestorable are the displaced entries that no plan gives back.
	Unrestorable []Displaced
	// Failures say why a connection cannot be ended.
	Failures []error
}

// Displaced is an entry that connect replaced, and that only a backup holds.
type Displaced struct {
	Place
	Backup string
	// FolderGone says that the project has been moved or deleted.
	FolderGone bool
	// RestoreCommand is the quoted command that restores it in the project's new folder.
	RestoreCommand string
}

// Describe names the place in a sentence, whatever project it is in.
func (p Place) Describe() string {
	if p.Scope == Local {
		return fmt.Sprintf("%s (local scope of %s)", p.Client.Title, p.dir)
	}
	return fmt.Sprintf("%s (%s)", p.Client.Title, p.Path)
}

// PlanRemoval finds the connections in the backups. The project in dir is
// searched too, since it may have been connected before it was moved there.
func PlanRemoval(h host.Host, dir string) Removal {
	var places []Place
	add := func(p Place) {
		if !slices.ContainsFunc(places, p.sameList) {
			places = append(places, p)
		}
	}
	type placedChange struct {
		place  Place
		change entryChange
	}
	var replacements []placedChange
	for _, step := range safefile.NewStore(h).Steps() {
		p, change, found := placeOf(h, step)
		if !found {
			continue
		}
		add(p)
		if change.before != nil {
			replacements = append(replacements, placedChange{place: p, change: change})
		}
	}
	for _, c := range All {
		for _, p := range c.Places(h, dir) {
			if !p.readOnly {
				add(p)
			}
		}
	}
	var removal Removal
	for _, p := range places {
		removal.plan(p)
	}
	for _, replaced := range replacements {
		removal.noteUnrestorable(replaced.place, replaced.change)
	}
	return removal
}

// sameList reports whether two places are one list of servers.
func (p Place) sameList(other Place) bool {
	sameFile := p.Client == other.Client && samePath(p.Path, other.Path)
	if p.Scope == Local || other.Scope == Local {
		return sameFile && p.Scope == other.Scope && p.folder() == other.folder() // each spelling has a list of its own
	}
	return sameFile
}

// plan adds the end of the connection in one place, if connect made one there.
func (r *Removal) plan(p Place) {
	if p.Scope != User && !host.Exists(p.dir) {
		return
	}
	entry, file, err := p.read()
	own, _ := p.history().ofProject(file, "")
	connected := len(own) > 0 && (own[0].Pending || p.regenerable(own[0].after))
	if !connected || entry != nil && !entry.ours(p.host) {
		return
	}
	var plan *Plan
	if err == nil {
		plan, err = p.disconnect(DisconnectOptions{NotMoved: true})
	}
	switch {
	case err != nil:
		r.Failures = append(r.Failures, fmt.Errorf("%s cannot be disconnected: %w", p.Describe(), err))
	case !plan.Needed():
	case plan.After != nil:
		r.Restores = append(r.Restores, plan)
	default:
		r.Removes = append(r.Removes, plan)
	}
}

// Edited reports whether the entry that the plan takes out holds something that connect did not write.
func (plan *Plan) Edited() bool { return plan.Before != nil && !plan.regenerable(plan.Before) }

func (r *Removal) noteUnrestorable(p Place, c entryChange) {
	now, _, _ := p.read()
	planned := slices.ContainsFunc(r.Restores, func(plan *Plan) bool { return slices.Contains(plan.releases, c.ID) })
	if planned || now.equal(c.before) || !p.history().unrestored(c) {
		return
	}
	r.Unrestorable = append(r.Unrestorable, Displaced{
		Place: p, Backup: c.Backup, FolderGone: p.Scope != User && c.folderGone(),
		RestoreCommand: p.quoted(append(p.commandArgs("disconnect"), "--moved-from", c.folder)...),
	})
}

// placeOf finds the place whose entry a step changed. The variables that
// moved a client's files at the time, such as CODEX_HOME, may be unset by now.
func placeOf(h host.Host, step safefile.Step) (Place, entryChange, bool) {
	for _, p := range candidatePlaces(h, step) {
		change, found := p.format.change(p, step)
		if found && (change.before.ours(h) || change.after.ours(h)) {
			return p, change, true
		}
	}
	return Place{}, entryChange{}, false
}

// candidatePlaces are the places that a step may have changed, the likeliest first.
func candidatePlaces(h host.Host, step safefile.Step) []Place {
	if step.Action != nil {
		edit, err := ClaudeEditOf(*step.Action)
		if err != nil {
			return nil
		}
		p := claudeCode.userPlace(h, edit.StateFile)
		if edit.Scope != User {
			p.Scope, p.dir = edit.Scope, cmp.Or(step.Folder, edit.Dir)
		}
		if host.Exists(edit.Dir) { // where claude ran; a bare repository is the key of its worktrees
			p.dir = edit.Dir
		}
		return []Place{p}
	}
	if len(step.Changes) != 1 {
		return nil
	}
	path := step.Changes[0].Path
	var user, project, relocated []Place
	for _, c := range All {
		usual := c.userPlace(h, "")
		user = append(user, usual)
		for _, dir := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
			if p, err := c.target(h, dir, Project); err == nil && p.Path == path {
				project = append(project, p)
			}
		}
		if filepath.Base(usual.Path) == filepath.Base(path) {
			relocated = append(relocated, c.userPlace(h, path))
		}
	}
	return slices.Concat(user, project, relocated)
}

// userPlace is the client's place for all projects, with its file at path if that is not empty.
func (c *Client) userPlace(h host.Host, path string) Place {
	p, _ := c.target(h, h.Home(), User) // every client has this scope
	if path == "" || path == p.Path {
		return p
	}
	p.Path = path
	if c.withFile != nil {
		p.host = c.withFile(h, path)
	}
	return p
}
