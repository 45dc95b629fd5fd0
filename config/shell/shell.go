// Package shell describes commands as data. A script can be run directly, with
// no shell, or shown as one line to paste into one.
package shell

import (
	"fmt"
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
		quoted[i] = safetext.PowerShellString(path)
	}
	return Run("powershell", "-NoProfile", "-Command", "Remove-Item -Recurse -Force -LiteralPath "+strings.Join(quoted, ","))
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

// Line renders the script for a POSIX shell or, on Windows, PowerShell.
// Pasting it leaves the shell's folder and variables as they were.
func (s Script) Line(system host.OS) string {
	if system == host.Windows {
		return s.powerShell()
	}
	lines := make([]string, len(s))
	for i, c := range s {
		lines[i] = c.posix()
	}
	return strings.Join(lines, " && ")
}

func (c Command) posix() string {
	var prefix []string
	for _, name := range c.Unset {
		prefix = append(prefix, "-u", name)
	}
	for _, name := range c.envNames() {
		prefix = append(prefix, name+"="+c.Env[name])
	}
	if len(prefix) > 0 {
		prefix = slices.Insert(prefix, 0, "env")
	}
	line := safetext.Command(host.Linux, append(prefix, c.Argv...)...)
	if c.Dir != "" {
		return "(" + safetext.Command(host.Linux, "cd", c.Dir) + " && " + line + ")"
	}
	return line
}

// powerShell nests each command in a test of the one before: Windows PowerShell has no &&.
func (s Script) powerShell() string {
	if len(s) == 0 {
		return ""
	}
	statements, restore := s[0].powerShellScope()
	statements = append(statements, safetext.Command(host.Windows, s[0].Argv...))
	succeeded := "$?"
	if len(restore) > 0 && len(s) > 1 {
		statements, succeeded = append(statements, "$lcpOK = $?"), "$lcpOK"
	}
	statements = append(statements, restore...)
	if len(s) > 1 {
		statements = append(statements, fmt.Sprintf("if (%s) { %s }", succeeded, s[1:].powerShell()))
	}
	return strings.Join(statements, "; ")
}

// powerShellScope returns the statements that go before and after the command, as PowerShell has no subshell.
func (c Command) powerShellScope() (setUp, restore []string) {
	if c.Dir != "" {
		setUp = append(setUp, "Push-Location -ErrorAction Stop -LiteralPath "+safetext.PowerShellString(c.Dir))
		restore = append(restore, "Pop-Location")
	}
	var variables, values []string
	for _, name := range c.Unset {
		variables, values = append(variables, "$env:"+name), append(values, "$null")
	}
	for _, name := range c.envNames() {
		variables, values = append(variables, "$env:"+name), append(values, safetext.PowerShellString(c.Env[name]))
	}
	if list := strings.Join(variables, ","); list != "" {
		setUp = append(setUp, "$lcpSaved = "+list, list+" = "+strings.Join(values, ","))
		restore = append(restore, list+" = $lcpSaved")
	}
	return setUp, restore
}
