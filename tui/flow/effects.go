package flow

import (
	"context"
	"io"
	"strings"

	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
	"lcp-configure/probe/trust"
)

type (
	// checked is the result of probing the programs that a change names.
	checked struct {
		change   *repair.Change
		refusals []repair.Refusal
		warnings []doctor.Finding
	}
	outputLine string
	finished   struct{ err error }
)

func checkChange(change *repair.Change) task {
	return func(ctx context.Context, _ func(Msg)) Msg {
		return checked{change: change, refusals: change.ProbePrograms(ctx), warnings: change.Warnings(ctx)}
	}
}

func saveChange(change *repair.Change) task {
	saved := completed{savedPath: change.Draft.Path(), edits: change.Draft.Edits()}
	return func(ctx context.Context, send func(Msg)) Msg {
		err := change.Save(ctx)
		if err == nil {
			send(saved)
		}
		return finished{err}
	}
}

// lineSender sends each write, which is one line, as an outputLine.
type lineSender func(Msg)

func (send lineSender) Write(line []byte) (int, error) {
	send(outputLine(strings.TrimSuffix(string(line), "\n")))
	return len(line), nil
}

func approve(s *session, pending []trust.Pending) Msg {
	var approved sequence
	for _, request := range pending {
		if err := repair.Apply(s.project.ctx, s.project.survey, doctor.Approve{Pending: request}, io.Discard); err != nil {
			return append(approved, refuse{err.Error()})
		}
		approved = append(approved, completed{text: "Approved " + s.path(request.Path) + ", until it changes"})
	}
	return append(approved, reload{}, back{})
}
