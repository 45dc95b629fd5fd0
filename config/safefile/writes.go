package safefile

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/config/host"
)

// Write is a change that was made to one file and has not been undone.
type Write struct {
	Change
	Time time.Time
	// NewDirs are the folders that it created, deepest first.
	NewDirs []string
}

// Writes lists what the histories of all projects hold of one file, newest
// first. A backup that cannot be read says nothing.
func (s Store) Writes(path string) (writes []Write) {
	projects, _ := os.ReadDir(s.dir)
	for _, project := range projects {
		h := history{dir: filepath.Join(s.dir, project.Name())}
		names, _ := h.names()
		for _, name := range slices.Backward(names) {
			r, _ := load(filepath.Join(h.dir, name))
			for _, m := range r.Moves {
				if m.From == m.To && samePlace(m.To, path) {
					writes = append(writes, Write{Change: m.changes()[0], Time: r.Time, NewDirs: m.NewDirs})
				}
			}
		}
	}
	slices.SortStableFunc(writes, func(a, b Write) int { return b.Time.Compare(a.Time) })
	return writes
}

// samePlace also knows a file that is reached through a link to its project.
func samePlace(a, b string) bool {
	return a == b || host.SameFile(a, b)
}
