package config

import (
	"encoding/json"
	"fmt"
	"strings"

	"lcp-configure/config/safetext"
)

// ProblemCode is a stable name for a kind of problem.
type ProblemCode string

// The problems that a file can have.
const (
	CodeUnreadable        ProblemCode = "config-unreadable"
	CodeTooLarge          ProblemCode = "config-too-large"
	CodeSyntax            ProblemCode = "config-syntax"
	CodeNotObject         ProblemCode = "config-not-object"
	CodeEncoding          ProblemCode = "config-encoding"
	CodeTrailingComma     ProblemCode = "config-trailing-comma"
	CodeComments          ProblemCode = "config-comments"
	CodeLegacyName        ProblemCode = "config-legacy-name"
	CodeMisspeltKey       ProblemCode = "config-misspelt-key"
	CodeDuplicateKey      ProblemCode = "config-duplicate-key"
	CodeUnknownKey        ProblemCode = "config-unknown-key"
	CodeUnused            ProblemCode = "config-unused"
	CodeLooseValue        ProblemCode = "config-loose-value"
	CodeBadValue          ProblemCode = "config-bad-value"
	CodePathEscape        ProblemCode = "config-path-escape"
	CodeEnvironmentFolder ProblemCode = "config-environment-folder"
	CodeCommandIsPython   ProblemCode = "config-command-is-python"
	CodeCommandArguments  ProblemCode = "config-command-arguments"
	CodeExposeInDoubt     ProblemCode = "expose-in-doubt"
	CodeExposeWildcard    ProblemCode = "expose-wildcard"
	CodePreloadNotExposed ProblemCode = "preload-not-exposed"
	CodeRegistryUnusable  ProblemCode = "registry-unusable"
)

// ProblemCodes lists every code.
var ProblemCodes = []ProblemCode{
	CodeUnreadable, CodeTooLarge, CodeSyntax, CodeNotObject,
	CodeEncoding, CodeTrailingComma, CodeComments, CodeLegacyName,
	CodeMisspeltKey, CodeDuplicateKey, CodeUnknownKey, CodeUnused,
	CodeLooseValue, CodeBadValue, CodePathEscape,
	CodeEnvironmentFolder, CodeCommandIsPython, CodeCommandArguments,
	CodeExposeInDoubt, CodeExposeWildcard, CodePreloadNotExposed, CodeRegistryUnusable,
}

// Severity is how much a problem matters.
type Severity string

// A fatal problem stops the server from starting.
const (
	SeverityFatal   Severity = "fatal"
	SeverityWarning Severity = "warning"
	SeverityInfo    Severity = "info"
)

// Problem is something wrong with a file.
type Problem struct {
	Code         ProblemCode
	Severity     Severity
	Key          Key      // the setting concerned, if any
	Name         string   // the key as the file spells it, which Draft.Unset takes
	Line, Column int      // 0 for the file as a whole
	Message      string   // one printable line, with secrets masked
	Repairable   bool     // Draft.Repair fixes it
	Replacement  []string // for CodeRegistryUnusable, the list without its secrets
}

func (p *Problem) Error() string {
	if p.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("line %d, column %d: %s", p.Line, p.Column, p.Message)
}

const maxShown = 200

// show writes a value for a message: as JSON, masked, printable and short.
func show(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only text, finite numbers and parsed values come here
	text := []rune(safetext.Mask(strings.TrimSpace(out.String())))
	if len(text) > maxShown {
		text = append(text[:maxShown], '…')
	}
	return safetext.Line(string(text))
}
