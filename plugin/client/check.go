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

var (
	fileBroken = doctor.Define(doctor.Kind{
		Code: "client-file-broken", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "A client's file mentions lcp-configure, but the client cannot read it.",
	})
	programMissing = doctor.Define(doctor.Kind{
		Code: "client-program-missing", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "A client's entry names an lcp-configure that the client would not find.",
	})
	commandMalformed = doctor.Define(doctor.Kind{
		Code: "client-command-malformed", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "A client's entry has a whole command line in one string, or leaves out serve.",
	})
	entryNotTrusted = doctor.Define(doctor.Kind{
		Code: "client-entry-not-trusted", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "A client's entry came with the repository and chooses its own program, arguments or variables. " +
			"It is not checked until it is approved.",
	})
	otherProject = doctor.Define(doctor.Kind{
		Code: "client-other-project", Severity: doctor.Info, Topic: doctor.TopicClient,
		Meaning: "A client's entry is tied to another project. It is a warning if that folder is gone.",
	})
	startFails = doctor.Define(doctor.Kind{
		Code: "client-start-fails", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "lcp works in this terminal, but not with a client's environment and working directory.",
	})
	scansElsewhere = doctor.Define(doctor.Kind{
		Code: "client-scans-elsewhere", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "In a client, lcp would describe another environment than it does here. " +
			"It is a warning for an entry that names no project.",
	})
	wouldDownload = doctor.Define(doctor.Kind{
		Code: "client-would-download", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "A client does not see the installed lcp, so serve would download one.",
	})
	otherBuild = doctor.Define(doctor.Kind{
		Code: "client-other-build", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "A client's entry runs another lcp-configure, which starts lcp differently.",
	})
	entryWorks = doctor.Define(doctor.Kind{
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
	survey := open(plan.host, plan.dir)
	found := doctor.Finalize(survey, s.check(ctx, newTrials(ctx, survey, open)), false)
	if ctx.Err() != nil {
		return nil
	}
	return found
}

// registered lists our entries that the clients would start, and the files that they cannot read.
func registered(survey *probe.Survey) (entries []invocation, broken []doctor.Finding) {
	for _, c := range All {
		for _, p := range c.Places(survey.Host, survey.Dir) {
			entry, file, err := p.read()
			if err != nil && strings.Contains(jsonc.Text(file), self.Name) {
				message := fmt.Sprintf("%s cannot read its servers: %v.", c.Title, err)
				broken = append(broken, fileBroken.Found(message, doctor.EditFile{Path: p.Path}))
			}
			if entry == nil {
				continue
			}
			if entry.ours(p.host) && !p.disabled(entry) {
				if err := p.clientError(file); err != nil {
					broken = append(broken, fileBroken.Found(err.Error()+".", p.fileFix()))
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
	switch request := s.pendingApproval(ctx, t.survey.Gate()); {
	case !s.entry.equal(s.entry.intended()):
		message := fmt.Sprintf(`%s cannot start: "command" must be the program alone, and "args" must list "serve" `+
			"and each further argument separately.", s.name())
		return []doctor.Finding{commandMalformed.Found(message, s.programFix(t.survey))}
	case s.program == "":
		return []doctor.Finding{s.missingProgram(t.survey)}
	case request != nil:
		message := fmt.Sprintf("%s is not run until you approve it: %s.", s.host.Shorten(s.dir, request.Path), request.Reason)
		return []doctor.Finding{entryNotTrusted.Found(message, doctor.Approve{Pending: *request})}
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
		fix = s.pathFix()
	}
	message := fmt.Sprintf("%s starts %s by name, and it is not on the PATH that %s has.", s.name(), command, s.Client.Title)
	return programMissing.Found(message, fix)
}
