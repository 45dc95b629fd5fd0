package serve

import (
	"encoding/json"
	"slices"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
)

// A server that crashes this often is no longer restarted automatically.
const (
	maxCrashes  = 5
	crashWindow = 10 * time.Minute
)

// needsRestart reports, once for each request, whether the server's settings have changed.
func (s *session) needsRestart(srv *server, r *request) bool {
	if r.checked {
		return false
	}
	r.checked = true
	return srv.project.needsCheck(time.Now()) && s.settingsChanged()
}

func (s *session) settingsChanged() bool {
	survey, err := s.Survey()
	return err != nil || settingsHash(survey) != settingsHash(s.project.survey)
}

// settingsHash covers what a server depends on, apart from packages. It leaves
// out the config's comments, and launchers that the config does not name.
func settingsHash(survey *probe.Survey) string {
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
	for _, sub := range survey.Project.SubProjects {
		programs = append(programs, sub.Dir)
		if env := sub.Chosen(); env != nil {
			programs = append(programs, env.Python)
		}
	}
	return filecache.Hash(settings, programs, survey.ConfigProblem() != nil, survey.ScanFault != nil)
}

// replaceServer launches another server. The old one gets no more requests, and stops after its last reply.
func (s *session) replaceServer() {
	s.setState(idle{})
	s.stopDrainedServers()
	s.start()
}

// stopDrainedServers stops each replaced server that owes no reply.
func (s *session) stopDrainedServers() {
	for _, srv := range s.servers {
		if srv != s.server() && len(srv.owed()) == 0 {
			s.removeServer(srv)
			srv.failCalls(errServerGone.Error())
		}
	}
}

// removeServer stops a server, and cancels its requests to the client.
func (s *session) removeServer(srv *server) {
	srv.stop()
	s.servers = slices.DeleteFunc(slices.Clone(s.servers), func(other *server) bool { return other == srv })
	for _, m := range srv.clientCalls {
		s.client.send(encode("", object{"method": methodCancelled, "params": object{"requestId": json.RawMessage(m.id.Raw)}}))
	}
}

// serverExited fails the calls in flight with the cause. The next request starts another server.
func (s *session) serverExited(srv *server) {
	if !slices.Contains(s.servers, srv) {
		return
	}
	s.removeServer(srv)
	cause, next := crashText(s.Host, srv), "\nThe next call starts a fresh server."
	s.log.note(cause)
	s.saveStart(&srv.plan)
	if srv == s.server() {
		s.setState(idle{})
		s.project.cache.clear()
		s.crashes = slices.DeleteFunc(append(s.crashes, time.Now()), func(at time.Time) bool { return time.Since(at) > crashWindow })
		if len(s.crashes) >= maxCrashes {
			next = ""
			s.enterRescue(rescuing{cause: crashLoopText(cause)})
		}
	}
	srv.failCalls(cause + next)
}

func (srv *server) failCalls(cause string) {
	for _, c := range srv.inFlight {
		c.onReply(parse(c.failure(cause)))
	}
	srv.inFlight = nil
}
