package flow

import (
	"context"
	"fmt"

	"lcp-configure/plugin/project"
)

// runStep runs a plan's steps in order with their live output, and stops at the first that fails.
// Leaving it ends the running step.
type runStep struct {
	steps []project.Step

	current int
	output  []string
	err     error
}

func (r *runStep) start(*session) Msg {
	r.output, r.err = []string{}, nil
	return r.runCurrent()
}

func (r *runStep) runCurrent() Msg {
	if len(r.output) > 0 {
		r.output = append(r.output, "")
	}
	r.output = append(r.output, r.steps[r.current].Label+":")
	return runPlanned(r.steps[r.current])
}

func runPlanned(step project.Step) task {
	return func(ctx context.Context, send func(Msg)) Msg {
		err := step.Run(ctx, lineSender(send))
		switch {
		case err != nil && ctx.Err() != nil:
			send(completed{text: "Interrupted: " + step.Label, failed: true})
		case err != nil:
			send(completed{text: "Failed: " + step.Label, failed: true})
		case step.Change != nil:
			send(completed{savedPath: step.Change.Draft.Path(), edits: step.Change.Draft.Edits()})
		default:
			send(completed{text: "Done: " + step.Label, setUp: true, next: step.Next})
		}
		return finished{err}
	}
}

func (r *runStep) update(s *session, msg Msg) Msg {
	switch msg := msg.(type) {
	case outputLine:
		r.output = append(r.output, string(msg))
	case finished:
		s.tried = append(s.tried, r.steps[r.current].ID())
		r.err = msg.err
		switch {
		case msg.err != nil:
		case r.current == len(r.steps)-1:
			return sequence{reload{}, showProof}
		default:
			r.current++
			return r.runCurrent()
		}
	}
	return nil
}

func (r *runStep) screen(*session) Screen {
	label := r.steps[r.current].Label
	if len(r.steps) > 1 {
		label = fmt.Sprintf("Step %d of %d: %s", r.current+1, len(r.steps), label)
	}
	screen := Screen{Phase: PhaseOverview, Title: label, Busy: "Running", Back: startOver, RolesYield: true, Live: true}
	screen.Sections = []Section{{Log: r.output}}
	if r.err != nil {
		cause := errorText(r.err)
		cause.Whole = true
		screen.Busy, screen.Sections = "", append(screen.Sections, cause)
		screen.Options = defaultFirst(Row{Label: "See what else can be done", Choose: startOver}, Row{Label: "Try again", Choose: reopen{}})
	}
	return screen
}
