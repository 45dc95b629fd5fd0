package shell

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
)

// direct renders a script that needs no folder or variables, which cmd could not put back.
func (s Script) direct(shell host.Shell) (line string, ok bool) {
	if len(s) > 1 && shell != host.Cmd { // Windows PowerShell has no &&
		return "", false
	}
	lines := make([]string, len(s))
	for i, c := range s {
		lines[i], ok = safetext.DirectCommand(shell, c.Argv)
		if !ok || c.Dir != "" || len(c.Unset)+len(c.Env) > 0 {
			return "", false
		}
	}
	return safetext.Chain(shell, lines...), true
}

// throughPowerShell renders any script for every Windows shell. It names no
// PowerShell variable with "$", since the outer shell would expand that.
func (s Script) throughPowerShell() string {
	var statements []string
	if len(s) > 1 {
		statements = append(statements, "trap { break }") // a missing program ends the script
	}
	for i, c := range s {
		if i == len(s)-1 {
			statements = append(statements, c.nested()...)
			break
		}
		save, restore := c.nestedScope()
		statements = slices.Concat(statements, save, c.nested(), []string{"if (Get-Variable LASTEXITCODE -ValueOnly) { exit 1 }"}, restore)
	}
	return safetext.ThroughPowerShell(statements...)
}

func (c Command) nested() (statements []string) {
	if c.Dir != "" {
		statements = append(statements, "Push-Location -ErrorAction Stop -LiteralPath "+safetext.NestedString(c.Dir))
	}
	if len(c.Unset) > 0 {
		statements = append(statements, removeVariables(c.Unset))
	}
	for _, name := range c.envNames() {
		statements = append(statements, "Set-Item Env:"+name+" "+safetext.NestedString(c.Env[name]))
	}
	return append(statements, safetext.NestedCommand(c.Argv))
}

// nestedScope returns the statements that keep a command's folder and variables from the commands after it.
func (c Command) nestedScope() (save, restore []string) {
	if c.Dir != "" {
		restore = append(restore, "Pop-Location")
	}
	for _, name := range slices.Concat(c.Unset, c.envNames()) {
		save = append(save, fmt.Sprintf("Copy-Item Env:%s Env:LCP_SAVED_%[1]s -ErrorAction Ignore", name))
		restore = append(restore, removeVariables([]string{name}))
		restore = append(restore, fmt.Sprintf("Rename-Item Env:LCP_SAVED_%s %[1]s -ErrorAction Ignore", name))
	}
	return save, restore
}

func removeVariables(names []string) string {
	return "Remove-Item Env:" + strings.Join(names, ",Env:") + " -ErrorAction Ignore"
}

// powerShell nests each command in a test of the one before: Windows PowerShell has no &&.
func (s Script) powerShell() string {
	if len(s) == 0 {
		return ""
	}
	statements, restore := s[0].powerShellScope()
	statements = append(statements, safetext.Command(host.PowerShell, s[0].Argv...))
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
