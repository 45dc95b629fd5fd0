// Package locate finds Python environments from files alone. It runs no
// manager, no interpreter and no project file, and it writes nothing.
package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// Layout is how an environment is arranged on disk.
type Layout int

// The layouts.
const (
	BaseInstall Layout = iota
	VirtualEnv         // has pyvenv.cfg
	CondaPrefix        // has conda-meta
)

// Env is a Python environment, as far as its files describe it.
type Env struct {
	Root    string
	Python  string // never symlink-resolved: the target is another environment
	Version string // "3.12.4" or "3.12"; "" if unknown
	Manager Manager
	Layout  Layout
	Source  string // why it is listed, in words for a person
	// Pointer is the project file whose content supplied this path. An
	// environment that convention also leads to has none.
	Pointer string
	Fault   *Fault // set if the files show that it cannot run

	Shim       bool   // Python is a version manager's dispatcher; nothing else is known
	Throwaway  bool   // lies in uv's or pipx's cache
	MadeByUV   bool   // whichever manager asked uv to make it
	SystemRoot string // the base install whose packages a virtualenv also sees
	UserSite   string // the `pip install --user` folder, if it sees one
	NoUserSite bool   // the project sets PYTHONNOUSERSITE for it

	seesSystem bool // made with --system-site-packages
}

// Isolated reports whether the environment exists only to run a tool, which
// makes it the wrong one to scan.
func (e Env) Isolated() bool {
	return managerNamed(e.Manager).tool != nil || e.Throwaway
}

// SitePackages lists the folders that hold its packages, in import order.
func (e Env) SitePackages() []string {
	if e.Shim || e.Root == "" {
		return nil
	}
	own, user := siteDirs(e.Root, e.Version), []string{e.UserSite}
	if e.NoUserSite {
		user = nil
	}
	if e.Layout == VirtualEnv {
		return distinctDirs(slices.Concat(own, user, siteDirs(e.SystemRoot, e.Version)))
	}
	return distinctDirs(slices.Concat(user, own))
}

// siteDirs lists where a prefix may keep packages, on any system.
func siteDirs(prefix, version string) []string {
	if prefix == "" {
		return nil
	}
	minor := minorOf(version)
	var dirs []string
	for _, dir := range []string{
		"local/lib64/python*/site-packages", "local/lib/python*/site-packages", // Fedora
		"lib/python*/site-packages", "lib64/python*/site-packages",
		"lib/python*t/site-packages", "lib/pypy*/site-packages",
		"local/lib/python*/dist-packages", "lib/python3/dist-packages", // Debian
		"Lib/site-packages",
	} {
		dirs = append(dirs, filepath.Join(prefix, strings.Replace(dir, "*", minor, 1)))
	}
	return dirs
}

// distinctDirs keeps the folders that exist, each once: lib64 often links to lib.
func distinctDirs(paths []string) []string {
	var dirs []string
	var seen fileSet
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() && seen.add(info) {
			dirs = append(dirs, path)
		}
	}
	return dirs
}

// Script returns where the environment keeps a console script, and whether
// anything is there, runnable or not.
func (e Env) Script(h host.Host, name string) (path string, exists bool) {
	if e.Root == "" {
		return "", false
	}
	path = filepath.Join(e.Root, "bin", name)
	if h.OS == host.Windows {
		path = filepath.Join(e.Root, "Scripts", name+".exe")
	}
	return path, host.Exists(path)
}

// SameEnv reports whether two interpreters see the same packages.
func SameEnv(a, b Env) bool {
	if a.Python == b.Python {
		return a.Python != ""
	}
	first, errFirst := a.identity()
	second, errSecond := b.identity()
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// identity is the file that tells environments apart. Virtualenvs share an
// interpreter, base installs may share a prefix, and shims may share a target.
func (e Env) identity() (os.FileInfo, error) {
	switch {
	case e.Shim:
		return os.Stat(filepath.Dir(e.Python))
	case e.Layout == BaseInstall:
		return os.Stat(e.Python)
	}
	return os.Stat(e.Root)
}
