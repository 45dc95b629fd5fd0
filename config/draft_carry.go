package config

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
)

// CarryOver copies the settings that the draft lacks from another file: the
// plugin's options when seeding, or a global file that a project's file hides.
// Relative paths keep their meaning; see also SetProjectPython.
func (d *Draft) CarryOver(from *File) error {
	if err := d.editable(); err != nil {
		return err
	}
	if from.Fatal() != nil {
		from = d.readable(from)
	}
	for _, key := range Keys {
		values := d.portable(from, key)
		if len(values) == 0 {
			continue
		}
		if err := d.carry(key, values, fmt.Sprintf("carried over %s from the %s", key, origin(from))); err != nil {
			return err
		}
		d.carriedPython = d.carriedPython || key == KeyPython && d.scope == ScopeProject
	}
	return d.pin()
}

// readable returns what can be read of a broken file, and notes a lost allow-list.
func (d *Draft) readable(broken *File) *File {
	readable, lost := broken, broken.Raw == nil && broken.Scope != ScopeOptions
	if doc, _ := parseObject(broken.Raw); doc == nil {
		doc, lost = broken.salvage()
		readable = Parse(d.host, broken.Path, broken.Scope, doc.Bytes())
	}
	inDoubt := slices.ContainsFunc(readable.Problems, func(p Problem) bool { return p.Code == CodeExposeInDoubt })
	if (lost || inDoubt) && len(d.File().Settings.Expose) == 0 {
		d.exposeLost = fmt.Sprintf("this file would hide the %s, whose allow-list cannot be read", origin(broken))
	}
	return readable
}

// portable returns the values to copy for a key, if any.
func (d *Draft) portable(from *File, key Key) []string {
	values := from.Settings.Values(key)
	switch {
	case len(values) == 0 || len(d.File().Settings.Values(key)) > 0:
		return nil
	case key == KeyScanPython && !d.carriedPython && d.File().Settings.Python != "":
		return nil // it would take the scan away from the draft's own python
	case key.IsPath():
		return []string{d.spell(from, values[0])}
	case key == KeyRegistries && d.scope == ScopeProject && slices.ContainsFunc(values, func(url string) bool { return safetext.Mask(url) != url }):
		d.edits = append(d.edits, Edit{
			Kind: EditLeftOut, Key: key, Old: show(values),
			What: "left out registries: lcp cannot use a URL with a password or a query, and a project's file may be shared",
		})
		return nil
	}
	return values
}

func origin(f *File) string {
	if f.Scope == ScopeOptions {
		return "plugin's options"
	}
	return string(f.Scope) + " file"
}

func (d *Draft) carry(key Key, values []string, what string) error {
	d.edits = append(d.edits, Edit{Kind: EditCarried, Key: key, What: what, New: show(stored(key, values))})
	return d.doc.Set(stored(key, values), string(key))
}

// inherit starts a new project file with the global settings.
func (d *Draft) inherit(global *File) {
	_ = d.CarryOver(global) // good values always fit in an empty object
	if !d.ExposeLost() {
		d.inherited = d.doc.Bytes()
	}
}

// SetProjectPython names the interpreter of the project's own environment, if it
// has one. A "python" from the global file or the options ranks after that one,
// but in a project's file it would rank first; so when one is carried over, this
// interpreter is written as "scan_python".
func (d *Draft) SetProjectPython(path string) error {
	d.projectPython = path
	return d.pin()
}

// keepScan is for a "python" that was given as "command", and so only chose the launcher.
func (d *Draft) keepScan() error {
	d.carriedPython = d.scope == ScopeProject
	return d.pin()
}

// PythonTakesScan reports whether a "python" that was not meant to choose the scan
// interpreter would do so, as nothing is written beside it.
func (d *Draft) PythonTakesScan() bool {
	return d.carriedPython && d.File().Settings.ScanPython == ""
}

func (d *Draft) pin() error {
	if !d.PythonTakesScan() || d.projectPython == "" {
		return nil
	}
	file := d.File()
	python := file.Resolve(file.Settings.Python)
	if python == d.projectPython || filepath.Dir(python) == filepath.Dir(d.projectPython) && host.SameFile(python, d.projectPython) {
		return nil
	}
	onlyInherited := bytes.Equal(d.doc.Bytes(), d.inherited)
	err := d.carry(KeyScanPython, []string{d.spell(file, d.projectPython)}, "set scan_python, so that the project's environment is still the one scanned")
	if d.pinned = true; onlyInherited {
		d.inherited = d.doc.Bytes()
	}
	return err
}

// release drops the pin when the python that called for it goes.
func (d *Draft) release() error {
	pinned := d.pinned
	d.carriedPython, d.pinned = false, false
	if !pinned {
		return nil
	}
	d.edits = slices.DeleteFunc(d.edits, func(e Edit) bool { return e.Kind == EditCarried && e.Key == KeyScanPython })
	return d.doc.Delete(string(KeyScanPython))
}
