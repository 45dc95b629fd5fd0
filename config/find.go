package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safefile"
)

// The names of a project's config file.
const (
	ProjectFileName = ".lcp-config.json"
	LegacyFileName  = ".lcp.json"
)

// GlobalPath is the file that applies where a project has none.
func GlobalPath(h host.Host) string { return filepath.Join(h.Home(), ".lcp", "config.json") }

// Lookup holds every config file that could apply to a project.
type Lookup struct {
	Active *File   // the one that wins, or nil if there is none
	Hidden []*File // the rest, in order of rank; nothing is merged from them
}

// Find reads the project's files, from projectDir up to its repository's root,
// and then the global one. A folder that cannot be a project has only that.
func Find(h host.Host, projectDir string) Lookup {
	global := load(h, GlobalPath(h), ScopeGlobal)
	if !h.CanBeProject(projectDir) {
		return Lookup{Active: global}
	}
	var files []*File
	folders, _ := host.UpToRepository(projectDir)
	for _, dir := range folders {
		files = append(files,
			load(h, filepath.Join(dir, ProjectFileName), ScopeProject),
			load(h, filepath.Join(dir, LegacyFileName), ScopeLegacy))
	}
	return newLookup(append(files, global))
}

func newLookup(files []*File) Lookup {
	files = slices.DeleteFunc(files, func(f *File) bool { return f == nil })
	if len(files) == 0 {
		return Lookup{}
	}
	return Lookup{Active: files[0], Hidden: files[1:]}
}

// Files lists the active file and then the hidden ones.
func (l Lookup) Files() []*File {
	if l.Active == nil {
		return nil
	}
	return append([]*File{l.Active}, l.Hidden...)
}

// Global returns the global file, whether active or hidden, or nil.
func (l Lookup) Global() *File {
	for _, f := range l.Files() {
		if f.Scope == ScopeGlobal {
			return f
		}
	}
	return nil
}

// HiddenGlobalKeys lists what the global file sets and the active file, which
// hides it, does not.
func (l Lookup) HiddenGlobalKeys() []Key {
	global := l.Global()
	if global == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(Keys), func(key Key) bool {
		return len(global.Settings.Values(key)) == 0 || len(l.Active.Settings.Values(key)) > 0
	})
}

// load returns nil if nothing at all is at path. Skipping a file that is
// there but cannot be read would drop its allow-list.
func load(h host.Host, path string, scope Scope) *File {
	if _, err := os.Lstat(path); safefile.Absent(err) {
		return nil
	}
	raw, err := safefile.Read(path, MaxSize)
	if err != nil {
		return &File{Path: path, Scope: scope, Problems: []Problem{*unreadable(err)}, host: h, dir: filepath.Dir(path)}
	}
	return Parse(h, path, scope, raw)
}

func unreadable(err error) *Problem {
	switch {
	case errors.Is(err, safefile.ErrTooLarge):
		return tooLarge()
	case errors.Is(err, safefile.ErrNotRegular):
		return fatal(CodeUnreadable, jsonc.Position{}, "this is a folder, a device or a pipe, not a regular file")
	case safefile.Absent(err):
		return fatal(CodeUnreadable, jsonc.Position{}, "this is a symbolic link to a file that does not exist")
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fatal(CodeUnreadable, jsonc.Position{}, "the file cannot be read: "+err.Error())
}
