// Package probetest builds scratch machines for tests, the benchmark and the
// demo: a home folder, a project, working virtualenvs, and a stand-in for the
// lcp server that can be told to misbehave. It needs Python 3.10 or newer.
// Sandboxes work on Windows too, without shell scripts, git or a terminal.
package probetest

import (
	"fmt"
	"slices"
	"time"
)

// T is the part of testing.TB that this package needs. Standalone supplies one
// outside tests.
type T interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// Standalone runs body and then its clean-ups. A failure or a skip stops body
// and becomes the error.
func Standalone(body func(T)) (err error) {
	t := &standalone{}
	defer func() {
		for _, cleanup := range slices.Backward(t.cleanups) {
			cleanup()
		}
		switch cause := recover().(type) {
		case nil:
		case stopped:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	body(t)
	return nil
}

type (
	standalone struct{ cleanups []func() }
	stopped    struct{ error }
)

func (*standalone) Helper()                            {}
func (s *standalone) Cleanup(cleanup func())           { s.cleanups = append(s.cleanups, cleanup) }
func (*standalone) Fatalf(format string, args ...any)  { panic(stopped{fmt.Errorf(format, args...)}) }
func (s *standalone) Skipf(format string, args ...any) { s.Fatalf(format, args...) }

// patience is generous because it only ever runs out in a test that is failing.
const patience = time.Minute

// Eventually waits until done reports true, and fails if it never does.
func Eventually(t T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("waited %v for: %s", patience, what)
		}
	}
}

func check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
