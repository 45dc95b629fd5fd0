package doctor

import (
	"path/filepath"
	"strings"

	"lcp-configure/config/shell"
	"lcp-configure/probe/install"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/trust"
)

// A Fix is what ends a finding. It is one of the types in this file, or a Remedy.
// Line turns it into text, and package repair carries it out.
type Fix interface {
	Summary() Summary
}

// Summary is what a person needs to know before agreeing to a fix.
type Summary struct {
	Label string // a short instruction, such as "Install lcp with uv"
	// Automatic is true if package repair can carry the fix out.
	Automatic bool
	// DeletesEnvironment is true if one of the person's environments is deleted, with its packages.
	DeletesEnvironment bool
}

// Install installs, upgrades or reinstalls lcp.
type Install struct {
	Plan install.Plan
	// AsFlag shows the fix as --install, which runs the same plan.
	AsFlag bool
}

// Approve lets a program that came with the project run.
type Approve struct {
	Pending trust.Pending
	// ByPath puts the path on the command line, for a program that no saved config names.
	ByPath bool
}

// RunScript runs commands.
type RunScript struct {
	Label  string
	Script shell.Script
	// Manual is true if it needs the person's terminal, shell or judgement.
	Manual             bool
	DeletesEnvironment bool
	// FullPaths keeps the paths absolute, so that the line means the same in any folder.
	FullPaths bool
}

// Steps are fixes to carry out in order, stopping at the first that fails. All are for
// the project as it was diagnosed, so at most one of them is a Remedy.
type Steps []Fix

// The fixes that only a person can carry out.
type (
	// EditFile opens a file in the person's editor.
	EditFile struct{ Path string }
	// UnsetVariable removes a variable from the person's shell.
	UnsetVariable struct{ Name string }
	// AddToPath puts a folder last on PATH, where it hides no other program.
	AddToPath struct{ Dir string }
	// GetInstaller installs uv or pipx for the whole system, and then lcp with it.
	GetInstaller struct{}
	// Rerun runs a command of lcp-configure; with no arguments, the wizard.
	Rerun struct {
		Args    []string
		Project string // empty for the one that was diagnosed
	}
)

// Summary implements Fix.
func (f Install) Summary() Summary { return Summary{Label: f.Plan.Label, Automatic: true} }

// Summary implements Fix.
func (f Approve) Summary() Summary {
	return Summary{Label: "Approve " + filepath.Base(f.Pending.Path), Automatic: true}
}

// Summary implements Fix.
func (f RunScript) Summary() Summary {
	return Summary{Label: f.Label, Automatic: !f.Manual, DeletesEnvironment: f.DeletesEnvironment}
}

// Summary implements Fix.
func (f EditFile) Summary() Summary { return Summary{Label: "Edit " + filepath.Base(f.Path)} }

// Summary implements Fix.
func (f UnsetVariable) Summary() Summary { return Summary{Label: "Unset " + f.Name} }

// Summary implements Fix.
func (f AddToPath) Summary() Summary { return Summary{Label: "Add " + f.Dir + " to PATH"} }

// Summary implements Fix.
func (GetInstaller) Summary() Summary { return Summary{Label: "Install uv or pipx, and then lcp"} }

// Summary implements Fix.
func (f Rerun) Summary() Summary {
	return Summary{Label: strings.Join(append([]string{"Run", programName}, f.Args...), " ")}
}

// Summary implements Fix.
func (f Steps) Summary() Summary {
	all := Summary{Automatic: true}
	var labels []string
	for _, step := range f {
		summary := step.Summary()
		labels = append(labels, summary.Label)
		all.Automatic = all.Automatic && summary.Automatic
		all.DeletesEnvironment = all.DeletesEnvironment || summary.DeletesEnvironment
	}
	all.Label = strings.Join(labels, "; ")
	return all
}

// RerunWith is the fix that runs lcp-configure with these arguments.
func RerunWith(args ...string) Fix { return Rerun{Args: args} }

// RunCommand is the fix of one command that can be run for the person.
func RunCommand(label string, argv ...string) Fix {
	return RunScript{Label: label, Script: shell.Run(argv...)}
}

// ManualCommand is the fix of one command that the person must run.
func ManualCommand(label string, argv ...string) Fix {
	return RunScript{Label: label, Script: shell.Run(argv...), Manual: true}
}

// RepairEnvironment is the fix for an environment's fault, or else the fallback.
func RepairEnvironment(fault *locate.Fault, fallback Fix) Fix {
	if fault.Repair == nil {
		return fallback
	}
	fix := RunScript{Label: "Repair the environment", Script: fault.Repair, DeletesEnvironment: fault.RepairDeletes, FullPaths: true}
	switch {
	case fault.RepairDeletes:
		fix.Label = "Delete the environment and create it again"
	case fault.Kind == locate.NotCreated, fault.Kind == locate.OtherMachine:
		fix.Label = "Create the project's environment"
	}
	return fix
}
