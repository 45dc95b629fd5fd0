// Package library knows, from files, which libraries a Python can import: their names,
// their versions and what a scan of each depends on. It also keeps the scans.
package library

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"lcp-configure/config/host"
	"lcp-configure/probe/library/declared"
)

// Python is an interpreter's way of finding modules.
type Python struct {
	Version    string
	SearchPath []string
	// Sources are the project's folders, which are searched last.
	Sources []string
	// Hidden are folders that count as Sources even if they are on the search path.
	Hidden []string
	// MoveSource gives the folder that an editable install is really read from. It may be nil.
	MoveSource func(dir string) string
	// FindModule asks the interpreter about a name that the folders do not show, as with a
	// built-in module or an import hook. It may be nil.
	FindModule func(name string) (paths []string, found bool)
}

// Index is one reading of the folders that a Python imports from. It is safe for concurrent use.
type Index struct {
	python  Python
	folders []folder
	// byName holds each distribution's metadata folders, in import order.
	byName map[string][]*Distribution
	listed Snapshot
	asked  sync.Map // of func() ([]string, bool), by module name
}

// folder is an entry of the search path.
type folder struct {
	path     string
	names    []string // sorted
	standard bool     // holds Python's own modules
	source   bool     // is searched only as one of the project's
}

// Read lists the folders. Metadata is read when it is needed.
func Read(python Python) *Index {
	x := &Index{python: python, byName: map[string][]*Distribution{}}
	isHidden := func(dir string) bool {
		return slices.ContainsFunc(python.Hidden, func(hidden string) bool { return host.SameFile(hidden, dir) })
	}
	visible := slices.DeleteFunc(slices.Clone(python.SearchPath), isHidden)
	for i, dir := range slices.Concat(visible, python.Sources, python.SearchPath) {
		if slices.ContainsFunc(x.folders, func(f folder) bool { return f.path == dir }) {
			continue
		}
		x.listed.add(dir)
		f := folder{path: dir, names: listNames(dir), source: i >= len(visible)}
		isExtensions := slices.Contains([]string{"lib-dynload", "DLLs"}, filepath.Base(dir))
		f.standard = !f.source && (f.has("os.py") && f.has("encodings") || isExtensions)
		x.folders = append(x.folders, f)
		if slices.Contains(python.SearchPath, dir) {
			x.addDistributions(f)
		}
	}
	return x
}

func (x *Index) addDistributions(f folder) {
	for _, entry := range withoutLeftovers(f.path, f.names) {
		if name, _, ok := SplitMetadataName(entry); ok {
			name = declared.NormalName(name)
			x.byName[name] = append(x.byName[name], newDistribution(f.path, entry))
		}
	}
}

func (f folder) has(name string) bool {
	_, found := slices.BinarySearch(f.names, name)
	return found
}

// Changed reports whether anything may have been added to a folder or removed from it.
func (x *Index) Changed() bool { return x.listed.Changed() }

// Distribution returns the one of that name, in any spelling, that comes first on the search path.
func (x *Index) Distribution(name string) (d *Distribution, found bool) {
	if copies := x.byName[declared.NormalName(name)]; len(copies) > 0 {
		return copies[0].read(), true
	}
	return nil, false
}

// Distributions lists what is installed, sorted by name.
func (x *Index) Distributions() []*Distribution {
	all := make([]*Distribution, 0, len(x.byName))
	for _, copies := range x.byName {
		all = append(all, copies[0])
	}
	readAll(all)
	slices.SortFunc(all, func(a, b *Distribution) int {
		return strings.Compare(declared.NormalName(a.Name), declared.NormalName(b.Name))
	})
	return all
}

// Distributions lists those in these folders, sorted by name.
func Distributions(dirs []string) []*Distribution {
	return Read(Python{SearchPath: dirs}).Distributions()
}

// Len is the number of installed distributions.
func (x *Index) Len() int { return len(x.byName) }

func readAll(distributions []*Distribution) {
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for _, d := range distributions {
		readers.Go(func() error { d.read(); return nil })
	}
	_ = readers.Wait() // an unreadable file only leaves a field empty
}

// PathFiles lists the files that extend the search path.
func (x *Index) PathFiles() (paths []string) {
	for _, f := range x.folders {
		for _, name := range f.names {
			if !f.source && strings.HasSuffix(name, ".pth") {
				paths = append(paths, filepath.Join(f.path, name))
			}
		}
	}
	return paths
}

// listNames returns a folder's entries, sorted; none if it is no folder.
func listNames(dir string) []string {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() { // opening a FIFO would block
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(-1)
	slices.Sort(names)
	return names
}
