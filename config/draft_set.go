package config

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
)

// Set gives a key the values, which are read as a file's would be: one path, one
// number of seconds, or a list's entries. No values means Unset. A relative path
// counts from the project, unless it is the one that the file already holds. A
// value that cannot be used is refused with a *Problem.
func (d *Draft) Set(key Key, values ...string) error {
	if err := d.checkEditable(); err != nil {
		return err
	}
	file := d.File()
	m := parsed{values: values}
	if !slices.Equal(values, file.Settings.Values(key)) {
		var err error
		if m, err = d.parseInput(key, values); err != nil {
			return err
		}
	}
	if m.python != "" {
		if err := d.Unset(KeyCommand); err != nil {
			return err
		}
		if err := d.store(KeyPython, []string{m.python}); err != nil {
			return err
		}
		if file.pythonIsCommand || d.File().Settings.Python != file.Settings.Python {
			return d.markLauncherOnly()
		}
		return nil
	}
	if len(m.values) == 0 {
		return d.Unset(key)
	}
	return d.store(key, m.values)
}

// parseInput reads what a person typed, and spells a path for this file.
func (d *Draft) parseInput(key Key, values []string) (parsed, error) {
	refuse := func(code ProblemCode, why string) (parsed, error) {
		return parsed{}, &Problem{Code: code, Severity: SeverityFatal, Key: key, Name: string(key), Message: show(key) + " " + why}
	}
	var typed any = values
	switch {
	case !slices.Contains(Keys, key):
		return refuse(CodeUnknownKey, "is not a key")
	case !utf8.ValidString(strings.Join(values, " ")):
		return refuse(CodeBadValue, "is not valid UTF-8, which JSON needs")
	case len(values) == 1 && !key.IsList():
		typed = values[0]
	}
	encoded, _ := json.Marshal(typed) // a string always encodes, and parses again
	doc, _ := jsonc.Parse(encoded)
	project := &File{host: d.host, dir: d.projectDir}
	m := project.parseValue(key, doc.Root())
	switch {
	case m.unusable || m.code == CodeRegistryUnusable:
		return refuse(m.code, m.why)
	case key == KeyExpose && slices.ContainsFunc(m.values, IsPattern):
		return refuse(CodeExposeWildcard, "has no wildcards; list import names, or unset it to allow every library")
	case m.python != "":
		m.python = d.rebase(project, m.python)
	case key.IsPath() && len(m.values) > 0:
		m.values[0] = d.rebase(project, m.values[0])
	case key.IsList():
		m.values = distinct(m.values)
	}
	return m, nil
}

// distinct keeps the first of each value.
func distinct(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value string) bool {
		repeats := seen[value]
		seen[value] = true
		return repeats
	})
}

// rebase rewrites a path, which counts from another file's folder, to mean the
// same in the draft. One inside the project becomes relative.
func (d *Draft) rebase(from *File, value string) string {
	if isBareName(value) {
		return value
	}
	full, dir := from.absolute(value), filepath.Dir(d.path)
	if relative, inside := relativeTo(dir, full); inside && d.scope == ScopeProject {
		relative = filepath.ToSlash(relative)
		if _, atHome := cutHome(relative); atHome || isBareName(relative) {
			return "./" + relative
		}
		return relative
	}
	if _, atHome := cutHome(value); atHome {
		return value
	}
	return full
}

// relativeTo gives a path relative to dir, by whichever link either reaches that folder.
func relativeTo(dir, path string) (relative string, inside bool) {
	if !host.Within(dir, path) {
		above := path
		for !host.SameFile(above, dir) {
			if above == filepath.Dir(above) {
				return "", false
			}
			above = filepath.Dir(above)
		}
		dir = above
	}
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil
}

// store writes the values, and removes every other spelling of the key.
func (d *Draft) store(key Key, values []string) error {
	file := d.File()
	old := file.Settings.Values(key)
	if key.IsPath() && len(old) == 1 && !isBareName(old[0]) && !isBareName(values[0]) && file.Resolve(old[0]) == file.Resolve(values[0]) {
		values = old
	}
	if key == KeyPython && !slices.Equal(old, values) {
		if err := d.unpinScan(); err != nil {
			return err
		}
	}
	if key == KeyScanPython && d.pinned {
		d.inherited = nil // the user asked for it, so the file is written
	}
	before := d.doc.Bytes()
	previous, err := d.clear(key, true)
	if err != nil {
		return err
	}
	if err := d.doc.Set(jsonValue(key, values), string(key)); err != nil {
		return err
	}
	if !slices.Equal(before, d.doc.Bytes()) {
		d.edits = append(d.edits, Edit{Kind: EditSet, Key: key, What: "set " + string(key), Old: previous, New: show(jsonValue(key, values))})
	}
	return nil
}

// Unset removes a setting under all its spellings, or one misspelt or unknown
// key. One that is not there is no error.
func (d *Draft) Unset(key Key) error {
	if err := d.checkEditable(); err != nil {
		return err
	}
	if key == KeyPython {
		if err := d.unpinScan(); err != nil {
			return err
		}
	}
	previous, err := d.clear(key, false)
	if previous != "" {
		if !slices.Contains(Keys, key) {
			previous = "" // an unknown key may hold a token
		}
		name := safetext.Line(string(key))
		d.edits = append(d.edits, Edit{Kind: EditUnset, Key: Key(name), What: "removed " + name, Old: previous})
	}
	return err
}

// clear removes the members that set a key. With keepOne one stays,
// correctly spelt, to be overwritten in place. It returns that one's value.
func (d *Draft) clear(key Key, keepOne bool) (previous string, err error) {
	switch key {
	case KeyExpose:
		d.exposeLost = ""
	case KeyScanPython:
		d.pinned = false
	default:
	}
	names := d.namesFor(key)
	if len(names) == 0 {
		return "", nil
	}
	last := names[len(names)-1]
	if slices.Contains(names, string(key)) {
		last = string(key)
	}
	value, _ := d.doc.Get(last)
	previous = show(value)
	if !hasStrings(value) {
		previous = describe(value)
	}
	for _, name := range names {
		if name == last && keepOne {
			err = d.doc.DropDuplicates(name)
		} else {
			err = d.doc.Delete(name)
		}
		if err != nil {
			return "", fmt.Errorf("removing %s: %w", show(name), err)
		}
		if name != last {
			d.edits = append(d.edits, Edit{Kind: EditUnset, Key: key, What: fmt.Sprintf("removed %s, which also stood for %s", show(name), key)})
		}
	}
	if keepOne && last != string(key) {
		err = d.doc.Rename(string(key), last)
	}
	return previous, err
}

func (d *Draft) namesFor(key Key) []string {
	file := d.File()
	var names []string
	for _, m := range d.doc.Root().Members() {
		e, known := file.entryFor(m)
		isPython := key == KeyPython && e.parsed.python != ""
		if m.Name == string(key) || known && (e.key == key || isPython) {
			names = append(names, m.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
