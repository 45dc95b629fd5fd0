//go:build real

package serve_test

import (
	"math/rand/v2"
	"testing"

	"lcp-configure/probe/probetest"
)

func realSetUp(t *testing.T) setUp {
	box := probetest.New(t)
	return setUp{Sandbox: box, t: t, venv: box.RealVenv(".venv"), old: true}
}

func TestRealEveryAnswerIsTrue(t *testing.T) {
	runAnswerCases(t, map[string]newSetUp{"real lcp": realSetUp})
}

func TestRealAnswersEqualAFreshScan(t *testing.T) {
	changeAtRandom(t, realSetUp(t), rand.New(rand.NewPCG(1, 13)), 40)
}
