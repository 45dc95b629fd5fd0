package probe

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/lockedfile"

	"lcp-configure/config/host"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
)

// maxManifestIdle is how long the manifests of an unused environment stay.
const maxManifestIdle = 30 * 24 * time.Hour

const (
	lockSuffix = ".lock"
	usedMark   = ".used"
)

// manifestDir is the --cache-dir of one environment and one installed set. lcp's
// own key knows neither, so a shared folder would serve another project's versions.
func manifestDir(h host.Host, python *Python) string {
	environment := filecache.Hash(python.Prefix, python.Version, python.SearchPath)
	return filepath.Join(h.CacheDir(), "manifests", environment+"-"+locate.InstalledStamp(python.SearchPath))
}

// PackagesChanged reports whether the scan environment's packages have changed since the plan was made.
func (p Plan) PackagesChanged() bool {
	return p.ScanPython != nil && p.manifests != manifestDir(p.host, p.ScanPython)
}

// Lease keeps a manifest folder from being pruned. The zero value holds nothing.
type Lease struct{ lock *lockedfile.File }

// Lease makes the plan's manifest folder and holds it. If it cannot be written,
// the plan that is returned does without.
func (p Plan) Lease() (Plan, Lease) {
	dir := p.Options.CacheDir
	if dir == "" {
		return p, Lease{}
	}
	lock, err := holdWritable(dir)
	if err != nil {
		p.Options.CacheDir = ""
	}
	return p, Lease{lock}
}

func holdWritable(dir string) (*lockedfile.File, error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	// The lock comes first, so that no pruner meets the folder unheld.
	lock, err := lockedfile.OpenFile(dir+lockSuffix, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	// Writing the mark dates the folder for pruning, and fails on a full or read-only disk.
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, usedMark), []byte{'\n'}, 0o600)); err != nil {
		_ = lock.Close()
		return nil, err
	}
	return lock, nil
}

// Release lets the folder be pruned again.
func (l Lease) Release() {
	if l.lock != nil {
		_ = l.lock.Close()
	}
}

// Descriptors are what a process must inherit to go on holding the lease.
func (l Lease) Descriptors() []uintptr {
	if l.lock == nil {
		return nil
	}
	return []uintptr{l.lock.Fd()}
}

// Prune removes the manifests of this environment's earlier installed sets, and
// of environments long unused, unless a server holds them.
func (l Lease) Prune() {
	if l.lock == nil {
		return
	}
	parent, own := filepath.Split(strings.TrimSuffix(l.lock.Name(), lockSuffix))
	environment, _, _ := strings.Cut(own, "-")
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == own {
			continue
		}
		info, err := os.Stat(filepath.Join(parent, entry.Name(), usedMark))
		if err != nil || strings.HasPrefix(entry.Name(), environment+"-") || time.Since(info.ModTime()) > maxManifestIdle {
			removeUnlessHeld(filepath.Join(parent, entry.Name()))
		}
	}
}

func removeUnlessHeld(dir string) {
	lock := flock.New(dir + lockSuffix)
	defer lock.Close()
	if free, _ := lock.TryLock(); free && os.RemoveAll(dir) == nil {
		_ = os.Remove(lock.Path())
	}
}
