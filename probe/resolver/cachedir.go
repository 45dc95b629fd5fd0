package resolver

import (
	"os"
	"path/filepath"
	"time"

	"lcp-configure/probe/library"
)

// cacheDir is one server's --cache-dir. It holds a library's scan only for the length of a call,
// so lcp never answers from it by its own rules. The empty value means --no-cache.
type cacheDir string

// maxIdle is how long the folder of a server that was killed stays. A live one makes its own again.
const maxIdle = 24 * time.Hour

func makeCacheDir(cache string) cacheDir {
	servers := filepath.Join(cache, "servers")
	if os.MkdirAll(servers, 0o700) != nil {
		servers = ""
	} else {
		removeAbandoned(servers)
	}
	for _, parent := range []string{servers, ""} {
		if dir, err := os.MkdirTemp(parent, "lcp-"); err == nil {
			return cacheDir(dir)
		}
	}
	return ""
}

func removeAbandoned(servers string) {
	entries, _ := os.ReadDir(servers)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxIdle {
			_ = os.RemoveAll(filepath.Join(servers, entry.Name()))
		}
	}
}

// manifest is where lcp looks for a version of a library.
func (c cacheDir) manifest(name, version string) string {
	return filepath.Join(string(c), name, filepath.Base(version+library.ManifestSuffix))
}

// saved finds the manifest that lcp has just written; empty if its layout is not the one we know.
func (c cacheDir) saved(name, version string) string {
	if path := c.manifest(name, version); c != "" && library.IsImportName(name) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// clear removes one library's manifests or, with no name, all.
func (c cacheDir) clear(name string) {
	if c != "" && (name == "" || library.IsImportName(name)) {
		_ = os.RemoveAll(filepath.Join(string(c), name))
	}
}
