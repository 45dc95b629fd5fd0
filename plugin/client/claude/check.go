package claude

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/plugin"
	"lcp-configure/plugin/self"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

var (
	pluginMissing = doctor.Define(doctor.Kind{
		Code: "plugin-missing", Severity: doctor.Info, Topic: doctor.TopicClient,
		Meaning: "Claude Code is set up here, but nothing in it starts lcp.",
	})
	pluginDisabled = doctor.Define(doctor.Kind{
		Code: "plugin-disabled", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "The plugin, or its server, is switched off, and nothing else in Claude Code starts lcp.",
	})
	pluginOutdated = doctor.Define(doctor.Kind{
		Code: "plugin-outdated", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "The installed plugin is not the one that this binary carries, or runs another binary.",
	})
	pluginUnsafe = doctor.Define(doctor.Kind{
		Code: "plugin-unsafe-hooks", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The installed plugin's hooks can run the model's text as a shell script, on a client that ignores a hook's arguments.",
	})
	pluginClash = doctor.Define(doctor.Kind{
		Code: "plugin-clash", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "Two plugins named lcp are enabled, and Claude Code mixes up their hooks and servers.",
	})
	pluginDoubled = doctor.Define(doctor.Kind{
		Code: "plugin-doubled", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "An lcp server that was added by hand runs beside the plugin's.",
	})
)

// inspection is a project together with Claude Code's state for it.
type inspection struct {
	*probe.Survey
	state State
	// added are the enabled lcp servers that do not come from a plugin.
	added []Server
}

// Check is doctor's check of the plugin. It only reads Claude Code's files.
func Check(ctx context.Context, survey *probe.Survey) []doctor.Finding {
	in := inspection{Survey: survey, state: ReadState(survey.Host, survey.Dir)}
	in.added = slices.DeleteFunc(slices.Clone(in.state.Servers), func(s Server) bool {
		startsLCP := s.Name == ServerName || slices.Contains(s.Args, "serve-all") || self.Starts(in.Host, s.Command, s.Args)
		return s.Off || !startsLCP
	})
	enabled := in.state.EnabledPlugins()
	unsafe := in.unsafeHooks() // hooks run even while the server is switched off
	if len(enabled) == 0 || in.state.PluginServerOff {
		return append(unsafe, in.notRunning(len(enabled) > 0)...)
	}
	found := slices.Concat(unsafe, in.doubled(), in.failureCached(), in.lastFailure())
	switch running := enabled[0]; {
	case len(enabled) > 1:
		return append(found, in.clash(enabled))
	case running.ID == PluginID && unsafe == nil:
		return append(found, in.outdated(running)...)
	case running.ID == UpstreamID:
		return append(found, checkUpstream(ctx, survey, running)...)
	}
	return found
}

var installFix = doctor.RerunWith("plugin", "install")

// sessionFix opens a Claude Code session in the project with a slash command, which acts on the folder that it starts in.
func (in inspection) sessionFix(slashCommand string) doctor.Fix {
	command := shell.Command{Argv: []string{"claude", slashCommand}}
	if in.Host.Getenv("PWD") != in.Dir {
		command.Dir = in.Dir
	}
	return doctor.RunScript{Label: "Run " + slashCommand + " in Claude Code", Script: shell.Script{command}, Manual: true}
}

// unsafeHooks reads the installed files, whatever version they claim. Depending on its
// own version, Claude Code runs a folder's plugin from that folder or from its copy.
func (in inspection) unsafeHooks() []doctor.Finding {
	ours, _ := in.state.Plugin(PluginID)
	if !ours.Enabled {
		return nil
	}
	dirs := []string{filepath.Join(marketplaceSource(in.Host), plugin.Dir)}
	for _, install := range ours.Installs {
		dirs = append(dirs, install.Dir)
	}
	var evidence []string
	for _, dir := range dirs {
		if path, unsafe := plugin.UnsafeHooks(dir); unsafe && filepath.IsAbs(dir) {
			evidence = append(evidence, path)
		}
	}
	if evidence == nil {
		return nil
	}
	message := "The installed plugin " + PluginID + " has unsafe hooks. A client that ignores a hook's arguments, " +
		"such as Claude Code 2.1.138, can run text that the model writes as a shell script. Update the plugin."
	return []doctor.Finding{pluginUnsafe.Found(message, installFix, evidence...)}
}

func (in inspection) notRunning(serverOff bool) []doctor.Finding {
	ours, installed := in.state.Plugin(PluginID)
	switch {
	case !in.state.Present || len(in.added) > 0:
		return nil
	case serverOff:
		return []doctor.Finding{pluginDisabled.Found("The plugin's server is switched off for this project. "+
			"Switch it on under /mcp in a session, or open one in the project with this line.",
			in.sessionFix("/mcp enable "+PluginServerID))}
	case installed:
		return []doctor.Finding{pluginDisabled.Found(fmt.Sprintf("The lcp plugin is disabled in Claude "+
			"Code's %s settings.", ours.DecidedBy), installFix)}
	}
	return []doctor.Finding{pluginMissing.Found("Claude Code has no lcp plugin enabled, so it does not start lcp here.", installFix)}
}

func (in inspection) clash(enabled []Plugin) doctor.Finding {
	var ids []string
	for _, p := range enabled {
		ids = append(ids, p.ID)
	}
	return pluginClash.Found(strings.Join(ids, " and ")+" are enabled together. "+
		"Claude Code may run the hooks of one and the server of the other.", installFix)
}

// doubled offers to switch the server off. Removing it would lose its settings, for other projects or the whole team.
func (in inspection) doubled() (found []doctor.Finding) {
	for _, server := range in.added {
		found = append(found, pluginDoubled.Found(
			fmt.Sprintf("The server %q, in Claude Code's %s scope, runs beside the plugin's. "+
				"The agent gets two sets of tools, which may describe different environments.", server.Name, server.Scope),
			in.sessionFix("/mcp disable "+server.Name)))
	}
	return found
}

func (in inspection) outdated(ours Plugin) []doctor.Finding {
	if why := in.whyOutdated(ours); why != "" {
		return []doctor.Finding{pluginOutdated.Found(why, installFix)}
	}
	return nil
}

func (in inspection) whyOutdated(ours Plugin) string {
	for _, install := range ours.Installs {
		if release, _, _ := strings.Cut(install.Version, "+"); release != "" && release != plugin.Version() {
			return fmt.Sprintf("Claude Code has version %s of the plugin, and this binary carries %s.", release, plugin.Version())
		}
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
