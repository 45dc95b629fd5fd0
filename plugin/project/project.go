// Package project opens a project, diagnoses it, and lists and gives what waits for
// approval. Every command, the hooks and the wizard call it, so that they agree.
package project

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/plugin/client"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/trust"
)

// Open reads the project in dir, which is absolute. It runs nothing.
func Open(h host.Host, dir string) *probe.Survey {
	survey := probe.Discover(probe.Request{Host: h, Dir: dir, Config: FindConfig(h, dir)})
	if active := survey.Config.Active; active != nil && active.Scope == config.ScopeLegacy && claude.NeedsLegacyName(survey) {
		active.KeepName()
	}
	return survey
}

// FindConfig is the first, quick part of Open. The plugin's options count while there is no config file.
func FindConfig(h host.Host, dir string) config.Lookup {
	lookup := config.Find(h, dir)
	if lookup.Active == nil {
		lookup.Active = claude.PluginOptions(h, dir)
	}
	return lookup
}

// Diagnose runs doctor's checks and those of the MCP clients. The survey may be of an unsaved change.
func Diagnose(ctx context.Context, survey *probe.Survey, options doctor.Options) doctor.Report {
	options.Checks = slices.Concat(options.Checks, []doctor.Check{client.Check(Open), claude.Check})
	return doctor.Run(ctx, survey, options)
}

// PendingApprovals lists the launchers, interpreters, preloads and client entries
// that wait for approval. It runs none of them.
func PendingApprovals(ctx context.Context, survey *probe.Survey) []trust.Pending {
	return append(survey.PendingApprovals(ctx), client.PendingApprovals(ctx, survey)...)
}

// Approve lets each of them run, until it changes.
func Approve(survey *probe.Survey, pending ...trust.Pending) error {
	gate := survey.Gate()
	for _, request := range pending {
		if err := gate.Approve(request); err != nil {
			return err
		}
	}
	return nil
}
