package probe

import (
	_ "embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/filecache"
	"lcp-configure/probe/locate"
)

//go:embed sitecustomize.py
var startupHook string

// The variables that sitecustomize.py reads.
const (
	// ProjectVariable lists the folders that Python may not import from, the project directory first.
	ProjectVariable    = "LCP_CONFIGURE_PROJECT"
	sourcesVariable    = "LCP_CONFIGURE_SOURCES"
	worktreeVariable   = "LCP_CONFIGURE_WORKTREE"
	scanPrefixVariable = "LCP_CONFIGURE_SCAN_PREFIX"
	noUserSiteVariable = "LCP_CONFIGURE_NO_USER_SITE"
)

// WrongPythonMessage is how the hook fails a scan that a wrapper has sent to another environment.
const WrongPythonMessage = "this is not the scan interpreter"

// isolation keeps the project's files out of reach of lcp and of the libraries that it scans.
// lcp runs in an empty folder. A start-up hook covers what that does not: a launcher that must
// run in the project, an editable install of its folder, and lookups of the project's own code.
type isolation struct {
	host host.Host
	// folders are the project directory and those above it in its repository; none if it is no project.
	folders []string
	// sources are the folders whose modules may be asked for by name.
	sources []string
	// noUserSite keeps what "pip install --user" installed out of scans.
	noUserSite bool
	// scanPrefix, if set, is the only environment in which a scan may run.
	scanPrefix string
	worktree   Worktree
}

// newIsolation takes the preloads that may run: those of the project's own need no environment.
func newIsolation(s *Survey, preloads ...string) isolation {
	i := isolation{host: s.Host}
	if !s.Host.CanBeProject(s.Dir) {
		return i
	}
	folders, _ := host.UpToRepository(s.Dir)
	i.folders = slices.DeleteFunc(folders, func(dir string) bool { return !s.Host.CanBeProject(dir) })
	_, i.sources = splitPythonPath(s.Host, s.Dir)
	own := s.SourceDirs()
	hasEnvironment := s.Scan != nil && s.Scan.Layout != locate.BaseInstall
	if hasEnvironment || s.configIsProjects() && slices.ContainsFunc(preloads, func(name string) bool { return holdsModule(own, name) }) {
		i.sources = append(i.sources, own...)
	}
	return i
}

// SourceDirs are where the project's own modules may lie.
func (s *Survey) SourceDirs() (dirs []string) {
	if !s.Host.CanBeProject(s.Dir) {
		return nil
	}
	for _, dir := range slices.Compact([]string{s.Dir, s.Project.Root}) {
		dirs = append(dirs, dir, filepath.Join(dir, "src"))
	}
	return dirs
}

func holdsModule(dirs []string, name string) bool {
	top, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return host.Exists(filepath.Join(dir, top, "__init__.py")) || host.Exists(filepath.Join(dir, top+".py"))
	})
}

// installHook returns the hook's folder; empty if neither the cache nor the temporary folder can be written.
func installHook(h host.Host) string {
	dir := filepath.Join(h.CacheDir(), "startup", filecache.Hash(startupHook))
	if writeHook(dir) == nil {
		return dir
	}
	if dir, err := fallbackHookDir(); err == nil && writeHook(dir) == nil {
		return dir
	}
	return ""
}

var fallbackHookDir = sync.OnceValues(func() (string, error) { return os.MkdirTemp("", "lcp-configure-") })

func writeHook(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "empty"), 0o700); err != nil {
		return err
	}
	// With a file in its folder's place, Python keeps no bytecode that a damaged cache could spoil.
	if err := ensureFile(filepath.Join(dir, "__pycache__"), "\n"); err != nil {
		return err
	}
	return ensureFile(filepath.Join(dir, "sitecustomize.py"), startupHook)
}

func ensureFile(path, content string) error {
	if text, _ := safefile.Read(path, 1<<20); string(text) == content {
		return nil
	}
	return safefile.WriteCache(path, []byte(content))
}

// apply returns the environment and the working directory of an lcp process.
func (i isolation) apply(h host.Host, needsProject bool) (env host.Host, dir string) {
	hookDir := installHook(i.host)
	if hookDir == "" {
		return h, string(filepath.Separator)
	}
	env = h.With("PYTHONPATH", joinList(append([]string{hookDir}, filepath.SplitList(h.Getenv("PYTHONPATH"))...))).
		With(ProjectVariable, joinList(i.folders)).
		With(sourcesVariable, joinList(i.sources))
	env = env.Without(scanPrefixVariable, noUserSiteVariable, worktreeVariable)
	if i.worktree.main != "" {
		env = env.With(worktreeVariable, joinList([]string{i.worktree.main, i.worktree.root}))
	}
	if i.scanPrefix != "" {
		env = env.With(scanPrefixVariable, i.scanPrefix)
	}
	if i.noUserSite {
		env = env.With(noUserSiteVariable, "1")
	}
	if needsProject && len(i.folders) > 0 {
		return env, i.folders[0]
	}
	return env, filepath.Join(hookDir, "empty")
}

// needsProjectDir reports whether the launcher may find lcp by its working directory, as shims and wrappers do.
func (l Launcher) needsProjectDir() bool {
	switch l.Form {
	case Script:
		return l.Env.Shim
	case Module:
		return l.wrapsPython
	case Shim, Wrapper:
		return true
	}
	return false
}

// splitPythonPath separates the entries of PYTHONPATH that hold the source of the project
// at dir from the others. Both are absolute, so they mean the same in any working directory.
func splitPythonPath(h host.Host, dir string) (others, sources []string) {
	folders, _ := host.UpToRepository(dir)
	root := folders[len(folders)-1]
	if !h.CanBeProject(root) {
		root = dir
	}
	for _, entry := range filepath.SplitList(h.Getenv("PYTHONPATH")) {
		path := pathFrom(dir, entry)
		isProjectFolder := slices.ContainsFunc(folders, func(folder string) bool { return host.SameFile(folder, path) })
		inProject := h.CanBeProject(root) && host.Within(host.RealPath(root), host.RealPath(path))
		if isProjectFolder && (inProject || path != entry) || inProject && (path != entry || !holdsInstalls(path)) {
			sources = append(sources, path)
		} else {
			others = append(others, path)
		}
	}
	return others, sources
}

// pathFrom is where an entry of PYTHONPATH leads from dir. An empty one is dir itself.
func pathFrom(dir, entry string) string {
	if filepath.IsAbs(entry) {
		return entry
	}
	return filepath.Join(dir, entry)
}

// holdsInstalls tells a folder that "pip install --target" filled from one of source.
func holdsInstalls(dir string) bool {
	matches, _ := fs.Glob(os.DirFS(dir), "*.dist-info")
	return len(matches) > 0
}

func joinList(paths []string) string { return strings.Join(paths, string(filepath.ListSeparator)) }
