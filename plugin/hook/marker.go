package hook

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"lcp-configure/config/host"
)

// markerTTL is how long a marker is kept. A conversation that is resumed later is reminded again.
const markerTTL = 7 * 24 * time.Hour

func markerDir(h host.Host) string { return filepath.Join(h.CacheDir(), "conversations") }

func markerPath(h host.Host, session string) string {
	name := sha256.Sum256([]byte(session)) // an id may be anything
	return filepath.Join(markerDir(h), hex.EncodeToString(name[:16]))
}

func isMarked(h host.Host, session string) bool { return host.Exists(markerPath(h, session)) }

// mark records that a conversation needs no reminder, and reports whether this call
// created the marker. Of concurrent calls only one does. If the marker cannot be
// written it reports false, or else every write would be denied.
func mark(h host.Host, session string) (first bool) {
	if os.MkdirAll(markerDir(h), 0o700) != nil {
		return false
	}
	marker, err := os.OpenFile(markerPath(h, session), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return false
	}
	_ = marker.Close()
	return true
}

func pruneMarkers(h host.Host) {
	entries, _ := os.ReadDir(markerDir(h))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > markerTTL {
			_ = os.Remove(filepath.Join(markerDir(h), entry.Name()))
		}
	}
}
