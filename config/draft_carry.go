package config

import (
	"fmt"
	"slices"
)

// CarryOver copies the settings that the draft lacks from another file: the
// plugin's options when seeding, or a global file that a project's file hides.
// Relative paths keep their meaning; see also SetProjectEnv.
func (d *Draft) CarryOver(from *File) error {
	if err := d.checkEditable(); err != nil {
		return err
	}
	if from.Fatal() != nil {
		from = d.salvageSettings(from)
	}
	if slices.ContainsFunc(from.Problems, func(p Problem) bool { return p.Code == CodeRegistryUnusable }) {
		d.edits = append(d.edits, secretLeftOut)
	}
	for _, key := range Keys {
		values := d.valuesToCarry(from, key)
		if len(values) == 0 {
			continue
		}
		if err := d.carry(key, values, fmt.Sprintf("carried over %s from the %s", key, origin(from))); err != nil {
			return err
		}
		d.launcherOnly = d.launcherOnly || key == KeyPython
	}
	return d.pinScan()
}

// salvageSettings returns what can be read of a broken file, and notes a lost allow-list.
func (d *Draft) salvageSettings(broken *File) *File {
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

// valuesToCarry returns the values to copy for a key, if any.
func (d *Draft) valuesToCarry(from *File, key Key) []string {
	values := from.Settings.Values(key)
	switch {
	case len(values) == 0 || len(d.File().Settings.Values(key)) > 0:
		return nil
	case key == KeyScanPython && !d.launcherOnly && d.File().ScanKey(d.projectHasEnv) == KeyPython:
		return nil // it would take the scan away from the draft's own python
	case key.IsPath():
		return []string{d.rebase(from, values[0])}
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
	d.edits = append(d.edits, Edit{Kind: EditCarried, Key: key, What: what, New: show(jsonValue(key, values))})
	return d.doc.Set(jsonValue(key, values), string(key))
}

// inherit starts a new project file with the global settings.
func (d *Draft) inherit(global *File) {
	_ = d.CarryOver(global) // good values always fit in an empty object
	if !d.ExposeLost() {
		d.inherited = d.doc.Bytes()
	}
}
