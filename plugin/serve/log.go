package serve

import (
	"slices"
	"strings"
	"time"

	"lcp-configure/probe"
)

const maxNotes = 20

// logger writes to our stderr. When nobody reads that, it drops text so as not to block the server.
type logger struct {
	stderr *asyncWriter
	notes  []string // for the record of the last start; only the event loop touches them
}

func (l *logger) write(line string) {
	if !l.stderr.full() {
		l.stderr.send([]byte(line))
	}
}

func (l *logger) print(text string) { l.write("lcp-configure: " + printable(text) + "\n") }

// note prints each text, and keeps it for the record of the last start.
func (l *logger) note(notes ...string) {
	for _, note := range notes {
		l.print(note)
		l.notes = append(slices.DeleteFunc(l.notes, func(old string) bool { return old == note }), note)
	}
	l.notes = l.notes[max(0, len(l.notes)-maxNotes):]
}

func (s *session) saveStart(plan *probe.Plan) {
	if s.project.survey != nil {
		st, _ := s.state.(rescuing)
		SaveStart(s.project.survey, plan, st.failure, s.log.notes...)
	}
}

// SaveStart records a start for doctor, since clients hide stderr. The plan is nil if nothing started.
func SaveStart(survey *probe.Survey, plan *probe.Plan, failure string, notes ...string) {
	start := probe.LastStart{Time: time.Now(), Failure: failure}
	if plan != nil {
		start.Launcher, start.Scan = plan.Launcher.Label(), plan.Scan.Python
	}
	for line := range strings.Lines(printable(strings.Join(notes, "\n"))) {
		start.Notes = append(start.Notes, strings.TrimSpace(line))
	}
	start.Save(survey.Host, survey.Dir)
}
