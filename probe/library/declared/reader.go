package declared

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"lcp-configure/config/jsonc"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/library/document"
)

const (
	maxManifestSize = 4 << 20
	maxLockSize     = 64 << 20
	// maxFiles bounds the files of one project, with all that they include.
	maxFiles = 200
	// maxTotalFactor bounds all reading, as a multiple of the limit on one file.
	maxTotalFactor = 4
)

// sources records where an answer came from.
type sources struct {
	Files      []string
	Watched    []string
	Unreadable []Unreadable
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (s *sources) merge(other sources) {
	s.Files = appendNew(s.Files, other.Files...)
	s.Watched = appendNew(s.Watched, other.Watched...)
	s.Unreadable = appendNew(s.Unreadable, other.Unreadable...)
}

// reader reads the files of one project, and records each.
type reader struct {
	sources
	dir   string
	limit int64
	total int64
	full  bool // maxFiles was passed, and that is reported
}

func newReader(dir string) *reader { return &reader{dir: dir, limit: maxManifestSize} }

func (r *reader) path(name string) string { return filepath.Join(r.dir, name) }

func (r *reader) skip(path, reason string) {
	if !r.full {
		r.Unreadable = appendNew(r.Unreadable, Unreadable{Path: path, Reason: reason})
	}
}

// watch reports whether there is room for the path.
func (r *reader) watch(path string) bool {
	if len(r.Watched) >= maxFiles && !slices.Contains(r.Watched, path) {
		r.skip(path, fmt.Sprintf("the project refers to more than %d files", maxFiles))
		r.full = true
		return false
	}
	r.Watched = appendNew(r.Watched, path)
	return true
}

// list returns a folder's names, sorted.
func (r *reader) list(dir string) (names []string) {
	r.watch(dir)
	entries, _ := os.ReadDir(dir) // it opens folders only, so a pipe cannot block it
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// text returns a file as UTF-8. It is no fault for the file to be absent.
func (r *reader) text(path string) (text string, ok bool) {
	if !r.watch(path) {
		return "", false
	}
	if r.total > maxTotalFactor*r.limit {
		r.skip(path, fmt.Sprintf("the project's files add up to more than %d MiB", maxTotalFactor*r.limit>>20))
		return "", false
	}
	data, err := safefile.Read(path, r.limit)
	r.total += int64(len(data))
	switch pathError, isPathError := errors.AsType[*fs.PathError](err); {
	case err == nil:
		r.Files = appendNew(r.Files, path)
		return jsonc.Text(data), true
	case safefile.Absent(err):
	case errors.Is(err, safefile.ErrTooLarge):
		r.skip(path, fmt.Sprintf("larger than %d MiB", r.limit>>20))
	case isPathError:
		r.skip(path, pathError.Err.Error())
	default:
		r.skip(path, err.Error())
	}
	return "", false
}

// decode returns an empty node for a file that is absent or unreadable.
func (r *reader) decode(path string, parse func(text string) (document.Node, error)) document.Node {
	text, ok := r.text(path)
	if !ok {
		return document.Node{}
	}
	root, err := parse(text)
	if err != nil {
		r.skip(path, err.Error())
		return document.Node{}
	}
	return root
}

func (r *reader) toml(path string) document.Node { return r.decode(path, document.ParseTOML) }
