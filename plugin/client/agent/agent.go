// Package agent checks that a real agent can call the server's tool. It runs Claude Code
// once, and goes by the tool's result in the event stream, never by what the model says.
package agent

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin/client/claude"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/proof"
)

// Limits cap what a run may cost.
type Limits struct {
	Model     string
	MaxTurns  int
	BudgetUSD float64
	Timeout   time.Duration
}

// Cheap are the default limits: enough for one tool call.
var Cheap = Limits{Model: "haiku", MaxTurns: 3, BudgetUSD: 0.10, Timeout: 3 * time.Minute}

// Options say what to prove.
type Options struct {
	Limits
	// Server is the command line that Claude Code starts.
	Server []string
	// Proof is doctor's own, which names the library and its version; nil if no server started.
	Proof *proof.Result
	// Progress, if set, is called for each stage as it begins and ends.
	Progress func(Step)
}

// Stage is one part of the check.
type Stage string

// The stages, in order.
const (
	StageCLI    Stage = "cli"
	StageSignIn Stage = "sign-in"
	StageServer Stage = "server"
	StageCall   Stage = "call"
	StageResult Stage = "result"
)

// State is how far a stage got.
type State string

// The states.
const (
	Running     State = "running"
	Passed      State = "passed"
	Failed      State = "failed"
	Interrupted State = "interrupted"
)

// Step is a stage that was reached.
type Step struct {
	Stage  Stage  `json:"stage"`
	State  State  `json:"state"`
	Detail string `json:"detail,omitempty"`
}

// Result is one run. Its JSON form is a contract with scripts.
type Result struct {
	Stages []Step `json:"stages"`
	// CostUSD is Claude Code's own figure; nil if it gave none.
	CostUSD  *float64         `json:"cost_usd,omitempty"`
	Findings []doctor.Finding `json:"-"`
}

// runner goes through the stages of one run.
type runner struct {
	Options
	survey *probe.Survey
	cli    claude.CLI
	result Result
}

// Run goes through the stages until one fails. If the context ends, the result has those reached.
func Run(ctx context.Context, survey *probe.Survey, options Options) Result {
	r := &runner{Options: options, survey: survey}
	failure := r.run(ctx)
	switch {
	case failure == nil:
	case ctx.Err() != nil:
		r.end(Interrupted, "")
	default:
		r.end(Failed, "")
		r.result.Findings = []doctor.Finding{*failure}
	}
	return r.result
}

func (r *runner) run(ctx context.Context) *doctor.Finding {
	r.begin(StageCLI)
	cli, found := claude.Find(r.survey.Host)
	if !found {
		return new(cliMissing.Found("The claude command was not found, so no agent was asked.",
			doctor.ManualCommand("Install Claude Code", "npm", "install", "-g", "@anthropic-ai/claude-code")))
	}
	r.cli = cli
	workspace, remove, err := newWorkspace()
	if err != nil {
		return r.runFailure(fmt.Sprintf("There is no temporary folder to run in: %v.", err))
	}
	defer remove()
	r.end(Passed, r.cli.Path)

	r.begin(StageSignIn)
	if failure := r.checkSignIn(ctx, workspace); failure != nil {
		return failure
	}
	r.end(Passed, "")

	r.begin(StageServer)
	switch {
	case r.Proof == nil:
		return new(notConnected.Found("The server does not start, so no agent was asked and "+
			"nothing was spent.", doctor.RerunWith("doctor")))
	case r.Proof.Library == "":
		return new(nothingToAsk.Found("No scan was proven, so there is no version to compare an agent's result with. "+
			"Nothing was spent.", doctor.RerunWith("doctor")))
	}
	return r.runSession(ctx, workspace)
}

// checkSignIn asks Claude Code, so that no credential is read here.
func (r *runner) checkSignIn(ctx context.Context, workspace string) *doctor.Finding {
	status, err := r.cli.Run(ctx, workspace, "auth", "status")
	switch signedIn := gjson.Get(status, "loggedIn"); {
	case signedIn.Type == gjson.False:
		return new(signedOut.Found("Claude Code is not signed in, so no agent was asked.", signInFix))
	case err != nil:
		return r.runFailure("Claude Code could not say whether it is signed in.", err.Error())
	}
	return nil
}

func (r *runner) begin(stage Stage) {
	r.result.Stages = append(r.result.Stages, Step{Stage: stage})
	r.end(Running, "")
}

func (r *runner) end(state State, detail string) {
	step := r.step()
	step.State = state
	step.Detail = detail
	if r.Progress != nil {
		r.Progress(*step)
	}
}

func (r *runner) step() *Step { return &r.result.Stages[len(r.result.Stages)-1] }
