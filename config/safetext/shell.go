package safetext

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"lcp-configure/config/host"
)

// Command writes argv as one line to paste into the terminal's shell.
func Command(terminal host.Terminal, argv ...string) string {
	if len(argv) == 0 {
		return ""
	}
	switch shell := terminal.Shell(); shell {
	case host.PowerShell:
		return powerShellCommand(argv, PowerShellString)
	case host.GitBash:
		return gitBashCommand(argv)
	case host.Cmd, host.AnyWindowsShell:
		if line, ok := DirectCommand(shell, argv); ok {
			return line
		}
		return ThroughPowerShell(NestedCommand(argv))
	default:
		return joinWords(argv, posixWord)
	}
}

// Display writes a command that is shown rather than pasted, in the system's most readable syntax.
func Display(system host.OS, argv ...string) string {
	if system == host.Windows {
		return Command(host.PowerShell, argv...)
	}
	return Command(system, argv...)
}

// Chain joins command lines into one that runs them in order, and stops at the first that fails.
// Windows PowerShell has no &&; given one when the shell is not known, it runs nothing.
func Chain(terminal host.Terminal, lines ...string) string {
	if terminal.Shell() == host.PowerShell && len(lines) > 1 {
		return lines[0] + "; if ($?) { " + Chain(terminal, lines[1:]...) + " }"
	}
	return strings.Join(lines, " && ")
}

// Quote writes one argument for the terminal's shell. Where cmd may be that shell, some
// characters cannot be quoted, and become "?", which names no file. Command has no such limit.
func Quote(terminal host.Terminal, arg string) string {
	switch terminal.Shell() {
	case host.PowerShell:
		return powerShellWord(arg, PowerShellString)
	case host.Cmd, host.AnyWindowsShell:
		return doubleQuotedWord(activeInDoubleQuotes().ReplaceAllString(Line(arg), "?"))
	default:
		return posixWord(arg)
	}
}

func joinWords(argv []string, write func(string) string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = write(arg)
	}
	return strings.Join(words, " ")
}

func posixWord(arg string) string {
	if Line(arg) == arg {
		return shellescape.Quote(arg)
	}
	return dollarQuote(arg)
}

// dollarQuote keeps a control character out of the terminal and in the argument.
func dollarQuote(arg string) string {
	var out strings.Builder
	for _, b := range []byte(arg) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return "$'" + out.String() + "'"
}

func gitBashCommand(argv []string) string {
	line := joinWords(append([]string{strings.ReplaceAll(argv[0], `\`, "/")}, argv[1:]...), posixWord)
	if slices.ContainsFunc(argv[1:], looksLikePOSIXPath) {
		return "MSYS_NO_PATHCONV=1 " + line
	}
	return line
}

// looksLikePOSIXPath reports whether Git Bash would rewrite the argument, as it does /reset to C:/Program Files/Git/reset.
func looksLikePOSIXPath(arg string) bool {
	return strings.HasPrefix(arg, "/") || strings.Contains(arg, "=/")
}
