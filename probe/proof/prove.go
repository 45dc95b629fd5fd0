// Package proof shows that a server describes the right environment, by a real scan through
// the same resolver, working directory and variables that answer the agent.
package proof

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/resolver"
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

// Start starts a server that writes no bytecode, and scans whether or not a scan is stored.
func Start(ctx context.Context, plan probe.Plan) (*resolver.Session, *probe.Failure) {
	plan.ReadOnly = true
	return resolver.Starter(resolver.Options{AlwaysScan: true})(ctx, plan)
}

// Scan is how the lookup of one library went.
type Scan struct {
	resolver.Answer
	Name string
	// Crash is set if the server exited or fell silent instead of answering.
	Crash *probe.Failure
}

// Resolve looks a library up, on a new server if the last library ended this one.
func Resolve(ctx context.Context, server *resolver.Session, name string, timeout time.Duration) Scan {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answer, err := server.Resolve(ctx, name)
	crash, _ := errors.AsType[*probe.Failure](err)
	return Scan{Answer: answer, Name: name, Crash: crash}
}

// Loaded reports whether the server loaded the library.
func (s Scan) Loaded() bool { return s.Crash == nil && s.Failure == nil }

// Proves reports whether the server itself described the installed package.
func (s Scan) Proves() bool { return s.Loaded() && s.Source() == resolver.FromScan && s.Symbols() > 1 }

// Failed reports whether the lookup failed in that way.
func (s Scan) Failed(kind resolver.FailureKind) bool {
	return s.Failure != nil && s.Failure.Kind == kind
}

func (s Scan) String() string {
	switch {
	case s.Crash != nil:
		return s.Name + ": " + s.Crash.Summary
	case s.Failure != nil:
		return fmt.Sprintf("%.240s", s.Failure.Message)
	}
	return fmt.Sprintf("%s: the server gave %s, from %s, with %d symbols", s.Name, s.Version(), s.Source(), s.Symbols())
}

// Prove starts a planned server, completes the handshake and scans a package. It makes no request to a registry.
func Prove(ctx context.Context, plan probe.Plan) error {
	plan.Options.Registries = nil
	starting, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	server, failure := Start(starting, plan)
	if failure != nil {
		return failure
	}
	defer server.Close()
	if _, err := server.Tools(starting); err != nil || plan.ScanPython == nil {
		return err
	}
	index, lost := resolver.NewEnvironment(ctx, plan).Index()
	if lost != nil {
		return errors.New(lost.Message)
	}
	var first error
	for _, name := range Packages(plan, index) {
		switch scan := Resolve(ctx, server, name, Timeout); {
		case scan.Proves():
			return nil
		case scan.Failed(resolver.WrongEnvironment): // the next package may be in both environments
			return errors.New(scan.String())
		case first == nil && !scan.Loaded():
			first = errors.New(scan.String())
		}
	}
	return first
}
