package client

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"lcp-configure/config/host"
	"lcp-configure/config/jsonc"
	"lcp-configure/plugin/self"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

func kind(code doctor.Code, severity doctor.Severity, meaning string) doctor.Kind {
	return doctor.Define(doctor.Kind{Code: code, Severity: severity, Topic: doctor.TopicClient, Meaning: meaning})
}

var (
	fileBroken      = kind("client-file-broken", doctor.Warning, "A client's file mentions lcp-configure, but the client cannot read it.")
	programMissing  = kind("client-program-missing", doctor.Error, "A client's entry names an lcp-configure that the client would not find.")
	entryNotTrusted = kind("client-entry-not-trusted", doctor.Warning, "A client's entry came with the repository and chooses its own program, arguments or variables. It is not checked until it is approved.")
	otherProject    = kind("client-other-project", doctor.Info, "A client's entry is tied to another project. It is a warning if that folder is gone.")
	startFails      = kind("client-start-fails", doctor.Error, "lcp works in this terminal, but not with a client's environment and working directory.")
	scansElsewhere  = kind("client-scans-elsewhere", doctor.Error, "In a client, lcp would describe another environment than it does here. It is a warning for an entry that names no project.")
	wouldDownload   = kind("client-would-download", doctor.Warning, "A client does not see the installed lcp, so serve would download one.")
	otherBuild      = kind("client-other-build", doctor.Warning, "A client's entry runs another lcp-configure, which starts lcp differently.")
	entryWorks      = doctor.Define(doctor.Kind{
		Code: "client-entry-works", Severity: doctor.Info, Topic: doctor.TopicClient, Detail: true,
		Meaning: "A client's entry starts a working server for this project.",
	})
)

// Opener reads a project as serve would on that host.
type Opener func(h host.Host, dir string) *probe.Survey

// Check is doctor's check of every entry of ours, as its client would start it.
func Check(open Opener) doctor.Check {
	return func(ctx context.Context, survey *probe.Survey) []doctor.Finding {
		entries, found := registered(survey)
		trials := newTrials(ctx, survey, open)
		results := make([][]doctor.Finding, len(entries))
		var running sync.WaitGroup
		for i, s := range entries {
			running.Go(func() { results[i] = s.check(ctx, trials) })
		}
		running.Wait()
		return append(found, slices.Concat(results...)...)
	}
}

// Verify checks an entry that has just been written, if its client hides some of
// the terminal's variables from it. It finds nothing if all is well.
func (plan *Plan) Verify(ctx context.Context, open Opener) []doctor.Finding {
	s := plan.invocation(plan.After)
	if s.program == "" || slices.Equal(plan.Client.environment(plan.host, plan.After).Environ(), plan.host.Environ()) {
		return nil
	}
	found := s.check(ctx, newTrials(ctx, open(plan.host, plan.dir), open))
	return slices.DeleteFunc(found, func(f doctor.Finding) bool { return f.Code == entryWorks.Code || ctx.Err() != nil })
}

// registered lists our entries that the clients would start, and the files that they cannot read.
func registered(survey *probe.Survey) (entries []invocation, broken []doctor.Finding) {
	for _, c := range All {
		for _, p := range c.Places(survey.Host, survey.Dir) {
			entry, file, err := p.read()
			if err != nil && strings.Contains(jsonc.Text(file), self.Name) {
				message := fmt.Sprintf("%s cannot read its servers: %v.", c.Title, err)
				broken = append(broken, fileBroken.Found(message, doctor.EditCommand(survey, p.Path)))
			}
			if entry == nil {
				continue
			}
			if entry.ours(p.host) && !p.disabled(entry) {
				if err := p.clientError(file); err != nil {
					broken = append(broken, fileBroken.Found(err.Error()+".", p.fileFix(survey)))
				} else {
					entries = append(entries, p.invocation(entry))
				}
			}
			break
		}
	}
	return entries, broken
}

func (s invocation) check(ctx context.Context, t *trials) []doctor.Finding {
	switch hold := s.pendingApproval(ctx, t.survey.Gate()); {
	case s.program == "":
		return []doctor.Finding{s.missingProgram(t.survey)}
	case hold != nil:
		message := fmt.Sprintf("%s is not run until you approve it: %s.", s.host.Shorten(s.dir, hold.Path), hold.Reason)
		return []doctor.Finding{entryNotTrusted.Found(message, doctor.Command(t.survey, "trust"))}
	case s.servesAnother() && host.Exists(s.project):
		message := fmt.Sprintf("%s serves %s, not this project. Connecting this one disconnects that one.", s.name(), s.project)
		return []doctor.Finding{otherProject.Found(message, s.connectFix(t.survey, s.commandArgs("connect")))}
	case s.servesAnother():
		f := otherProject.Found(fmt.Sprintf("%s serves %s, which is gone.", s.name(), s.project), s.reconnectFix(t.survey))
		f.Severity = doctor.Warning
		return []doctor.Finding{f}
	case t.terminal() == nil: // the rest of the report says why
		return nil
	}
	return []doctor.Finding{t.try(ctx, s)}
}

func (s invocation) name() string {
	return fmt.Sprintf("The entry for %s in %s", s.Client.Title, s.shortPath())
}

func (s invocation) missingProgram(survey *probe.Survey) doctor.Finding {
	command := s.entry.command()
	if command != self.Name {
		return programMissing.Found(fmt.Sprintf("%s starts %s, which is not there.", s.name(), command), s.programFix(survey))
	}
	fix := s.programFix(survey)
	if _, setsPath := s.entry.env()["PATH"]; s.Scope == Project && !setsPath {
		fix = s.pathFix(survey)
	}
	message := fmt.Sprintf("%s starts %s by name, and it is not on the PATH that %s has.", s.name(), command, s.Client.Title)
	return programMissing.Found(message, fix)
}
