package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// Manager is the tool that made an environment, as a person would name it.
type Manager string

// System stands for a base install that no manager made.
const System Manager = "system"

// manager is everything that is particular to one tool. Only name is required.
type manager struct {
	name Manager
	// claims returns its claims on a project folder, best first.
	claims func(*folder) []claim
	// ownsFile reports whether a lock or a manifest of that name is its own.
	ownsFile func(name string) bool
	// sync installs a project's dependencies into an environment. It returns nil if it cannot act on that one.
	sync func(*folder, Env) shell.Script
	// envMarker is a file that only this manager leaves in an environment.
	envMarker string
	// versionsDir holds the base Pythons that it installs, each in a folder named after its version.
	versionsDir func(host.Host) string
	// hasShims is true if it puts shims on PATH, in a folder whose parent is named after it.
	hasShims bool
	// repair repairs one of its environments when no project is known.
	repair func(host.Host, Env) repair
	// installer replaces pip in its environments that have none.
	installer func(Env) []string
	// tool is set if its environments exist only to run a program.
	tool *toolManager
}

// managers lists every manager. Order breaks ties, and names an environment that several claim.
// It is a function because a variable would form an initialization cycle through Inspect.
func managers() []manager {
	return []manager{
		uvManager(),
		poetryManager(),
		pipenvManager(),
		pdmManager(),
		pixiManager(),
		miseManager(),
		direnvManager(),
		venvManager(),
		hatchManager(),
		condaManager(),
		pyenvManager(),
		asdfManager(),
		virtualenvwrapperManager(),
		editorsManager(),
		toxManager(),
		uvToolManager(),
		pipxManager(),
	}
}

// managerNamed returns the zero manager for System and for "".
func managerNamed(name Manager) manager {
	all := managers()
	if i := slices.IndexFunc(all, func(m manager) bool { return m.name == name }); i >= 0 {
		return all[i]
	}
	return manager{}
}

// versionManager returns the manager that installed the base Python at root, or "".
func versionManager(h host.Host, root string) Manager {
	for _, m := range managers() {
		if m.versionsDir != nil && m.versionsDir(h) == filepath.Dir(root) {
			return m.name
		}
	}
	return ""
}

func shimManager(shim string) Manager {
	owner := filepath.Base(filepath.Dir(filepath.Dir(shim)))
	for _, m := range managers() {
		if m.hasShims && strings.Contains(owner, string(m.name)) {
			return m.name
		}
	}
	return System
}

// markedManager returns the manager whose marker is in the environment at root, or "".
func markedManager(root string) Manager {
	for _, m := range managers() {
		if m.envMarker != "" && host.Exists(filepath.Join(root, m.envMarker)) {
			return m.name
		}
	}
	return ""
}
