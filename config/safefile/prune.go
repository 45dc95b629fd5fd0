package safefile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// maxMissing is how long a history outlives its project.
	maxMissing = 90 * 24 * time.Hour
	// maxUnmounted replaces it when the project's parent is missing or empty too, as on a disk that is not mounted.
	maxUnmounted = 365 * 24 * time.Hour
	// missingMarker is a file in a history. Its time is when the project was first found missing.
	missingMarker = "missing"
	// statTimeout keeps an unreachable network mount from delaying a write.
	statTimeout = time.Second
)

// expire deletes the named records, except those to keep. A step that released
// others takes them with it, since it can no longer be undone.
func (h history) expire(names []string) {
	for _, r := range h.load(names) {
		if !r.pending() {
			for _, id := range r.Releases {
				h.deleteReleased(id)
			}
		}
		if !r.Keep {
			_ = os.Remove(r.path)
		}
	}
}

func (h history) deleteReleased(id StepID) {
	folder, _, _ := strings.Cut(string(id), "/")
	for _, r := range (history{dir: filepath.Join(filepath.Dir(h.dir), folder)}).records() {
		if r.id() == id {
			_ = os.Remove(r.path)
		}
	}
}

// pruneDeletedProjects expires the history of each project that every write has found missing for a long time.
func (s Store) pruneDeletedProjects() {
	deadline := time.Now().Add(statTimeout)
	for _, h := range s.histories() {
		names, _ := h.names()
		marker := filepath.Join(h.dir, missingMarker)
		newest := h.load(names[max(0, len(names)-1):])
		if len(newest) == 0 {
			continue
		}
		answer := make(chan time.Duration, 1)
		go func() { answer <- retention(newest[0].Project) }()
		var limit time.Duration
		select {
		case limit = <-answer:
		case <-time.After(time.Until(deadline)):
			return
		}
		switch info, err := os.Lstat(marker); {
		case limit == 0:
			_ = os.Remove(marker)
		case err != nil:
			_ = WriteCache(marker, nil)
		case time.Since(info.ModTime()) > limit:
			h.expire(names)
			_ = os.Remove(marker)
			_ = os.Remove(h.dir) // fails while it holds a step to keep
		}
	}
}

// retention is how long a missing project's history stays, or 0 if the project is not missing.
func retention(project string) time.Duration {
	// JSON has altered a path that is not UTF-8, so it cannot be looked up.
	if _, err := os.Stat(project); !Absent(err) || strings.ContainsRune(project, '\ufffd') {
		return 0
	}
	if siblings, _ := os.ReadDir(filepath.Dir(project)); len(siblings) == 0 {
		return maxUnmounted
	}
	return maxMissing
}

// removeTempFiles deletes what killed writers left in dir. The caller holds the store's lock.
func removeTempFiles(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isTempName(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// cleanUp deletes temporary files wherever this project's unfinished steps, or the next one, may have left any.
func (h history) cleanUp(names []string, next []move) {
	moves := slices.Clone(next)
	finished := func(name string) bool { return !strings.HasSuffix(name, pendingSuffix) }
	for _, r := range h.load(slices.DeleteFunc(slices.Clone(names), finished)) {
		moves = append(moves, r.Moves...)
	}
	for _, m := range moves {
		if target, err := followLinks(m.To); err == nil {
			removeTempFiles(filepath.Dir(target))
		}
	}
	for _, dir := range []string{h.project, h.dir, filepath.Dir(h.dir)} {
		removeTempFiles(dir)
	}
}
