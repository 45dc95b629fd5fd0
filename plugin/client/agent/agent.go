// Package agent proves the last link of the chain: that a real agent can call
// the server's tool. It runs Claude Code once, and judges by the tool's result
// in the event stream, never by what the model says.
package agent

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/plugin/client/claude"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

// Limits cap what a run may cost.
type Limits struct {
	Model     string
	MaxTurns  int
	BudgetUSD float64
	Timeout   time.Duration
}

// Cheap are the default limits: ample for one tool call.
var Cheap = Limits{Model: "haiku", MaxTurns: 3, BudgetUSD: 0.10, Timeout: 3 * time.Minute}

// Options say what to prove.
type Options struct {
	Limits
	// Server is the command line that Claude Code starts.
	Server []string
	// Proof is doctor's own, which names the library and its version; nil if no server started.
	Proof *doctor.Proof
	// Progress, if set, hears of each stage as it begins and ends.
	Progress func(Step)
}

// Stage is a link of the chain.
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

type trial struct {
	Options
	survey *probe.Survey
	cli    claude.CLI
	result Result
}

// Run goes through the stages until one fails. If the context ends, the result holds those reached.
func Run(ctx context.Context, survey *probe.Survey, options Options) Result {
	t := &trial{Options: options, survey: survey}
	failure := t.run(ctx)
	switch {
	case failure == nil:
	case ctx.Err() != nil:
		t.end(Interrupted, "")
	default:
		t.end(Failed, "")
		t.result.Findings = []doctor.Finding{*failure}
	}
	return t.result
}

func (t *trial) run(ctx context.Context) *doctor.Finding {
	t.begin(StageCLI)
	var found bool
	if t.cli, found = claude.Find(t.survey.Host); !found {
		return new(cliMissing.Found("The claude command was not found, so no agent was asked.", "npm install -g @anthropic-ai/claude-code"))
	}
	workspace, remove, err := newWorkspace()
	if err != nil {
		return t.broke(fmt.Sprintf("There is no temporary folder to run in: %v.", err))
	}
	defer remove()
	t.end(Passed, t.cli.Path)

	t.begin(StageSignIn)
	if failure := t.checkSignIn(ctx, workspace); failure != nil {
		return failure
	}
	t.end(Passed, "")

	t.begin(StageServer)
	switch {
	case t.Proof == nil:
		return new(notConnected.Found("The server does not start, so no agent was asked and nothing was spent.", t.command("doctor")))
	case t.Proof.Library == "":
		return new(nothingToAsk.Found("No scan was proven, so there is no version to hold an agent's result against. Nothing was spent.", t.command("doctor")))
	}
	return t.converse(ctx, workspace)
}

// checkSignIn asks Claude Code, so that no credential is read here.
func (t *trial) checkSignIn(ctx context.Context, workspace string) *doctor.Finding {
	status, err := t.cli.Run(ctx, workspace, "auth", "status")
	switch signedIn := gjson.Get(status, "loggedIn"); {
	case signedIn.Type == gjson.False:
		return new(signedOut.Found("Claude Code is not signed in, so no agent was asked.", signInFix))
	case err != nil:
		return t.broke("Claude Code could not say whether it is signed in.", err.Error())
	}
	return nil
}

func (t *trial) begin(stage Stage) {
	t.result.Stages = append(t.result.Stages, Step{Stage: stage})
	t.end(Running, "")
}

func (t *trial) end(state State, detail string) {
	step := t.step()
	step.State, step.Detail = state, detail
	if t.Progress != nil {
		t.Progress(*step)
	}
}

func (t *trial) step() *Step { return &t.result.Stages[len(t.result.Stages)-1] }

func (t *trial) command(args ...string) string { return doctor.Command(t.survey, args...) }
