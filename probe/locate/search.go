package locate

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"lcp-configure/config/host"
	"lcp-configure/probe/library/document"
)

// search is the state of one Find. Its readers never fail: a source that
// cannot be used is recorded as skipped and treated as absent.
type search struct {
	host.Host
	skipped   []Skip
	listings  map[string][]string
	documents map[string]document.Node
}

func newSearch(h host.Host) *search {
	return &search{Host: h, listings: map[string][]string{}, documents: map[string]document.Node{}}
}

func (s *search) skip(path, reason string) {
	if !slices.ContainsFunc(s.skipped, func(skip Skip) bool { return skip.Path == path }) {
		s.skipped = append(s.skipped, Skip{path, reason})
	}
}

// skipOnError records a failure, unless it only means that nothing is there.
func (s *search) skipOnError(path string, err error) {
	switch {
	case err == nil || errors.Is(err, syscall.ENOTDIR):
	case !errors.Is(err, fs.ErrNotExist):
		s.skip(path, reason(err))
	case isLink(path):
		s.skip(path, "a link that leads nowhere")
	}
}

func (s *search) text(path string) string {
	text, err := readText(path)
	s.skipOnError(path, err)
	return text
}

func (s *search) toml(path string) document.Node { return s.document(path, document.ParseTOML) }

func (s *search) yaml(path string) document.Node { return s.document(path, document.ParseYAML) }

// document parses a file, once however many sub-projects ask. A missing or malformed one is empty.
func (s *search) document(path string, parse func(string) (document.Node, error)) document.Node {
	root, parsed := s.documents[path]
	if parsed {
		return root
	}
	if text := s.text(path); text != "" {
		var err error
		root, err = parse(text)
		s.skipOnError(path, err)
	}
	s.documents[path] = root
	return root
}

// names lists a manager's folder, once however many sub-projects ask.
func (s *search) names(dir string) []string {
	names, listed := s.listings[dir]
	if !listed {
		var err error
		names, err = listNames(dir)
		s.skipOnError(dir, err)
		s.listings[dir] = names
	}
	return names
}

// expandVariables is for the user's own settings, never a project's.
func (s *search) expandVariables(path string) string { return os.Expand(path, s.Getenv) }
