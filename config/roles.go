package config

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
)

// This file holds the rule that "python" names the launcher and also chooses the
// scan interpreter. File.ScanKey reads it. A Draft keeps it from moving the scan
// when "python" is written only for the launcher's sake, by pinning "scan_python".

// ScanKey returns the key that chooses the scan interpreter, or "" if none does.
// A "python" from the global file or the plugin's options, or one written as
// "command", ranks after the project's own environment, even a missing one.
func (f *File) ScanKey(projectHasEnv bool) Key {
	switch {
	case f == nil:
		return ""
	case f.Settings.ScanPython != "":
		return KeyScanPython
	case f.Settings.Python != "" && (!projectHasEnv || f.InProject() && !f.pythonIsCommand):
		return KeyPython
	}
	return ""
}

// SetProjectEnv tells the draft that the project has an environment of its own.
// python is its interpreter, or "" while the environment is missing or broken.
func (d *Draft) SetProjectEnv(python string) error {
	d.projectHasEnv, d.projectPython = true, python
	return d.pinScan()
}

// SetLauncher sets "command" or "python", or removes it if path is "", and leaves
// the scan interpreter as it was. Where it cannot, MovesScan reports that.
func (d *Draft) SetLauncher(key Key, path string) error {
	before := d.File()
	pythonWasScanned := before.ScanKey(d.projectHasEnv) == KeyPython && !d.MovesScan()
	if err := d.Set(key, path); err != nil {
		return err
	}
	python, previous := d.File().Settings.Python, before.Resolve(before.Settings.Python)
	_, unusable := os.Stat(previous)
	switch {
	case d.scope != ScopeProject || python == before.Settings.Python:
		return nil
	case !pythonWasScanned || unusable != nil || sameInterpreter(previous, d.projectPython):
		return d.markLauncherOnly()
	}
	return d.Set(KeyScanPython, before.FlagValues(KeyPython)...)
}

// MovesScan reports whether a "python" that is meant only as the launcher would be
// scanned in place of the project's environment, which cannot be pinned yet.
func (d *Draft) MovesScan() bool {
	return d.projectHasEnv && d.projectPython == "" && d.needsPin()
}

func (d *Draft) needsPin() bool { return d.launcherOnly && d.File().ScanKey(true) == KeyPython }

// markLauncherOnly records that the draft's "python" was not meant to choose the scan interpreter.
func (d *Draft) markLauncherOnly() error {
	d.launcherOnly = true
	return d.pinScan()
}

// pinScan writes the project's interpreter as "scan_python" if "python" would otherwise outrank it.
func (d *Draft) pinScan() error {
	if d.projectPython == "" || !d.needsPin() {
		return nil
	}
	file := d.File()
	if sameInterpreter(file.Resolve(file.Settings.Python), d.projectPython) {
		return nil
	}
	onlyInherited := bytes.Equal(d.doc.Bytes(), d.inherited)
	const what = "set scan_python, so that the project's environment is still the one scanned"
	err := d.carry(KeyScanPython, []string{d.rebase(file, d.projectPython)}, what)
	d.pinned = true
	if onlyInherited {
		d.inherited = d.doc.Bytes()
	}
	return err
}

// unpinScan removes the pin when the "python" that needed it goes.
func (d *Draft) unpinScan() error {
	pinned := d.pinned
	d.launcherOnly, d.pinned = false, false
	if !pinned {
		return nil
	}
	d.edits = slices.DeleteFunc(d.edits, func(e Edit) bool { return e.Kind == EditCarried && e.Key == KeyScanPython })
	return d.doc.Delete(string(KeyScanPython))
}

// sameInterpreter accepts python and python3 of one folder, but not links from two environments to one file.
func sameInterpreter(a, b string) bool {
	return a == b || filepath.Dir(a) == filepath.Dir(b) && host.SameFile(a, b)
}
