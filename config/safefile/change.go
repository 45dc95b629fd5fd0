package safefile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/robustio"

	"lcp-configure/config/host"
)

// Change takes one file from Before to After. Nil means that it is absent.
type Change struct {
	Path          string
	Before, After []byte
	// RenamedFrom ties a new file to the Change that removes its old name, so
	// that its mode, or the symbolic link that it is, moves along.
	RenamedFrom string
}

// Rename returns the two changes that move a file within its folder.
func Rename(from, to string, before, after []byte) []Change {
	return []Change{{Path: from, Before: before}, {Path: to, After: after, RenamedFrom: from}}
}

// A move is a Change, or the two of a rename, with what it takes to reverse it.
// It renames and then rewrites, each atomically, so whenever it is cut short
// the file is whole, under one of two names and with one of two contents.
type move struct {
	From    string      `json:"from"`
	To      string      `json:"to"`
	Before  []byte      `json:"before"`
	After   []byte      `json:"after"`
	Mode    fs.FileMode `json:"mode"`
	Link    string      `json:"link,omitempty"`     // what From pointed at, if it was a link
	NewDirs []string    `json:"new_dirs,omitempty"` // deepest first
	// RawPaths repeats the paths above if any is not UTF-8, which JSON would alter.
	RawPaths []byte `json:"raw_paths,omitempty"`

	createdTarget bool // set on the reverse of a write through a dangling link
}

func movesOf(changes []Change) []move {
	var moves []move
	for _, c := range changes {
		if slices.ContainsFunc(changes, func(other Change) bool { return other.RenamedFrom == c.Path }) {
			continue
		}
		from, before := c.Path, c.Before
		if i := slices.IndexFunc(changes, func(other Change) bool { return other.Path == c.RenamedFrom }); i >= 0 {
			from, before = changes[i].Path, changes[i].Before
		}
		if from != c.Path || !same(before, c.After) {
			moves = append(moves, newMove(from, c.Path, before, c.After))
		}
	}
	return moves
}

func newMove(from, to string, before, after []byte) move {
	m := move{From: from, To: to, Before: before, After: after, Mode: 0o644}
	if info, err := os.Stat(from); err == nil {
		m.Mode = info.Mode().Perm()
	}
	if hasACL(from) { // a deleted file is restored without it, and its mode alone could allow more
		m.Mode &= 0o700
	}
	m.Link, _ = os.Readlink(from)
	for dir := filepath.Dir(to); !host.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		m.NewDirs = append(m.NewDirs, dir)
	}
	if paths := strings.Join(append([]string{from, to, m.Link}, m.NewDirs...), "\x00"); !utf8.ValidString(paths) {
		m.RawPaths = []byte(paths)
	}
	return m
}

// restorePaths takes the paths of a move that was loaded from its RawPaths, if it has them.
func (m *move) restorePaths() {
	if paths := strings.Split(string(m.RawPaths), "\x00"); len(paths) >= 3 {
		m.From, m.To, m.Link, m.NewDirs = paths[0], paths[1], paths[2], paths[3:]
	}
}

func (m move) changes() []Change {
	if m.From != m.To {
		return Rename(m.From, m.To, m.Before, m.After)
	}
	return []Change{{Path: m.To, Before: m.Before, After: m.After}}
}

// remaining returns what remains to be done, in either direction, from the state
// that the file is in. ErrChanged means that this move did not leave it so.
func (m move) remaining() (move, error) {
	if m.From != m.To && host.Exists(m.To) {
		if host.Exists(m.From) {
			return m, changed(m.To)
		}
		m.From = m.To
	}
	data, err := Read(m.From, int64(max(len(m.Before), len(m.After))))
	if err != nil && !Absent(err) && !errors.Is(err, ErrTooLarge) {
		return m, err
	}
	if errors.Is(err, ErrTooLarge) || !same(data, m.Before) && !same(data, m.After) {
		return m, changed(m.From)
	}
	m.Before = data
	return m, nil
}

// notStarted reports whether the file is still as the move expects to find it.
func (m move) notStarted() bool {
	remaining, err := m.remaining()
	return err == nil && remaining.From == m.From && same(remaining.Before, m.Before)
}

// check refuses a move whose file has changed since it was read.
func (m move) check() error {
	if _, err := m.remaining(); err != nil {
		return err
	}
	if !m.notStarted() {
		return changed(m.From)
	}
	return m.checkWritable()
}

// checkWritable refuses a read-only file, which a rename would replace all the same.
func (m move) checkWritable() error {
	info, err := os.Stat(m.From)
	if err != nil {
		return nil
	}
	file, err := os.OpenFile(m.From, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		_ = file.Close()
	}
	if info.Mode()&0o200 == 0 || errors.Is(err, fs.ErrPermission) {
		return &fs.PathError{Op: "write", Path: m.From, Err: ErrReadOnly}
	}
	return nil
}

func (m move) run(tempDir string) error {
	if m.From != m.To {
		if err := robustio.Rename(m.From, m.To); err != nil {
			return err
		}
	}
	switch {
	case same(m.Before, m.After):
		return nil
	case m.After == nil:
		return removeFile(m)
	case m.Link != "" && !host.Exists(m.To):
		return os.Symlink(m.Link, m.To)
	}
	return writer{flush: (*os.File).Sync, tempDir: tempDir}.write(m.To, m.After, m.Mode)
}

// removeFile removes a link but not its target, unless the link dangled before
// the target was created: then the reverse.
func removeFile(m move) error {
	if !m.createdTarget {
		return os.Remove(m.To)
	}
	target, err := followLinks(m.To)
	if err != nil {
		return err
	}
	return os.Remove(target)
}

// reverse returns the move that undoes as much of m as has happened.
func (m move) reverse() (move, error) {
	back := move{From: m.To, To: m.From, Before: m.After, After: m.Before, Mode: m.Mode, Link: m.Link}
	back.createdTarget = m.Before == nil && m.Link != ""
	return back.remaining()
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func changed(path string) error { return &fs.PathError{Op: "write", Path: path, Err: ErrChanged} }
