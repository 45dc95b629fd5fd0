package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// Windows and macOS come with a placeholder for Python, which offers to install one when it is run.

// placeholderFault is nil unless python is a placeholder.
func placeholderFault(h host.Host, python string) *Fault {
	var what string
	switch {
	case h.IsStubWithoutTools(python):
		what = "Apple's stub, and the developer tools that it needs are not installed"
	case isStoreAlias(python) && host.Exists(python) && !hasStorePython(filepath.Dir(python)):
		what = "a shortcut to the Microsoft Store, not a Python"
	default:
		return nil
	}
	return &Fault{Kind: NoInterpreter, Path: python, Detail: python + " is " + what, Repair: installPython(h)}
}

// isStoreAlias recognises the programs that the Microsoft Store puts on PATH.
func isStoreAlias(program string) bool {
	return strings.EqualFold(filepath.Base(filepath.Dir(program)), "WindowsApps")
}

// hasStorePython looks for the folder that each installed package has beside the aliases.
func hasStorePython(aliases string) bool {
	names, _ := listNames(aliases)
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "PythonSoftwareFoundation.") })
}

func installPython(h host.Host) shell.Script {
	if h.OS == host.Windows {
		return shell.Run("winget", "install", "--exact", "--id", "Python.Python.3.13")
	}
	return shell.Run("xcode-select", "--install")
}

// usablePython is the word that starts a general Python: its usual name where that is one, or else a path.
// It is "" if the name is a placeholder's, and there is no other Python.
func usablePython(h host.Host) string {
	name := defaultPython(h)
	path, onPath := h.LookPath(name)
	isPlaceholder := onPath && placeholderFault(h, path) != nil
	if !isPlaceholder && (onPath || h.OS != host.Windows) {
		return name
	}
	for _, e := range PathPythons(h) {
		if e.Fault == nil && e.Layout != VirtualEnv {
			return e.Python
		}
	}
	if isPlaceholder {
		return ""
	}
	return name
}
