package probe

import (
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/filecache"
)

// maxNotes bounds the record of a start.
const maxNotes = 20

// LastStart is what happened when serve last ran in a project. Clients hide a
// server's stderr, so doctor shows this in its place.
type LastStart struct {
	Time time.Time `json:"time"`
	// Launcher is the one that served; empty if none did.
	Launcher []string `json:"launcher,omitempty"`
	Scan     string   `json:"scan,omitempty"`
	// Notes say what was passed over or went wrong, one line each.
	Notes []string `json:"notes,omitempty"`
	// Failure is the first cause and its fix, if every launcher failed. A start that was only slow has none.
	Failure string `json:"failure,omitempty"`
}

func lastStartSlot(h host.Host, dir string) filecache.Slot[LastStart] {
	return filecache.At[LastStart](h, "starts", dir)
}

// Save replaces the project's record, keeping the latest notes and no secrets.
func (start LastStart) Save(h host.Host, dir string) {
	notes := start.Notes[max(0, len(start.Notes)-maxNotes):]
	start.Notes = make([]string, len(notes))
	for i, note := range notes {
		start.Notes[i] = shorten(safetext.Mask(note), 2*maxSummary)
	}
	start.Failure = safetext.Mask(start.Failure)
	lastStartSlot(h, host.Canonical(dir)).Store(start, start.Time)
}

// LoadLastStart returns the project's record.
func LoadLastStart(h host.Host, dir string) (start LastStart, found bool) {
	if start, found := lastStartSlot(h, host.Canonical(dir)).Load(); found {
		return start, true
	}
	return lastStartSlot(h, dir).Load() // earlier releases kept it under the folder as it was spelt
}
