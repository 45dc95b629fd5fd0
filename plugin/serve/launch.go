package serve

import (
	"context"
	"maps"
	"math"
	"slices"

	"lcp-configure/probe"
)

// launch is one run of probe.Launch.
type launch struct {
	cancel   context.CancelFunc
	progress map[int]probe.Event // the latest event of each launcher
	overdue  bool                // it has outlasted the request timeout, and may still succeed
	failed   bool                // every launcher has failed, and the diagnosis is running
}

func (l *launch) isDownloading() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(l.progress)), func(event probe.Event) bool {
		return event.Launcher.Form == probe.Online && event.State == probe.Probing
	})
}

// start launches a server, in place of any launch under way. A rescue server keeps answering meanwhile.
func (s *session) start() {
	l := s.newLaunch()
	if l == nil {
		return
	}
	if st, ok := s.state.(rescuing); ok {
		s.setState(rescuing{cause: st.cause, launch: l})
	} else {
		s.setState(starting{launch: l})
	}
}

// newLaunch reads the project and begins a launch. Without a project folder, it enters the rescue state and returns nil.
func (s *session) newLaunch() *launch {
	survey, err := s.Survey()
	if err != nil {
		s.project = project{}
		s.enterRescue(rescuing{cause: noProjectText(err)})
		return nil
	}
	ctx, cancel := context.WithCancel(s.ctx)
	l := &launch{cancel: cancel, progress: map[int]probe.Event{}}
	s.running.Go(func() { s.runLaunch(ctx, l, survey) })
	fingerprint := survey.Fingerprint()
	s.project = project{survey: survey, fingerprint: fingerprint, cache: loadCache(s.Host, fingerprint)}
	s.log.note(ConfigNotes(survey)...)
	return l
}

func (s *session) runLaunch(ctx context.Context, l *launch, survey *probe.Survey) {
	defer l.cancel()
	srv, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{
		Download: true,
		Patience: s.timeouts.Launcher,
		Timeout:  math.MaxInt64, // a silent server may only be slow, so it runs until another has answered
		Asked:    s.setup.handshakeKnown,
		Report:   func(event probe.Event) { s.post(func() { l.progress[event.Index] = event }) },
	}, s.starter())
	if srv != nil {
		s.post(func() { s.launchSucceeded(l, srv, outcome) })
	} else if ctx.Err() == nil {
		s.post(func() { l.failed = true })
		diagnosis := Diagnose(ctx, survey, outcome)
		s.post(func() { s.launchFailed(l, diagnosis) })
	}
}

func (s *session) launchSucceeded(l *launch, srv *server, outcome probe.Outcome) {
	switch current, slow := s.state.launches(); {
	case l != current && l != slow:
		srv.stop()
	case srv.missed(s.handshake()):
		srv.stop()
		s.start()
	default:
		s.attach(srv, outcome)
	}
}

func (s *session) launchFailed(l *launch, diagnosis Diagnosis) {
	st, _ := s.state.(rescuing)
	switch l {
	case s.launch():
		s.project.cache.clear()
		s.enterRescue(rescuing{cause: diagnosis.Report, failure: diagnosis.First, slow: st.slow})
	case st.slow:
		s.setState(rescuing{cause: st.cause, launch: st.launch})
	}
}

// launchOverdue has the rescue server answer the queue. The launch continues.
func (s *session) launchOverdue() {
	s.queue.timeout = nil
	l, slow := s.state.launches()
	if l != nil && (!s.stdin.hasClient || slices.ContainsFunc(s.queue.pending, (*request).isRequest)) {
		l.overdue = true
		s.enterRescue(rescuing{cause: stillStartingText(s.Host, l), launch: l, slow: slow})
	}
}

// attach begins to relay to a server that has started.
func (s *session) attach(srv *server, outcome probe.Outcome) {
	wasRescuing := s.isRescuing()
	s.setState(relaying{server: srv})
	s.servers = append(s.servers, srv)
	srv.project = watchProject(s.project.survey)
	s.libraries.SetPreloads(srv.plan.Options.Preload)
	if s.offersPath != s.isMonorepo() && len(s.view.lists) > 0 {
		s.announceListChanged("tools")
	}
	s.cacheHandshakes(srv.handshakes)
	s.view.addStartNotices(srv.lastHandshake().reply, outcome)
	if wasRescuing {
		s.toolsReplaced()
	}
	s.setup.replay(srv)
	close(srv.attached)
	s.flushQueue()
	for _, m := range srv.earlyMessages {
		s.fromServer(srv, m)
	}
	if srv == s.server() { // a queued call may have replaced it
		s.refreshLists(srv)
		s.startPreloads(srv)
	}
	s.log.note(StartNotes(s.Host, outcome)...)
	s.saveStart(outcome.Plan)
}
