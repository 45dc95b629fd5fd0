package client

import (
	"errors"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/plugin/self"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

// fileFix is the fix for a file that its client cannot read: connect, if that changes nothing else.
func (p Place) fileFix() doctor.Fix {
	args := p.commandArgs("connect")
	plan, err := p.Client.ConnectIn(p.host, p.dir, scopeIn(args))
	if p.readOnly || err != nil || plan.Conflict {
		return doctor.EditFile{Path: p.Path}
	}
	return doctor.RerunWith(args...)
}

func scopeIn(args []string) Scope {
	return ScopeOf(slices.Contains(args, "--global"), slices.Contains(args, "--shared"))
}

// reconnectFix rewrites the entry for this project.
func (s invocation) reconnectFix(survey *probe.Survey) doctor.Fix {
	return s.connectFix(survey, append(s.commandArgs("connect"), "--yes"))
}

// programFix rewrites the entry for the project that it serves now, or for none.
func (s invocation) programFix(survey *probe.Survey) doctor.Fix {
	switch {
	case s.Client.noProjects && !s.env.CanBeProject(s.project):
		return s.connectFix(survey, append(s.commandArgs("connect"), "--global", "--yes"))
	case s.Client.noProjects && s.servesAnother() && host.Exists(s.project):
		return s.reconnectFix(probe.Discover(probe.Request{Host: s.host, Dir: s.project}))
	}
	return s.reconnectFix(survey)
}

// connectFix is the connect command, unless it would not work or would drop what the user added to the entry.
func (s invocation) connectFix(survey *probe.Survey, args []string) doctor.Fix {
	if s.readOnly || !s.Client.generated(s.entry) {
		return doctor.EditFile{Path: s.Path}
	}
	_, err := s.Client.ConnectIn(s.host, survey.Dir, scopeIn(args))
	if _, is := errors.AsType[PluginError](err); is { // the entry is a second server
		return doctor.Rerun{Args: s.commandArgs("disconnect"), Project: survey.Dir}
	}
	if err != nil {
		return doctor.EditFile{Path: s.Path}
	}
	connect := doctor.Rerun{Args: args, Project: survey.Dir}
	if _, onPath := s.host.LookPath(self.Name); s.Scope == Project && !onPath { // connect writes the bare name
		return doctor.Steps{connect, s.pathFix()}
	}
	return connect
}

// pathFix puts this program's folder last on PATH, where it hides no other program.
func (s invocation) pathFix() doctor.Fix {
	own, _ := self.Path(s.host)
	dir := filepath.Dir(own)
	if _, found := s.host.ProgramIn(dir, self.Name); !found {
		return doctor.EditFile{Path: s.Path}
	}
	return doctor.AddToPath{Dir: dir}
}
