package locate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
)

// search is the state of one Find. Its readers never fail: a source that
// cannot be used is noted and reads as absent.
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

// note records a failure, unless it only means that nothing is there.
func (s *search) note(path string, err error) {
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
	s.note(path, err)
	return text
}

// names lists a manager's folder, once however many sub-projects ask.
func (s *search) names(dir string) []string {
	names, listed := s.listings[dir]
	if !listed {
		var err error
		names, err = listNames(dir)
		s.note(dir, err)
		s.listings[dir] = names
	}
	return names
}

func readTOML[T any](s *search, path string) T {
	return decode[T](s, path, "TOML", toml.Unmarshal)
}

func readYAML[T any](s *search, path string) T {
	return decode[T](s, path, "YAML", yaml.Unmarshal)
}

func decode[T any](s *search, path, format string, unmarshal func([]byte, any) error) T {
	var value, zero T
	text := s.text(path)
	if text == "" {
		return zero
	}
	if err := unmarshal([]byte(text), &value); err != nil {
		// The parser's own words could quote a secret from the file.
		problem := "not valid " + format + " of this kind"
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			problem += fmt.Sprintf(" (line %d)", line)
		}
		s.skip(path, problem)
		return zero
	}
	return value
}

func (s *search) command(argv ...string) string { return safetext.Command(s.OS, argv...) }

// sequence joins commands into one line.
func (s *search) sequence(commands ...string) string {
	if s.OS == host.Windows { // Windows PowerShell has no &&
		return strings.Join(commands, "; ")
	}
	return strings.Join(commands, " && ")
}

// expandVariables is for the user's own settings, never a project's.
func (s *search) expandVariables(path string) string { return os.Expand(path, s.Getenv) }
