package client

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"lcp-configure/config/safefile"
)

// origin is how a file was before connect first put our entry into it.
type origin struct {
	safefile.Write
	// replaced is the entry that had our name, if one did.
	replaced Entry
	// intact says that nobody else has changed the file since.
	intact bool
}

func (plan *Plan) origin() (found origin, known bool) {
	store, _ := plan.history()
	expected, intact := plan.file, true
	for _, write := range store.Writes(plan.Path) {
		before, _ := plan.keeper.entry(plan.Place, write.Before)
		after, _ := plan.keeper.entry(plan.Place, write.After)
		if !after.ours(plan.host) {
			break
		}
		intact = intact && bytes.Equal(write.After, expected)
		if !before.ours(plan.host) {
			return origin{Write: write, replaced: before, intact: intact}, true
		}
		expected = write.Before
	}
	return origin{}, false
}

// restore makes the plan give back the original bytes.
func (plan *Plan) restore(from origin) {
	plan.After = from.replaced
	plan.write(from.Before, from.NewDirs)
}

// write makes the plan leave these bytes or, given nil, no file and none of the folders made for it.
func (plan *Plan) write(file []byte, newDirs []string) {
	_, notLink := os.Readlink(plan.Path)
	change := safefile.Change{Path: plan.Path, Before: plan.file, After: file}
	if target, err := filepath.EvalSymlinks(plan.Path); file == nil && notLink == nil && err == nil {
		change.Path = target // the link is the user's, and led nowhere before
	}
	plan.apply = func(context.Context) error {
		store, history := plan.history()
		if err := store.Apply(history, change); err != nil {
			return err
		}
		for _, dir := range newDirs {
			_ = os.Remove(dir) // fails, rightly, while it holds anything
		}
		return nil
	}
}
