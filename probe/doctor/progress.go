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

// Progress is a change in the state of one stage. It may be sent twice.
type Progress struct {
	Stage Stage
	// State goes back to Waiting if there was nothing to try.
	State  probe.State
	Detail string
}

// progressFunc may be nil.
type progressFunc func(Progress)

func (report progressFunc) send(stage Stage, state probe.State, detail string) {
	if report != nil {
		report(Progress{Stage: stage, State: state, Detail: detail})
	}
}

func (report progressFunc) begin(stage Stage, detail string) {
	report.send(stage, probe.Probing, detail)
}

func (report progressFunc) done(stage Stage, passed bool, detail string) {
	state := probe.Failed
	if passed {
		state = probe.Passed
	}
	report.send(stage, state, detail)
}
