package client

import (
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/repair"
)

// An entry that connect displaces stays in the backup of that write. The backup
// is labelled so that it is not pruned until disconnect has restored the entry.
// So is that of a new connection, which is how uninstall finds it.

// entryChange is a step of the history that changed an lcp entry.
type entryChange struct {
	safefile.Step
	before, after Entry
	file          safefile.Change // zero unless we wrote the file
	folder        string          // the project's folder at the time; empty in the user scope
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
	label.Keep = !plan.removing && (plan.Before == nil || plan.displaces(plan.Before, plan.After))
	label.Releases = plan.releases
	return safefile.NewStore(plan.host).WithLabel(label), repair.HistoryKey(plan.dir)
}
