package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
)

// A file past these limits is refused.
const (
	MaxSize    = 1 << 20
	MaxKeys    = 256
	MaxEntries = 5000 // in one list
)

// maxArgBytes is the room for the server's flags, with a margin below the system's limit on a command line.
func maxArgBytes(system host.OS) int {
	if system == host.Windows {
		return 30_000
	}
	return 500_000
}

// Scope is where settings come from.
type Scope string

// The scopes.
const (
	ScopeProject Scope = "project"
	ScopeLegacy  Scope = "legacy" // a project file under the deprecated name
	ScopeGlobal  Scope = "global"
	ScopeOptions Scope = "options" // the plugin's options, which have no file
)

// File is a config file as it was read. With a fatal problem its Settings are
// incomplete, and must not be used to start a server.
type File struct {
	Path     string
	Scope    Scope
	Raw      []byte // nil if the file could not be read
	Settings Settings
	Problems []Problem // in the order of the text

	host            host.Host
	dir             string // what relative paths count from
	repairs         []repair
	keepName        bool
	pythonIsCommand bool // Settings.Python was written as "command"
}

// InProject reports whether the file is a project's own. It is false for a nil File.
func (f *File) InProject() bool {
	return f != nil && (f.Scope == ScopeProject || f.Scope == ScopeLegacy)
}

// KeepName exempts a file from the legacy rename, for a program that reads only that name.
func (f *File) KeepName() {
	f.keepName = true
	f.Problems = slices.DeleteFunc(f.Problems, func(p Problem) bool { return p.Code == CodeLegacyName })
}

// A repair fixes one problem without changing what the file means.
type repair struct {
	edit  Edit
	apply func(*jsonc.Document) error
}

// Parse reads the bytes of the file at path. Whatever is wrong becomes a Problem.
func Parse(h host.Host, path string, scope Scope, raw []byte) *File {
	f := &File{Path: path, Scope: scope, Raw: raw, host: h, dir: filepath.Dir(path)}
	if scope == ScopeLegacy {
		f.Problems = append(f.Problems, Problem{
			Code: CodeLegacyName, Severity: SeverityWarning,
			Message: fmt.Sprintf("the name %s is deprecated; rename the file to %s", LegacyFileName, ProjectFileName),
		})
	}
	doc, problem := parseObject(raw)
	if problem != nil {
		f.Problems = append(f.Problems, *problem)
		return f
	}
	if scope == ScopeLegacy {
		f.Problems[0].Repairable = true
	}
	f.checkStrictness(doc)
	f.readMembers(doc.Root().Members())
	slices.SortStableFunc(f.Problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return f
}

// Fatal returns the first problem that stops the start, or nil. So does a nil File.
func (f *File) Fatal() *Problem {
	if f == nil {
		return nil
	}
	if i := slices.IndexFunc(f.Problems, func(p Problem) bool { return p.Severity == SeverityFatal }); i >= 0 {
		return &f.Problems[i]
	}
	return nil
}

func parseObject(raw []byte) (*jsonc.Document, *Problem) {
	if len(raw) > MaxSize {
		return nil, tooLarge()
	}
	doc, err := jsonc.Parse(raw)
	if syntax, failed := errors.AsType[*jsonc.SyntaxError](err); failed {
		return nil, fatal(CodeSyntax, jsonc.Position{Line: syntax.Line, Column: syntax.Column}, syntax.Cause)
	}
	switch root := doc.Root(); {
	case root.Kind() != jsonc.Object:
		return nil, fatal(CodeNotObject, root.Position(), fmt.Sprintf(`the file must hold an object, such as {"expose": ["requests"]}, not %s`, root.Kind()))
	case len(root.Members()) > MaxKeys:
		return nil, fatal(CodeTooLarge, jsonc.Position{}, fmt.Sprintf("the file has more than %d keys, so it is not an lcp config", MaxKeys))
	}
	return doc, nil
}

func tooLarge() *Problem {
	return fatal(CodeTooLarge, jsonc.Position{}, "the file is over 1 MB, so it is not an lcp config")
}

func fatal(code ProblemCode, at jsonc.Position, message string) *Problem {
	return &Problem{Code: code, Severity: SeverityFatal, Line: at.Line, Column: at.Column, Message: safetext.Line(message)}
}

// checkStrictness reports what we read and a strict JSON reader does not.
func (f *File) checkStrictness(doc *jsonc.Document) {
	add := func(code ProblemCode, severity Severity, at jsonc.Position, what string) {
		f.Problems = append(f.Problems, Problem{
			Code: code, Severity: severity, Line: at.Line, Column: at.Column, Repairable: code != CodeComments,
			Message: what + "; lcp-configure reads that, but lcp's own plugin would ignore the whole file",
		})
	}
	if doc.Encoding() != jsonc.UTF8 {
		add(CodeEncoding, SeverityWarning, jsonc.Position{}, "the file is saved as "+string(doc.Encoding()))
	}
	if at, found := doc.FirstTrailingComma(); found {
		add(CodeTrailingComma, SeverityWarning, at, "the file has a trailing comma")
	}
	if at, found := doc.FirstComment(); found {
		add(CodeComments, SeverityInfo, at, "the file has comments")
	}
}
