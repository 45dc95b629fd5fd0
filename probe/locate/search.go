package locate

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"lcp-configure/config/host"
	"lcp-configure/probe/library/declared"
	"lcp-configure/probe/library/document"
)

// search is the state of one Find. Its readers never fail: a source that
// cannot be used is recorded as skipped and treated as absent.
type search struct {
	host.Host
	*files
	// These depend on the variables, and are nil until they are needed.
	activeEnvs []Env
	general    []Env
	links      []projectLink
	editable   map[string][]string
}

// files is what a search has read, so that nothing is read twice.
type files struct {
	skipped    []Skip
	sawPython  bool
	listings   map[string][]string
	documents  map[string]document.Node
	declaredIn map[string]declared.Project
	installed  map[installedKey]map[string]string
	borrowable map[string][]Env   // nil in a search of the main checkout, which borrows nothing
	variants   map[string]*search // the searches with a project's variables set, by those
}

type installedKey struct {
	python     string
	noUserSite bool
}

func newSearch(h host.Host) *search {
	return &search{Host: h, files: &files{
		listings:   map[string][]string{},
		documents:  map[string]document.Node{},
		declaredIn: map[string]declared.Project{},
		installed:  map[installedKey]map[string]string{},
		borrowable: map[string][]Env{},
		variants:   map[string]*search{},
	}}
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
