//go:build unix

package trust

import (
	"path/filepath"
	"testing"

	"lcp-configure/probe/probetest"
)

// Users keep these files, so their name, shape and digest are fixed.
func TestAnApprovalInFormat1StillCounts(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	gate := NewGate(box.Host(), "/no/project")
	subject := Subject{Path: "/no/project/run", NamedBy: []string{"/no/project/.lcp-config.json"}}
	if gate.Program(t.Context(), subject) == nil {
		t.Fatal("the program does not wait to begin with")
	}
	box.Write(filepath.Join(box.Host().DataDir(), "approvals", "76539452718b5bd1dc5a0223.json"),
		`{"format": 1, "project": "/no/project", "path": "/no/project/run", "digest": "f80f38e697ef970b039ad764760a122ed50c66c9d14becf45cb65cef04fa34cf"}`)
	if request := gate.Program(t.Context(), subject); request != nil {
		t.Errorf("still waits: %+v", request)
	}
}
