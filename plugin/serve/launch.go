package serve

import (
	"context"
	"maps"
	"math"

	"lcp-configure/probe"
)

// launch is one run of the engine. It may outlast the client's deadline, and join later.
type launch struct {
	cancel  context.CancelFunc
	news    map[int]probe.Event // the latest of each launcher
	overdue bool
	failed  bool // every launcher has, and the cause is being worded
}

func (l *launch) downloading() bool {
	for _, event := range l.news {
		if event.Launcher.Form == probe.Online && event.State == probe.Probing {
			return true
		}
	}
	return false
}

func (s *session) cancelLaunches() {
	for _, l := range []*launch{s.launch, s.slow} {
		if l != nil {
			l.cancel()
		}
	}
	s.launch, s.slow = nil, nil
}

// startBeside tries again without giving up the oldest launch, which may be slow and not stuck.
func (s *session) startBeside() {
	slow, news := s.slow, s.launch.news
	if s.slow = nil; slow == nil {
		slow, s.launch = s.launch, nil
	}
	if s.start(); s.launch == nil {
		slow.cancel()
		return
	}
	s.slow, s.launch.overdue, s.launch.news = slow, true, maps.Clone(news)
}

// start looks at the project and launches its server, in place of any launch under way.
func (s *session) start() {
	s.cancelLaunches()
	survey, err := s.Look()
	if err != nil {
		s.survey, s.fingerprint, s.record = nil, "", nil
		s.enterRescue(noProject(err))
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	l := &launch{cancel: cancel, news: map[int]probe.Event{}}
	s.running.Go(func() { s.runLaunch(ctx, l, survey) })
	s.launch, s.survey, s.fingerprint = l, survey, survey.Fingerprint()
	s.record = loadRecord(s.Host, s.fingerprint)
	s.note(ConfigNotes(survey)...)
}

func (s *session) runLaunch(ctx context.Context, l *launch, survey *probe.Survey) {
	defer l.cancel()
	srv, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{
		Download: true,
		Patience: s.deadlines.Patience,
		Timeout:  math.MaxInt64, // slow is not dead: a silent server ends only when another has answered
		Asked:    s.asked,
		Report:   func(event probe.Event) { s.post(func() { l.news[event.Index] = event }) },
	}, s.startServer)
	var diagnosis string
	if srv == nil && ctx.Err() == nil {
		s.post(func() { l.failed = true })
		diagnosis = Diagnose(ctx, survey, outcome)
	}
	s.post(func() { s.launchEnded(l, srv, outcome, diagnosis) })
}

func (s *session) launchEnded(l *launch, srv *server, outcome probe.Outcome, diagnosis string) {
	switch {
	case srv != nil && (l == s.launch || l == s.slow):
		s.cancelLaunches()
		s.attach(srv, outcome)
	case srv != nil:
		srv.stop()
	case l == s.slow:
		s.slow = nil
	case l == s.launch && diagnosis != "":
		s.launch = nil
		s.record.drop()
		s.enterRescue(diagnosis)
	}
}

// launchOverdue answers whoever waits, as the rescue server. The launch carries on.
func (s *session) launchOverdue() {
	s.overdue = nil
	if s.launch != nil && (!s.heard || s.holdsRequest()) {
		s.launch.overdue = true
		s.enterRescue(stillStarting(s.survey, s.launch.news))
	}
}

// attach makes a server the session's, and brings it up to date with the client.
func (s *session) attach(srv *server, outcome probe.Outcome) {
	last := srv.lastExchange()
	if s.opening.Load().isHandshake() && !last.opening.isHandshake() {
		srv.stop() // the client changed eras at the last moment
		s.start()
		return
	}
	rescued := s.trouble != ""
	s.server, s.servers, s.trouble = srv, append(s.servers, srv), ""
	srv.project, srv.packages = watchProject(s.survey), watchPackages(srv.plan)
	s.recordOpenings(srv.exchanges)
	s.noticeStart(last.reply, outcome)
	if rescued {
		s.toolsReplaced()
	}
	s.catchUp(srv)
	close(srv.attached)
	s.release()
	for _, m := range srv.unasked {
		s.fromServer(srv, m)
	}
	if srv == s.server {
		s.checkShownLists()
	}
	s.note(StartNotes(s.Host, outcome)...)
	s.saveStart(outcome.Plan)
	go srv.lease.Prune()
}

// catchUp repeats what the client said before this server was there to hear it.
func (s *session) catchUp(srv *server) {
	if s.initialized != nil {
		srv.in.send(s.initialized)
	}
	if s.logLevel != nil {
		srv.ask(s.logLevel.again(func(message) {}))
	}
	for _, sub := range s.subscriptions {
		srv.in.send(sub.request.line)
	}
}
