package serve

import (
	"encoding/json"
	"slices"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
)

// resolveTool is where an agent begins with a library, so a restart there loses the least.
const resolveTool = "resolve_library"

const becauseChanged = "the config or the installed packages changed"

// A server that dies this often is not started again unasked.
const (
	maxDeaths   = 5
	deathWindow = 10 * time.Minute
)

// outdatedFor reports, once for each request, whether the server runs on settings or packages that have changed.
func (s *session) outdatedFor(r *request) bool {
	if r.vetted {
		return false
	}
	r.vetted = true
	srv, now := s.server, time.Now()
	return srv.project.needsLook(now) && s.choicesChanged() || srv.packages.needsLook(now) && srv.plan.PackagesChanged()
}

func (s *session) choicesChanged() bool {
	survey, err := s.Look()
	return err != nil || choices(survey) != choices(s.survey)
}

// choices is what a server depends on, apart from packages. A comment in the
// config is no part of it, and neither is one more lcp on PATH.
func choices(survey *probe.Survey) string {
	settings := survey.Settings
	settings.Registries = settings.Registries[:min(1, len(settings.Registries))]
	var programs []string
	for _, l := range survey.Launchers {
		if l.Origin == probe.FromConfig {
			programs = append(programs, l.Argv[0])
		}
	}
	if survey.Scan != nil {
		programs = append(programs, survey.Scan.Python)
	}
	return filecache.Hash(settings, programs, survey.ConfigProblem() != nil, survey.ScanFault != nil)
}

// replaceServer launches another server. The present one gets no more requests, and ends after its last reply.
func (s *session) replaceServer() {
	old := s.server
	s.server = nil
	s.noticeRestart(old, becauseChanged)
	s.stopIfSpent(old)
	s.start()
}

func (s *session) stopIfSpent(srv *server) {
	if srv != s.server && !slices.ContainsFunc(srv.inFlight, func(r *request) bool { return !r.answered }) {
		s.dismiss(srv)
	}
}

// dismiss ends a server, and withdraws its questions to the client.
func (s *session) dismiss(srv *server) {
	srv.stop()
	s.servers = slices.DeleteFunc(slices.Clone(s.servers), func(other *server) bool { return other == srv })
	for _, question := range srv.asking {
		s.client.send(encode("", object{"method": methodCancelled, "params": object{"requestId": json.RawMessage(question.id.Raw)}}))
	}
}

// serverEnded tells the calls in flight why they have no answer. The next request starts another server.
func (s *session) serverEnded(srv *server) {
	if !slices.Contains(s.servers, srv) {
		return
	}
	s.dismiss(srv)
	cause, next := death(s.Host, srv), "\nThe next call starts a fresh server."
	s.note(cause)
	s.saveStart(&srv.plan)
	if srv == s.server {
		s.server = nil
		s.record.drop()
		s.noticeRestart(srv, "it had ended unexpectedly")
		if s.diesTooOften() {
			next = ""
			s.enterRescue(keepsDying(cause))
		}
	}
	for _, r := range srv.inFlight {
		s.answer(r, r.failure(cause+next))
	}
}

func (s *session) diesTooOften() bool {
	s.deaths = slices.DeleteFunc(append(s.deaths, time.Now()), func(at time.Time) bool { return time.Since(at) > deathWindow })
	return len(s.deaths) >= maxDeaths
}
