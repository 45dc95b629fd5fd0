package doctor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

// unknownVersion is what lcp says of a package whose metadata it cannot find.
const unknownVersion = "0.0.0"

// trial is the scan of one package.
type trial struct {
	name, installed string
	resolution
}

func (t trial) matches() bool { return t.loaded() && t.version == t.installed && t.symbols > 1 }

// missed reports whether the answer came from another environment than this interpreter's.
func (t trial) missed(python *probe.Python) bool {
	if t.loaded() {
		return t.version != t.installed && t.version != unknownVersion
	}
	return strings.Contains(t.refusal, "not importable") && !strings.Contains(t.refusal, "("+python.Prefix+string(filepath.Separator))
}

func (t trial) String() string {
	switch {
	case t.death != nil:
		return t.name + ": " + t.death.Summary
	case t.refusal != "":
		return clip(t.refusal)
	}
	return fmt.Sprintf("%s: %s is installed; the server gave %s, from %s, with %d symbols", t.name, t.installed, t.version, t.source, t.symbols)
}

func (s *server) try(ctx context.Context, installed *library, name string, timeout time.Duration) trial {
	pkg, _ := installed.provider(name)
	return trial{name: name, installed: pkg.Version, resolution: s.resolve(ctx, name, timeout)}
}

// Prove starts any server command line, shakes hands and scans a package of
// the interpreter given, if that is not nil. The command keeps its own manifest
// cache, so an answer from there counts if it is of the installed version.
func Prove(ctx context.Context, command proc.Command, scan *probe.Python, expose []string) (*Proof, error) {
	s := &server{command: command}
	defer s.Close()
	starting, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	if failure := s.connect(starting); failure != nil {
		return nil, failure
	}
	tools, failure := s.tools(starting)
	if failure != nil {
		return nil, failure
	}
	proof := &Proof{Tools: tools}
	if scan == nil {
		return proof, nil
	}
	installed := newLibrary(scan, []string{command.Dir})
	if installed.meetsProjectFiles(command) {
		return proof, nil
	}
	var failed error
	for _, name := range installed.proofPackages(expose, nil) {
		t := s.try(ctx, installed, name, proofTimeout)
		if t.matches() && t.source != "registry" {
			proof.Library, proof.Version = t.name, t.version
			return proof, nil
		}
		if t.missed(scan) { // the next package may be in both environments
			return proof, errors.New(t.String())
		}
		if failed == nil && (!t.loaded() || t.source == "registry") {
			failed = errors.New(t.String())
		}
	}
	return proof, failed
}
