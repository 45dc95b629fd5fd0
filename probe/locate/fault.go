package locate

import "lcp-configure/config/shell"

// FaultKind is why an environment cannot be used.
type FaultKind string

// The kinds of fault.
const (
	NotCreated    FaultKind = "not-created"    // a manager's files are there, its environment is not
	BaseDeleted   FaultKind = "base-deleted"   // the Python that a virtualenv was made from is gone
	BaseUpgraded  FaultKind = "base-upgraded"  // that Python is now another minor version
	NoInterpreter FaultKind = "no-interpreter" // nothing runnable at the interpreter's path
	DanglingLink  FaultKind = "dangling-link"  // the link to the environment leads nowhere
	OtherMachine  FaultKind = "other-machine"  // it cannot run here, but may on the system that made it
)

// Fault is a reason, shown by files, why there is no environment to use.
type Fault struct {
	Kind   FaultKind
	Path   string
	Detail string // for a person, without a last full stop

	// Repair ends the fault, from any folder and with any environment activated. It is nil only for a lone base install.
	Repair shell.Script
	// RepairDeletes is true if Repair deletes the broken environment with its packages.
	RepairDeletes bool
}

// withRepair sets the fault's repair, and returns the fault.
func (f *Fault) withRepair(r repair) *Fault {
	f.Repair, f.RepairDeletes = r.script, r.deletes
	return f
}

// Skip is a source that could not be used, and that discovery went on without.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
