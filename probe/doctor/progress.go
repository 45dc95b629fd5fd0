package doctor

import "lcp-configure/probe"

// Stage is a step on the way to the proof.
type Stage int

// The stages, in order. Those after a failed one are not reported.
const (
	StageConfig Stage = iota
	StageScan
	StageHandshake
	StageTools
	StageRealScan
)

// Stages lists them all.
var Stages = []Stage{StageConfig, StageScan, StageHandshake, StageTools, StageRealScan}

func (s Stage) String() string {
	return [...]string{"config", "scan interpreter", "handshake", "tools", "real scan"}[s]
}

// Progress is news of one stage. The same news may come twice.
type Progress struct {
	Stage Stage
	// State goes back to Waiting if there was nothing to try.
	State  probe.State
	Detail string
}

func (e *exam) tell(stage Stage, state probe.State, detail string) {
	if e.options.Progress != nil {
		e.options.Progress(Progress{Stage: stage, State: state, Detail: detail})
	}
}

func (e *exam) begin(stage Stage, detail string) { e.tell(stage, probe.Probing, detail) }

// done ends a stage, and returns whether it passed.
func (e *exam) done(stage Stage, passed bool, detail string) bool {
	state := probe.Failed
	if passed {
		state = probe.Passed
	}
	e.tell(stage, state, detail)
	return passed
}
