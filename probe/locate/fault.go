package locate

import (
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
)

// FaultKind is why an environment cannot be used.
type FaultKind string

// The kinds of fault.
const (
	NotCreated    FaultKind = "not-created"    // a manager's files are there, its environment is not
	BaseDeleted   FaultKind = "base-deleted"   // the Python that a virtualenv was made from is gone
	BaseUpgraded  FaultKind = "base-upgraded"  // that Python is now another minor version
	NoInterpreter FaultKind = "no-interpreter" // nothing runnable at the interpreter's path
	DanglingLink  FaultKind = "dangling-link"  // the link to the environment leads nowhere
	Ambiguous     FaultKind = "ambiguous"      // several sub-projects have environments
)

// Fault is a reason, shown by files, why there is no environment to use.
type Fault struct {
	Kind   FaultKind
	Path   string
	Detail string // one sentence for a person, without a full stop
	Fix    string // one command that works from any folder; "" only for a lone base install
}

// Skip is a source that could not be used, and that discovery went on without.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// rebuildCommand repairs an environment about whose project nothing is known.
func rebuildCommand(h host.Host, e Env) string {
	switch {
	case e.Manager == Pipx:
		return safetext.Command(h.OS, "pipx", "reinstall", filepath.Base(e.Root))
	case e.Manager == UVTool:
		return safetext.Command(h.OS, "uv", "tool", "install", "--reinstall", filepath.Base(e.Root))
	case e.Layout == CondaPrefix:
		return condaRebuild(h, e.Root, "python")
	case e.Layout == BaseInstall:
		return ""
	}
	root := e.Root
	if isLink(root) { // venv refuses a link
		root = host.RealPath(root)
	}
	switch {
	case !host.Exists(e.Python) && e.MadeByUV: // its packages can stay
		return venvCommand(h, true, "--allow-existing", root)
	case !host.Exists(e.Python):
		return venvCommand(h, false, root)
	case !holdsOnlyEnv(root):
		return venvCommand(h, e.MadeByUV, filepath.Join(root, ".venv"))
	}
	return venvCommand(h, e.MadeByUV, "--clear", root)
}

func venvCommand(h host.Host, withUV bool, args ...string) string {
	argv := []string{"python3", "-m", "venv"}
	switch {
	case withUV:
		argv = []string{"uv", "venv"}
	case h.OS == host.Windows:
		argv[0] = "python"
	}
	return safetext.Command(h.OS, append(argv, args...)...)
}

// holdsOnlyEnv guards --clear: after `python -m venv .` it would delete the project.
func holdsOnlyEnv(root string) bool {
	usual := []string{
		"bin", "lib", "lib64", "include", "share", "etc", "man", "Scripts", "Lib", "Include",
		"pyvenv.cfg", ".gitignore", ".lock", ".project", "CACHEDIR.TAG",
	}
	entries, _, err := listSome(root, len(usual)+1)
	for _, entry := range entries {
		if !slices.Contains(usual, entry.Name()) {
			return false
		}
	}
	return err == nil
}
