package client

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/doctor/repair"
)

// An entry that connect displaces stays in the backup of that write. The backup
// is labelled so that it is not pruned until disconnect has restored the entry.

// entryChange is a step of the history that changed an lcp entry.
type entryChange struct {
	safefile.Step
	before, after Entry
	file          safefile.Change // zero unless we wrote the file
	folder        string          // the project's folder at the time; empty in the user scope
}

// MovedError means that a displaced entry belongs to a folder that is gone, and
// nothing shows whether this project is that folder.
type MovedError struct{ Folders []string }

func (e *MovedError) Error() string {
	return "connect replaced an lcp entry in a project that is no longer at " + strings.Join(e.Folders, " or ")
}

// fileChange reads a step as a change of this place's file, in any project.
func (p Place) fileChange(step safefile.Step) (change entryChange, found bool) {
	if len(step.Changes) != 1 {
		return change, false
	}
	change = entryChange{Step: step, file: step.Changes[0]}
	found = samePath(change.file.Path, p.Path)
	if p.Scope == Project {
		folder, sameName := strings.CutSuffix(change.file.Path, strings.TrimPrefix(p.Path, p.dir))
		change.folder, found = folder, found || sameName
	}
	if found {
		change.before, _ = p.format.entry(p, change.file.Before)
		change.after, _ = p.format.entry(p, change.file.After)
	}
	return change, found
}

func samePath(a, b string) bool { return a == b || host.SameFile(a, b) }

// displaces reports whether connect replaced an entry that it could not write again.
func (p Place) displaces(before, after Entry) bool {
	return before != nil && p.Client.generated(after) && !p.regenerable(before)
}

// regenerable reports whether an entry is ours and holds nothing of the user's.
func (p Place) regenerable(entry Entry) bool { return entry.ours(p.host) && p.Client.generated(entry) }

// entryHistory holds the changes to one client's scope in all projects, newest first.
type entryHistory struct {
	Place
	changes []entryChange
}

func (p Place) history() entryHistory {
	h := entryHistory{Place: p}
	for _, step := range safefile.NewStore(p.host).Steps() {
		if change, found := p.format.change(p, step); found {
			h.changes = append(h.changes, change)
		}
	}
	return h
}

func (h entryHistory) where(keep func(entryChange) bool) []entryChange {
	return slices.DeleteFunc(slices.Clone(h.changes), func(c entryChange) bool { return !keep(c) })
}

// unrestored reports whether the change displaced an entry that has not been restored.
func (h entryHistory) unrestored(c entryChange) bool {
	// A step that was killed while the client's own command ran has no outcome.
	displaced := h.displaces(c.before, c.after) || c.Pending && c.Keep && c.before != nil
	return displaced && !slices.ContainsFunc(h.changes, func(later entryChange) bool {
		restores := later.Time.After(c.Time) && later.sameFolder(c) && later.after.equal(c.before)
		return !later.Pending && (restores || slices.Contains(later.Releases, c.ID))
	})
}

func (c entryChange) sameFolder(other entryChange) bool {
	if c.FolderID != "" && other.FolderID != "" {
		return c.FolderID == other.FolderID
	}
	return samePath(c.folder, other.folder)
}

// folderGone reports whether the project has been moved or deleted since the change.
func (c entryChange) folderGone() bool {
	return !host.Exists(c.folder) || c.FolderID != "" && c.FolderID != safefile.FolderID(c.folder)
}

// ofProject picks this project's changes, those from before it was moved included.
// If it cannot tell, it also returns the folders that it may have been moved from.
func (h entryHistory) ofProject(file []byte, movedFrom string) (own []entryChange, candidates []string) {
	if h.Scope == User {
		return h.changes, nil
	}
	here := entryChange{Step: safefile.Step{Label: h.label()}, folder: h.folder()}
	isOwn := func(c entryChange) bool {
		sharesFile := !samePath(c.folder, here.folder) && host.SameFile(c.file.Path, h.Path)
		return c.sameFolder(here) || sharesFile || movedFrom != "" && samePath(c.folder, movedFrom)
	}
	own = h.where(isOwn)
	if slices.ContainsFunc(own, func(c entryChange) bool { return !c.before.ours(h.host) || !c.after.ours(h.host) }) {
		return own, nil // it was connected or disconnected here
	}
	if writer, found := h.writerOf(file); found {
		return h.where(func(c entryChange) bool { return isOwn(c) || c.sameFolder(writer) }), nil
	}
	for _, c := range h.changes {
		if h.unrestored(c) && c.folderGone() && !slices.Contains(candidates, c.folder) {
			candidates = append(candidates, c.folder)
		}
	}
	return own, candidates
}

// writerOf finds the change that wrote this very file, by its bytes and its modification time, which a move keeps.
func (h entryHistory) writerOf(file []byte) (writer entryChange, found bool) {
	info, err := os.Stat(h.Path)
	if err != nil {
		return writer, false
	}
	distance := func(c entryChange) time.Duration { return info.ModTime().Sub(c.Time).Abs() }
	matches := h.where(func(c entryChange) bool {
		// The time is exact only if the step had a label, and the file system kept the fraction.
		exact := c.Folder != "" && info.ModTime().Nanosecond() != 0
		return bytes.Equal(c.file.After, file) && (distance(c) < time.Microsecond || !exact && distance(c) < 2*time.Second)
	})
	if len(matches) == 0 {
		return writer, false
	}
	return slices.MinFunc(matches, func(a, b entryChange) int { return cmp.Compare(distance(a), distance(b)) }), true
}

// planRestore sets After to the newest entry that this project's connections displaced, if there is one.
func (plan *Plan) planRestore(options DisconnectOptions) error {
	history := plan.history()
	own, candidates := history.ofProject(plan.file, options.MovedFrom)
	if options.MovedFrom != "" && !slices.ContainsFunc(own, history.unrestored) {
		return fmt.Errorf("no entry that connect replaced is kept for %s", options.MovedFrom)
	}
	if len(candidates) > 0 && plan.Before != nil && !options.NotMoved {
		return &MovedError{Folders: candidates}
	}
	for _, folder := range candidates {
		plan.notef("An entry that connect replaced in %s is kept. If this is that project, %s restores it.",
			folder, plan.commandLine(append(plan.commandArgs("disconnect"), "--moved-from", folder)...))
	}
	for _, c := range own {
		unrestored := history.unrestored(c)
		if unrestored && plan.After == nil && !c.before.equal(plan.Before) {
			plan.After, plan.displacedFrom = c.before, c.file.Before
		}
		// A copy of a project leaves the original its backup.
		inUseElsewhere := plan.Scope != User && !c.folderGone() && !samePath(c.folder, plan.folder()) && !host.SameFile(c.file.Path, plan.Path)
		switch {
		case unrestored && !c.before.equal(plan.After) && !c.before.equal(plan.Before):
			plan.notef("An older entry that connect replaced is kept in %s.", c.Backup)
		case c.Keep && !inUseElsewhere:
			plan.releases = append(plan.releases, c.ID)
		}
	}
	plan.origin = plan.findOrigin(own)
	return nil
}

// origin is the write that began the connection which a plan ends.
type origin struct {
	entryChange
	// intact says that nobody else has changed the file since, so that its earlier bytes can be restored.
	intact bool
}

func (plan *Plan) findOrigin(changes []entryChange) *origin {
	expected, intact := plan.file, true
	for _, c := range changes {
		if !c.after.ours(plan.host) {
			break
		}
		intact = intact && bytes.Equal(c.file.After, expected)
		if c.before.equal(plan.After) {
			return &origin{entryChange: c, intact: intact}
		}
		expected = c.file.Before
	}
	return nil
}

// folder is the one that this place's entry belongs to; empty in the user scope.
func (p Place) folder() string {
	switch p.Scope {
	case Local:
		return p.Client.localFolder(p.dir)
	case Project:
		return p.dir
	}
	return ""
}

func (p Place) label() safefile.Label {
	return safefile.Label{Folder: p.folder(), FolderID: safefile.FolderID(p.folder())}
}

// store returns the store for the plan's step, and the project whose history gets it.
func (plan *Plan) store() (store safefile.Store, project string) {
	label := plan.label()
	label.Keep = !plan.removing && plan.displaces(plan.Before, plan.After)
	label.Releases = plan.releases
	return safefile.NewStore(plan.host).WithLabel(label), repair.HistoryKey(plan.dir)
}

// planWrite makes the plan write these bytes or, given nil, delete the file and the folders that connect made for it.
func (plan *Plan) planWrite(file []byte) {
	_, notLink := os.Readlink(plan.Path)
	change := safefile.Change{Path: plan.Path, Before: plan.file, After: file}
	if target, err := filepath.EvalSymlinks(plan.Path); file == nil && notLink == nil && err == nil {
		change.Path = target // the link is the user's, and was dangling before
	}
	plan.apply = func(context.Context) error {
		store, project := plan.store()
		if err := store.Apply(project, change); err != nil || plan.origin == nil {
			return err
		}
		dir := plan.Path
		for range plan.origin.NewDirs { // counted, since the project may have moved
			dir = filepath.Dir(dir)
			_ = os.Remove(dir) // fails if it is not empty
		}
		return nil
	}
}
