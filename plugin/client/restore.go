package client

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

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
		sameEntry := samePath(c.folder, plan.folder()) || host.SameFile(c.file.Path, plan.Path)
		switch {
		case unrestored && !c.before.equal(plan.After) && !c.before.equal(plan.Before):
			plan.notef("An older entry that connect replaced is kept in %s.", c.Backup)
		case c.Keep && (sameEntry || c.folderGone()):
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
