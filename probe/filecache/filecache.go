// Package filecache caches a value for as long as the files that it depends on are
// unchanged. A missing, corrupt or unwritable cache costs time, never a result.
package filecache

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// maxIdle is how long an entry stays after it was last written.
const maxIdle = 30 * 24 * time.Hour

// maxEntrySize is far above any entry of ours.
const maxEntrySize = 16 << 20

// Slot is one cache entry.
type Slot[T any] struct {
	path string
}

type entry[T any] struct {
	Watched []string `json:"watched"`
	Stamp   string   `json:"stamp"`
	Value   T        `json:"value"`
}

// At returns the slot for a kind of value. The key is what the value depends on, apart from files.
func At[T any](h host.Host, kind string, key ...any) Slot[T] {
	return Slot[T]{path: filepath.Join(h.CacheDir(), kind, Hash(key...)+".json")}
}

// Load returns the cached value, if its watched files are unchanged.
func (s Slot[T]) Load() (value T, found bool) {
	var stored entry[T]
	data, err := safefile.Read(s.path, maxEntrySize)
	if err != nil || json.Unmarshal(data, &stored) != nil || stored.Stamp != Stamp(stored.Watched...) {
		return value, false
	}
	return stored.Value, true
}

// Store caches a value whose computation began at started. If a watched file
// has changed since, the value may describe either state and is not cached.
func (s Slot[T]) Store(value T, started time.Time, watched ...string) {
	stamp, latest := stampFiles(watched)
	if latest.After(started) {
		return
	}
	data, err := json.Marshal(entry[T]{Watched: watched, Stamp: stamp, Value: value})
	if err != nil || safefile.WriteCache(s.path, data) != nil {
		return
	}
	prune(filepath.Dir(s.path))
}

// Drop deletes the entry.
func (s Slot[T]) Drop() { _ = os.Remove(s.path) }

func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxIdle {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Stamp changes when any of the files, or the entries of any of the folders,
// is changed, replaced, created or removed.
func Stamp(paths ...string) string {
	stamp, _ := stampFiles(paths)
	return stamp
}

func stampFiles(paths []string) (stamp string, latest time.Time) {
	states := make([]string, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			changed := changeTime(info)
			states[i] = fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano(), changed.UnixNano())
			if changed.After(latest) {
				latest = changed
			}
		}
	}
	return Hash(paths, states), latest
}

// Hash returns a short digest of values that JSON can hold.
func Hash(values ...any) string {
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode(values); err != nil {
		panic(err) // a key of the wrong type is a bug, and would make all keys collide
	}
	return hex.EncodeToString(digest.Sum(nil)[:12])
}
