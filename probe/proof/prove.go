// Package proof connects to a real lcp server and verifies that it scans the right environment.
package proof

import (
	"context"
	"errors"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

// Timeout is for a handshake, or the scan of a small package.
const Timeout = 30 * time.Second

// Result is what a real connection showed.
type Result struct {
	Tools []string `json:"tools"`
	// Library and Version are those of the scan that matched the installed package; empty if none did.
	Library string `json:"library,omitempty"`
	Version string `json:"version,omitempty"`
}

// Prove starts any server command line, completes the handshake and scans a package of
// the interpreter given, if that is not nil. The command keeps its own manifest
// cache, so an answer from there counts if it is of the installed version.
func Prove(ctx context.Context, command proc.Command, scan *probe.Python, expose []string) (*Result, error) {
	starting, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	s, failure := Start(starting, command)
	if failure != nil {
		return nil, failure
	}
	defer s.Close()
	tools, failure := s.Tools(starting)
	if failure != nil {
		return nil, failure
	}
	proof := &Result{Tools: tools}
	if scan == nil {
		return proof, nil
	}
	installed := NewInventory(scan, nil)
	var failed error
	for _, name := range installed.ProofPackages(expose, nil) {
		t := s.Scan(ctx, installed, name, Timeout)
		if t.Matches() && t.Source != "registry" {
			proof.Library, proof.Version = t.Name, t.Version
			return proof, nil
		}
		if t.WrongEnvironment(scan) { // the next package may be in both environments
			return proof, errors.New(t.String())
		}
		if failed == nil && (!t.Loaded() || t.Source == "registry") {
			failed = errors.New(t.String())
		}
	}
	return proof, failed
}
