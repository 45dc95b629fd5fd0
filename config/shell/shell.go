// Package shell describes commands as data. A script can be run directly, with
// no shell, or shown as one line to paste into one.
package shell

import (
	"maps"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
)

// Command is one run of a program.
type Command struct {
	Argv  []string          // a bare first word is a program on PATH
	Dir   string            // the working directory; "" if any will do
	Unset []string          // variables that it must not inherit
	Env   map[string]string // variables to set
}

// Script is commands to run in order, stopping at the first that fails.
type Script []Command

// Run is the script of one command that needs no particular folder or variables.
func Run(argv ...string) Script { return Script{{Argv: argv}} }

// Remove deletes files, links and folders. It does not follow links.
func Remove(system host.OS, paths ...string) Script {
	if len(paths) == 0 {
		return nil
	}
	if system != host.Windows {
		return Run(append([]string{"rm", "-r"}, paths...)...)
	}
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = safetext.NestedString(path)
	}
	return cmdlet("Remove-Item -Recurse -Force -LiteralPath " + strings.Join(quoted, ","))
}

// Move renames a file, and never replaces one unasked.
func Move(system host.OS, from, to string) Script {
	if system != host.Windows {
		return Run("mv", "-i", from, to)
	}
	return cmdlet("Move-Item -LiteralPath " + safetext.NestedString(from) + " -Destination " + safetext.NestedString(to))
}

func cmdlet(statement string) Script { return Run("powershell", "-NoProfile", "-Command", statement) }

// UnsetLine writes the line that removes variables from the shell itself. No one line does that in
// every Windows shell; the others reject PowerShell's, which is given when the shell is not known.
func UnsetLine(terminal host.Terminal, names ...string) string {
	switch terminal.Shell() {
	case host.Cmd:
		return `set "` + strings.Join(names, `=" & set "`) + `="`
	case host.PowerShell, host.AnyWindowsShell:
		return "Remove-Item Env:" + strings.Join(names, ", Env:")
	default:
		return "unset " + strings.Join(names, " ")
	}
}

// Environ is the environment in which to run the command directly.
func (c Command) Environ(h host.Host) []string {
	h = h.Without(c.Unset...)
	for _, name := range c.envNames() {
		h = h.With(name, c.Env[name])
	}
	return h.Environ()
}

func (c Command) envNames() []string { return slices.Sorted(maps.Keys(c.Env)) }

// Line renders the script for the terminal's shell. Pasting it leaves the shell's folder and variables as they were.
func (s Script) Line(terminal host.Terminal) string {
	switch shell := terminal.Shell(); shell {
	case host.PowerShell:
		return s.powerShell()
	case host.Cmd, host.AnyWindowsShell:
		if line, ok := s.direct(shell); ok {
			return line
		}
		return s.throughPowerShell()
	default:
		lines := make([]string, len(s))
		for i, c := range s {
			lines[i] = c.posix(shell)
		}
		return safetext.Chain(shell, lines...)
	}
}

func (c Command) posix(shell host.Shell) string {
	var prefix []string
	for _, name := range c.Unset {
		prefix = append(prefix, "-u", name)
	}
	for _, name := range c.envNames() {
		prefix = append(prefix, name+"="+c.Env[name])
	}
	line := safetext.Command(shell, c.Argv...)
	if len(prefix) > 0 {
		line = safetext.Command(host.POSIXShell, slices.Insert(prefix, 0, "env")...) + " " + line
	}
	if c.Dir != "" {
		return "(" + safetext.Command(host.POSIXShell, "cd", c.Dir) + " && " + line + ")"
	}
	return line
}
