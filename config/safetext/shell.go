package safetext

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"lcp-configure/config/host"
)

// Command writes argv as one line to paste into the system's shell: a POSIX
// shell, or PowerShell on Windows.
func Command(system host.OS, argv ...string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = Quote(system, arg)
	}
	line := strings.Join(words, " ")
	if system == host.Windows && len(argv) > 0 && words[0] != argv[0] {
		return "& " + line // PowerShell takes a quoted first word for a string
	}
	return line
}

// Chain joins command lines into one that runs them in order, and stops at the first that fails.
func Chain(system host.OS, lines ...string) string {
	if system == host.Windows && len(lines) > 1 { // Windows PowerShell has no &&
		return lines[0] + "; if ($?) { " + Chain(system, lines[1:]...) + " }"
	}
	return strings.Join(lines, " && ")
}

// Quote writes one argument for the system's shell.
func Quote(system host.OS, arg string) string {
	printable := Line(arg) == arg
	switch {
	case system == host.Windows && plainPowerShellWord().MatchString(arg):
		return arg
	case system == host.Windows:
		return PowerShellString(arg)
	case printable:
		return shellescape.Quote(arg)
	default:
		return dollarQuote(arg)
	}
}

// PowerShellString writes text as a PowerShell string literal.
func PowerShellString(text string) string { return "'" + powerShellQuotes.Replace(text) + "'" }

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

var (
	plainPowerShellWord = Pattern(`^[\w./\\:=+-]+$`)
	// PowerShell ends a string at a curly quote too.
	powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
)
