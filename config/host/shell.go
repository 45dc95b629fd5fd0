package host

import "strings"

// Shell is the language of a command line that someone will paste.
type Shell string

// The shells.
const (
	POSIXShell Shell = "sh"
	PowerShell Shell = "powershell"
	Cmd        Shell = "cmd"
	GitBash    Shell = "git-bash"
	// AnyWindowsShell is one of PowerShell, Cmd and GitBash, with no telling which.
	AnyWindowsShell Shell = "windows"
)

// Terminal is where a command line will be pasted: a Shell, a Host, or any shell of an OS.
type Terminal interface{ Shell() Shell }

// Shell makes a Shell a Terminal.
func (s Shell) Shell() Shell { return s }

// Shell is what may be assumed of every shell of the system.
func (o OS) Shell() Shell {
	if o == Windows {
		return AnyWindowsShell
	}
	return POSIXShell
}

// Shell is the one that InCallersShell found, or else the system's.
func (h Host) Shell() Shell {
	if h.shell != "" {
		return h.shell
	}
	return h.OS.Shell()
}

// InCallersShell returns a copy whose command lines are for the shell that started this
// program, if its variables show which. That is wrong for a server, whose reader is elsewhere.
func (h Host) InCallersShell() Host {
	if h.OS != Windows {
		return h
	}
	var signs []Shell
	if h.Getenv("MSYSTEM") != "" {
		signs = append(signs, GitBash)
	}
	if h.Getenv("PROMPT") != "" {
		signs = append(signs, Cmd)
	}
	if h.hasPowerShellModules() {
		signs = append(signs, PowerShell)
	}
	// A shell inherits the signs of the shells around it, and Claude Code has a shell of its own.
	if len(signs) == 1 && (h.Getenv("CLAUDECODE") == "" || signs[0] == GitBash) {
		h.shell = signs[0]
	}
	return h
}

// hasPowerShellModules looks for the user's own folder, which PowerShell adds to the two that Windows lists.
func (h Host) hasPowerShellModules() bool {
	for dir := range strings.SplitSeq(strings.ToLower(h.Getenv("PSModulePath")), ";") {
		isSystemWide := strings.Contains(dir, `\program files`) || strings.Contains(dir, `programfiles%`)
		if strings.HasSuffix(dir, `powershell\modules`) && !isSystemWide {
			return true
		}
	}
	return false
}
