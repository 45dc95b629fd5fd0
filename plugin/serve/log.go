package serve

import (
	"slices"
	"strings"
	"time"

	"lcp-configure/probe"
)

// log is our stderr. When nobody reads it, text is dropped rather than let it stop the server.
type log struct{ stderr *outbox }

func (s *session) log() log { return log{s.stderr} }

func (l log) write(line string) {
	if !l.stderr.full() {
		l.stderr.send([]byte(line))
	}
}

func (l log) say(text string) { l.write("lcp-configure: " + printable(text) + "\n") }

// maxNotes bounds what a long session remembers of its troubles.
const maxNotes = 20

// note says something on stderr, and keeps it for the record of the last start.
func (s *session) note(notes ...string) {
	for _, note := range notes {
		s.log().say(note)
		s.notes = append(slices.DeleteFunc(s.notes, func(old string) bool { return old == note }), note)
	}
	s.notes = s.notes[max(0, len(s.notes)-maxNotes):]
}

// saveStart records the start. The plan is nil if no server is serving.
func (s *session) saveStart(plan *probe.Plan) {
	if s.survey != nil {
		SaveStart(s.survey, plan, s.notes...)
	}
}

// SaveStart keeps for doctor what a client will hide. The plan is nil if nothing started.
func SaveStart(survey *probe.Survey, plan *probe.Plan, notes ...string) {
	start := probe.LastStart{Time: time.Now()}
	if plan != nil {
		start.Launcher, start.Scan = plan.Launcher.Label(), plan.Scan.Python
	}
	for line := range strings.Lines(printable(strings.Join(notes, "\n"))) {
		start.Notes = append(start.Notes, strings.TrimSpace(line))
	}
	start.Save(survey.Host, survey.Dir)
}
