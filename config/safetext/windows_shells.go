package safetext

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"lcp-configure/config/host"
)

var (
	// PowerShell splits a word such as -a.b or -a:b.
	plainPowerShellWord = Pattern(`^(-\w*|(--|[\w./\\:=+])[\w./\\:=+-]*)$`)
	// activeInDoubleQuotes is what at least one of cmd, PowerShell and Git Bash acts on there.
	activeInDoubleQuotes = Pattern("[\"$`%!“”„]|" + `\\\\|\\$`)
	plainProgram         = Pattern(`^(\w[\w.-]*|[A-Za-z]:[\\/][\w.\\/-]+)$`)
	// PowerShell ends a string at a curly quote too.
	powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
)

// PowerShellString writes text as a PowerShell string literal.
func PowerShellString(text string) string { return "'" + powerShellQuotes.Replace(text) + "'" }

func powerShellWord(arg string, quote func(string) string) string {
	if plainPowerShellWord().MatchString(arg) && !strings.Contains(arg, `\\`) && !strings.HasSuffix(arg, `\`) {
		return arg
	}
	return quote(arg)
}

func powerShellCommand(argv []string, quote func(string) string) string {
	line := joinWords(argv, func(arg string) string { return powerShellWord(arg, quote) })
	if powerShellWord(argv[0], quote) != argv[0] {
		return "& " + line // PowerShell takes a quoted first word for a string
	}
	return line
}

// DirectCommand writes argv for Cmd or AnyWindowsShell, if it can be done with double quotes alone.
func DirectCommand(shell host.Shell, argv []string) (line string, ok bool) {
	if slices.ContainsFunc(argv, func(arg string) bool { return Line(arg) != arg || activeInDoubleQuotes().MatchString(arg) }) {
		return "", false
	}
	if shell == host.Cmd {
		return joinWords(argv, cmdWord), true
	}
	// A quoted program needs "&" in PowerShell alone, and cmd cannot take a relative one with slashes.
	if !plainProgram().MatchString(argv[0]) || slices.ContainsFunc(argv[1:], looksLikePOSIXPath) {
		return "", false
	}
	return joinWords(append([]string{strings.ReplaceAll(argv[0], `\`, "/")}, argv[1:]...), doubleQuotedWord), true
}

func cmdWord(arg string) string {
	if plainPowerShellWord().MatchString(arg) {
		return arg
	}
	return `"` + arg + `"`
}

func doubleQuotedWord(arg string) string {
	if strings.Contains(arg, `\`) { // Git Bash drops one that is not quoted
		return `"` + arg + `"`
	}
	return cmdWord(arg)
}

// ThroughPowerShell writes a line that has a new PowerShell run the statements, and
// that means the same in cmd, PowerShell and Git Bash. The statements must
// hold no "$" or double quote: write their text with NestedString and NestedCommand.
func ThroughPowerShell(statements ...string) string {
	return `powershell -NoProfile -Command "` + strings.Join(statements, "; ") + `"`
}

// NestedCommand writes argv as a statement for ThroughPowerShell.
func NestedCommand(argv []string) string { return powerShellCommand(argv, NestedString) }

// NestedString writes text as an expression for ThroughPowerShell. A character that the outer shell would act on is given by number.
func NestedString(text string) string {
	var parts []string
	start, previous := 0, rune(0)
	for i, r := range text {
		character := string(r)
		if r == '\\' && previous == '\\' || r != '\\' && activeInDoubleQuotes().MatchString(character) || Line(character) != character {
			parts = append(parts, PowerShellString(text[start:i]))
			for _, unit := range utf16.AppendRune(nil, r) {
				parts = append(parts, fmt.Sprintf("[char]%d", unit))
			}
			start = i + len(character)
		}
		previous = r
	}
	if len(parts) == 0 {
		return PowerShellString(text)
	}
	return "(" + strings.Join(append(parts, PowerShellString(text[start:])), "+") + ")"
}
