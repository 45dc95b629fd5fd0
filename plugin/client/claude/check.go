package claude

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/plugin"
	"lcp-configure/plugin/self"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

func define(code doctor.Code, severity doctor.Severity, meaning string) doctor.Kind {
	return doctor.Define(doctor.Kind{Code: code, Severity: severity, Topic: doctor.TopicClient, Meaning: meaning})
}

var (
	pluginMissing  = define("plugin-missing", doctor.Info, "Claude Code is set up here, but nothing in it starts lcp.")
	pluginDisabled = define("plugin-disabled", doctor.Warning, "The plugin, or its server, is switched off, and nothing else in Claude Code starts lcp.")
	pluginOutdated = define("plugin-outdated", doctor.Warning, "The installed plugin is not the one that this binary carries, or runs another binary.")
	pluginClash    = define("plugin-clash", doctor.Error, "Two plugins named lcp are enabled, and Claude Code mixes up their hooks and servers.")
	pluginDoubled  = define("plugin-doubled", doctor.Warning, "An lcp server that was added by hand runs beside the plugin's.")
)

// inspection is one look at Claude Code's side of a project.
type inspection struct {
	*probe.Survey
	state State
	// added are the lcp servers that would start here without any plugin.
	added []Server
}

// Check is doctor's look at the plugin's side. It only reads Claude Code's files.
func Check(ctx context.Context, survey *probe.Survey) []doctor.Finding {
	in := inspection{Survey: survey, state: ReadState(survey.Host, survey.Dir)}
	in.added = slices.DeleteFunc(slices.Clone(in.state.Servers), func(s Server) bool {
		startsLCP := s.Name == ServerName || slices.Contains(s.Args, "serve-all") || self.Starts(in.Host, s.Command, s.Args)
		return s.Off || !startsLCP
	})
	enabled := in.state.EnabledPlugins()
	if len(enabled) == 0 || in.state.PluginServerOff {
		return in.notRunning(len(enabled) > 0)
	}
	found := slices.Concat(in.doubled(), in.failureCached(), in.lastFailure())
	switch running := enabled[0]; {
	case len(enabled) > 1:
		return append(found, in.clash(enabled))
	case running.ID == PluginID:
		return append(found, in.outdated(running)...)
	case running.ID == UpstreamID:
		return append(found, checkUpstream(ctx, survey, running)...)
	}
	return found
}

func installFix(survey *probe.Survey) string { return doctor.Command(survey, "plugin", "install") }

func (in inspection) notRunning(serverOff bool) []doctor.Finding {
	ours, installed := in.state.Plugin(PluginID)
	switch {
	case !in.state.Present || len(in.added) > 0:
		return nil
	case serverOff:
		return []doctor.Finding{pluginDisabled.Found("The plugin's server is switched off for this project. Switch it on under /mcp in a session, or open one in the project with this line.",
			safetext.Command(in.Host.OS, "claude", "/mcp enable "+PluginServerID))}
	case installed:
		return []doctor.Finding{pluginDisabled.Found(fmt.Sprintf("The lcp plugin is disabled in Claude Code's %s settings.", ours.DecidedBy), installFix(in.Survey))}
	}
	return []doctor.Finding{pluginMissing.Found("Claude Code has no lcp plugin enabled, so it does not start lcp here.", installFix(in.Survey))}
}

func (in inspection) clash(enabled []Plugin) doctor.Finding {
	var ids []string
	for _, plugin := range enabled {
		ids = append(ids, plugin.ID)
	}
	return pluginClash.Found(strings.Join(ids, " and ")+" are enabled together. Claude Code may run the hooks of one and the server of the other.", installFix(in.Survey))
}

func (in inspection) doubled() (found []doctor.Finding) {
	for _, server := range in.added {
		found = append(found, pluginDoubled.Found(
			fmt.Sprintf("The server %q, in Claude Code's %s scope, runs beside the plugin's. The agent gets two sets of tools, which may describe different environments.", server.Name, server.Scope),
			safetext.Command(in.Host.OS, "claude", "mcp", "remove", "--scope", string(server.Scope), server.Name)))
	}
	return found
}

func (in inspection) outdated(ours Plugin) []doctor.Finding {
	if why := in.whyOutdated(ours); why != "" {
		return []doctor.Finding{pluginOutdated.Found(why, installFix(in.Survey))}
	}
	return nil
}

func (in inspection) whyOutdated(ours Plugin) string {
	if release, _, _ := strings.Cut(ours.Version, "+"); release != "" && release != plugin.Version() {
		return fmt.Sprintf("Claude Code has version %s of the plugin, and this binary carries %s.", release, plugin.Version())
	}
	if !isOurFolder(in.Host, marketplaceSource(in.Host)) {
		return ""
	}
	folder, binary := plugin.Folder(in.Host), plugin.InstalledBinary(in.Host)
	switch {
	case !plugin.For(in.Host.OS, binary).WrittenIn(folder):
		return "The plugin's files in " + in.Host.Shorten(in.Dir, folder) + " are missing, or are not those that this binary carries."
	case !host.Exists(binary):
		return "The plugin was installed to run " + binary + ", which is gone."
	case !self.Is(binary):
		return "The plugin runs " + binary + ", which is another build than this one."
	}
	return ""
}
