package client_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"lcp-configure/config/safefile"
	"lcp-configure/probe/probetest"
)

func TestADisplacedEntrySurvivesAnySequenceOfEvents(t *testing.T) {
	t.Parallel()
	cursor := named("cursor")
	events := []func(t *testing.T, box *probetest.Sandbox) error{
		func(t *testing.T, box *probetest.Sandbox) error { connect(t, box, cursor, false); return nil },
		func(t *testing.T, box *probetest.Sandbox) error {
			connect(t, box, cursor, false)
			disconnect(t, box, cursor, false)
			return nil
		},
		func(_ *testing.T, box *probetest.Sandbox) error {
			box.Write(cursorFile, box.Read(cursorFile)+"\n")
			return nil
		},
		func(_ *testing.T, box *probetest.Sandbox) error {
			from := box.Project
			box.Project += "x"
			return os.Rename(from, box.Project)
		},
		func(_ *testing.T, box *probetest.Sandbox) error {
			_, _ = safefile.NewStore(box.Host()).Undo(box.Project, func(safefile.Action) error { return nil }) // it may refuse
			return nil
		},
		func(_ *testing.T, box *probetest.Sandbox) (err error) {
			for i := 0; i < safefile.MaxSteps && err == nil; i++ {
				err = safefile.NewStore(box.Host()).Record(box.Project, "count", i, func() error { return nil })
			}
			return err
		},
	}
	for seed := range uint64(10) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			box, random := sandbox(t), rand.New(rand.NewPCG(seed, 0))
			const original = `{"mcpServers":{"lcp":{"command":"mine"}}}`
			box.Write(cursorFile, original)
			for range 10 {
				if err := events[random.IntN(len(events))](t, box); err != nil {
					t.Fatal(err)
				}
			}
			connect(t, box, cursor, false)
			disconnect(t, box, cursor, false)
			if got := strings.Join(strings.Fields(box.Read(cursorFile)), ""); got != original {
				t.Errorf("got %s", got)
			}
		})
	}
}
