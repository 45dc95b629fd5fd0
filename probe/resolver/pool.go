package resolver

import (
	"context"
	"slices"
	"sync"

	"lcp-configure/probe"
	"lcp-configure/probe/filecache"
)

// MaxSubProjectServers bounds the servers that run beside a connection's first. One that
// was ended costs only its start when it is needed again, since its scans are stored.
const MaxSubProjectServers = 3

// pool keeps the servers that were used last. Its zero value is ready.
type pool struct {
	mu      sync.Mutex
	freed   *sync.Cond
	servers []*pooled // the latest used last
}

type pooled struct {
	key   string
	users int
	start func() (*Session, probe.Outcome)
}

// settingsKey is equal for surveys that one server can serve.
func settingsKey(s *probe.Survey) string {
	python := ""
	if s.Scan != nil {
		python = s.Scan.Python
	}
	return filecache.Hash(s.Project.Root, python, s.Settings, s.ConfigProblem() != nil)
}

// take returns a server for the survey, or else why none starts. It waits while all are busy with others.
func (p *pool) take(ctx context.Context, survey *probe.Survey) (session *Session, release func(), outcome probe.Outcome) {
	server := p.reserve(settingsKey(survey), func() (*Session, probe.Outcome) {
		return probe.Launch(ctx, survey, probe.LaunchOptions{Download: true}, Starter(Options{}))
	})
	session, outcome = server.start()
	release = func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		server.users--
		if session == nil { // the next call tries again
			p.servers = slices.DeleteFunc(p.servers, func(other *pooled) bool { return other == server })
		}
		p.freed.Broadcast()
	}
	if session == nil {
		release()
	}
	return session, release, outcome
}

func (p *pool) reserve(key string, start func() (*Session, probe.Outcome)) *pooled {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.freed == nil {
		p.freed = sync.NewCond(&p.mu)
	}
	for {
		server := &pooled{key: key, start: sync.OnceValues(start)}
		if i := slices.IndexFunc(p.servers, func(s *pooled) bool { return s.key == key }); i >= 0 {
			server = p.servers[i]
			p.servers = slices.Delete(p.servers, i, i+1)
		}
		if len(p.servers) < MaxSubProjectServers {
			server.users++
			p.servers = append(p.servers, server)
			return server
		}
		if i := slices.IndexFunc(p.servers, func(s *pooled) bool { return s.users == 0 }); i >= 0 {
			p.servers[i].close()
			p.servers = slices.Delete(p.servers, i, i+1)
		} else {
			p.freed.Wait()
		}
	}
}

func (s *pooled) close() {
	if session, _ := s.start(); session != nil {
		_ = session.Close()
	}
}

// close must follow the last call.
func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, server := range p.servers {
		server.close()
	}
	p.servers = nil
}
