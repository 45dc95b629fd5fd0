package locate

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"lcp-configure/config/host"
)

// search is the state of one Find. Its readers never fail: a source that
// cannot be used is recorded as skipped and treated as absent.
type search struct {
	host.Host
	skipped  []Skip
	listings map[string][]string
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
