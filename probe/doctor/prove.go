package doctor

import (
	"context"
	"errors"

	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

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
	installed := newInventory(scan, nil)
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
