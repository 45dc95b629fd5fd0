package config

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safefile"
)

// Draft is an unsaved edit of one config file. Before saving its Changes, see
// that its File has no fatal problem.
type Draft struct {
	host       host.Host
	projectDir string
	lookup     Lookup
	path       string
	scope      Scope
	original   *File           // nil if the file is new
	doc        *jsonc.Document // nil while the original cannot be parsed
	edits      []Edit

	inherited  []byte // a new file's text while it holds only the global settings
	exposeLost string // why an allow-list that was there is not in the draft

	projectHasEnv bool
	projectPython string // "" while that environment is missing or broken
	launcherOnly  bool   // "python" was not meant to choose the scan interpreter
	pinned        bool   // "scan_python" was written only for that reason
}

// NewDraft starts an edit of the global file, or else of the project's: the one
// that is active, or a new one in projectDir. A legacy file gets renamed. A new
// file starts with the global settings or the plugin's options that it would hide;
// see SetProjectEnv.
func NewDraft(h host.Host, projectDir string, lookup Lookup, target Scope) *Draft {
	d := &Draft{host: h, projectDir: projectDir, lookup: lookup, scope: ScopeProject, path: filepath.Join(projectDir, ProjectFileName)}
	switch active := lookup.Active; {
	case target == ScopeGlobal:
		d.scope, d.path, d.original = ScopeGlobal, GlobalPath(h), lookup.Global()
	case active != nil && active.keepName:
		d.path, d.original = active.Path, active
	case active.InProject():
		d.path, d.original = filepath.Join(active.dir, ProjectFileName), active
	}
	if d.original == nil {
		d.doc, _ = parseObject(nil)
		if global := lookup.Global(); global != nil {
			d.inherit(global)
		} else if active := lookup.Active; active != nil && active.Scope == ScopeOptions {
			d.inherit(active)
		}
	} else if d.original.Raw != nil {
		d.doc, _ = parseObject(d.original.Raw)
	}
	return d
}

// Path is the file that the draft writes.
func (d *Draft) Path() string { return d.path }

// NeedsRebuild reports whether the file cannot be parsed. Until Rebuild, edits
// fail and the file is left as it is.
func (d *Draft) NeedsRebuild() bool { return d.doc == nil }

// ExposeLost reports whether an allow-list seemed to be there, in the file that
// was rebuilt or in the global file that a new one hides, and could not be read.
// Until "expose" is Set or Unset, File has a fatal problem and Changes is empty.
func (d *Draft) ExposeLost() bool { return d.exposeLost != "" }

// File parses the draft as it stands.
func (d *Draft) File() *File {
	if d.doc == nil {
		return d.original
	}
	f := Parse(d.host, d.path, d.scope, d.text())
	if d.ExposeLost() {
		problem := fatal(CodeExposeInDoubt, jsonc.Position{}, d.exposeLost+`; set "expose" again, or unset it to allow every library`)
		problem.Key, problem.Name = KeyExpose, string(KeyExpose)
		f.Problems = slices.Insert(f.Problems, 0, *problem)
	}
	return f
}

// text is the file to save: strict JSON if it is to be written at all.
func (d *Draft) text() []byte {
	text := d.doc.Bytes()
	if d.original == nil || d.original.Path == d.path && bytes.Equal(text, d.original.Raw) {
		return text
	}
	strict, err := jsonc.Parse(text)
	if err != nil || strict.MakeStrict() != nil {
		return text
	}
	return strict.Bytes()
}

// Changes is what to hand to a safefile.Store. It is empty if nothing differs,
// and a new file is not created if it would be empty or a copy of the global one.
func (d *Draft) Changes() []safefile.Change {
	if d.doc == nil || d.ExposeLost() {
		return nil
	}
	switch text := d.text(); {
	case d.original == nil:
		if len(d.doc.Root().Members()) == 0 || bytes.Equal(text, d.inherited) {
			return nil
		}
		return []safefile.Change{{Path: d.path, After: text}}
	case d.original.Path != d.path:
		return safefile.Rename(d.original.Path, d.path, d.original.Raw, text)
	case !bytes.Equal(text, d.original.Raw):
		return []safefile.Change{{Path: d.path, Before: d.original.Raw, After: text}}
	}
	return nil
}

// Edits describes the Changes.
func (d *Draft) Edits() []Edit {
	if len(d.Changes()) == 0 {
		return nil
	}
	edits := slices.Clone(d.edits)
	if d.original == nil {
		return edits
	}
	for _, problem := range d.original.Problems {
		what := map[ProblemCode]string{
			CodeLegacyName:    fmt.Sprintf("renamed %s to %s", LegacyFileName, ProjectFileName),
			CodeEncoding:      "saved the file as plain UTF-8",
			CodeTrailingComma: "removed trailing commas",
		}[problem.Code]
		if what != "" {
			edits = append(edits, Edit{Kind: EditRepaired, Code: problem.Code, What: what})
		}
	}
	return edits
}

// Lookup is what Find would return once the Changes are saved.
func (d *Draft) Lookup() Lookup {
	if len(d.Changes()) == 0 {
		return d.lookup
	}
	files := slices.DeleteFunc(d.lookup.Files(), func(f *File) bool { return f.Scope == ScopeOptions })
	switch i := slices.Index(files, d.original); {
	case i >= 0:
		files[i] = d.File()
	case d.scope == ScopeGlobal:
		files = append(files, d.File())
	default:
		files = slices.Insert(files, 0, d.File())
	}
	return newLookup(files)
}

// checkEditable says why the draft cannot be edited, if it cannot.
func (d *Draft) checkEditable() error {
	if d.scope == ScopeProject && !d.host.CanBeProject(d.projectDir) {
		return fmt.Errorf("%s is not a project, so a config file there would never be read; pick a project folder or the global file", d.projectDir)
	}
	if d.doc == nil {
		return fmt.Errorf("%s: %w", d.original.Path, d.original.Fatal())
	}
	return nil
}
