package claude

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/locate"
)

var (
	upstreamIgnores = doctor.Define(doctor.Kind{
		Code: "upstream-config-ignored", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The lcp project's own plugin would silently drop or misread the config that is in force.",
	})
	upstreamFails = doctor.Define(doctor.Kind{
		Code: "upstream-start-fails", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The lcp project's own plugin would fail to start the server with this set-up.",
	})
	upstreamWrong = doctor.Define(doctor.Kind{
		Code: "upstream-wrong-environment", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The lcp project's own plugin would describe the libraries of another environment than the project's.",
	})
	upstreamSyncs = doctor.Define(doctor.Kind{
		Code: "upstream-changes-project", Severity: doctor.Warning, Topic: doctor.TopicClient,
		Meaning: "The lcp project's own plugin would start through `uv run`, which syncs or replaces the project's .venv.",
	})
)

const upstreamName = "Claude Code runs lcp's own plugin (" + UpstreamID + "), which "

// NeedsLegacyName reports whether upstream's plugin runs here in a release that reads
// only the legacy config name, so that a rename would drop its allow-list.
func NeedsLegacyName(survey *probe.Survey) bool {
	upstream, enabled := enabledPlugin(survey.Host, survey.Dir, UpstreamID)
	return enabled && !modelWrapper(survey, upstream).readsProjectFile
}

// checkUpstream says what upstream's plugin would get wrong here. A broken
// config or environment is reported by doctor itself, and comes first.
func checkUpstream(ctx context.Context, survey *probe.Survey, upstream Plugin) []doctor.Finding {
	if survey.ConfigProblem() != nil {
		return nil
	}
	w := modelWrapper(survey, upstream)
	if finding := w.configIgnored(); finding != nil {
		return []doctor.Finding{*finding}
	}
	chosen, known := w.choose(ctx)
	if !known {
		return nil
	}
	if chosen == nil {
		return w.noLauncher(ctx)
	}
	var found []doctor.Finding
	if finding := cmp.Or(w.startFails(ctx, *chosen), w.wrongEnvironment(ctx, *chosen)); finding != nil {
		found = append(found, *finding)
	}
	if chosen.runsUVProject && w.uvProject() != "" {
		found = append(found, *w.found(upstreamSyncs, "would start lcp with `uv run --project`. "+
			"At every start that syncs .venv with uv.lock, and may create, downgrade or replace it."))
	}
	return found
}

// found makes a finding whose fix is the switch to our plugin.
func (w wrapper) found(kind doctor.Kind, format string, args ...any) *doctor.Finding {
	return new(kind.Found(upstreamName+fmt.Sprintf(format, args...), installFix))
}

// withConfigFix replaces the fix with a config change, if the script would read the file that gets written.
func (w wrapper) withConfigFix(f *doctor.Finding, remedy doctor.Remedy) *doctor.Finding {
	draft := config.NewDraft(w.Host, w.Dir, w.Config, config.ScopeProject)
	commented := slices.ContainsFunc(draft.File().Problems, func(p config.Problem) bool { return p.Code == config.CodeComments })
	readByScript := w.readsProjectFile && filepath.Dir(draft.Path()) == w.Dir && w.Host.CanBeProject(w.Dir)
	if (readByScript || remedy.Global) && !commented && w.hasProgram("python3") {
		f.Fix = remedy
	}
	return f
}

func setting(key config.Key, value string) doctor.Remedy {
	return doctor.Remedy{Set: []doctor.Setting{{Key: key, Values: []string{value}}}}
}

func (w wrapper) show(path string) string { return w.Host.Shorten(w.Dir, path) }

func (w wrapper) configIgnored() *doctor.Finding {
	active := w.Config.Active
	if active == nil || !slices.ContainsFunc(config.Keys, func(key config.Key) bool { return len(w.Settings.Values(key)) > 0 }) {
		return nil
	}
	ignores := func(why string) *doctor.Finding {
		return w.found(upstreamIgnores, "ignores all of %s without a word: %s.", w.show(active.Path), why)
	}
	has := func(codes ...config.ProblemCode) bool {
		return slices.ContainsFunc(active.Problems, func(p config.Problem) bool { return slices.Contains(codes, p.Code) })
	}
	repairs := doctor.Remedy{Global: active.Scope == config.ScopeGlobal}
	switch {
	case w.file != active && !w.readsProjectFile:
		return ignores("this release of it reads only " + config.LegacyFileName + ", in the folder where claude starts")
	case w.file != active:
		return ignores("it looks only in the folder where claude starts")
	case !w.hasProgram("python3"):
		return ignores("it needs python3 on PATH to read it")
	case has(config.CodeComments):
		return ignores("it cannot read comments")
	case w.values == nil:
		return w.withConfigFix(ignores("it reads only strict JSON in plain UTF-8"), repairs)
	}
	for _, key := range []config.Key{config.KeyExpose, config.KeyPreload, config.KeyRegistries} {
		if has(config.CodeLooseValue, config.CodeMisspeltKey) && !slices.Equal(strings.Fields(w.value(key)), w.Settings.Values(key)) {
			return w.withConfigFix(w.found(upstreamIgnores, "misreads %q as %s spells it.", key, w.show(active.Path)), repairs)
		}
	}
	return nil
}

// noLauncher reports only a launcher that the script overlooks; doctor itself reports when there is none.
func (w wrapper) noLauncher(ctx context.Context) []doctor.Finding {
	picked, _ := w.Pick(ctx, probe.LaunchOptions{})
	if picked == nil {
		return nil
	}
	f := w.found(upstreamFails, "would find no lcp: it does not look at %s.", w.show(picked.Argv[0]))
	if len(picked.Argv) == 1 && !strings.Contains(picked.Argv[0], " ") {
		f = w.withConfigFix(f, setting(config.KeyCommand, picked.Argv[0]))
	}
	return []doctor.Finding{*f}
}

func (w wrapper) startFails(ctx context.Context, c candidate) *doctor.Finding {
	if word, found := first(c.words, func(word string) bool { return strings.ContainsAny(word, " \t") }); found {
		return w.found(upstreamFails, "would fail to start: it splits %q at the space.", word)
	}
	var unknown []config.Key
	for _, key := range []config.Key{config.KeyPython, config.KeyScanPython, config.KeyScanTimeout} {
		if w.passesScan && w.value(key) != "" {
			unknown = append(unknown, key)
		}
	}
	if len(unknown) == 0 || w.takesScanFlags(ctx, c) {
		return nil
	}
	f := w.found(upstreamFails, "would fail to start: it turns %q into a flag that lcp %s rejects.", unknown[0], c.Version)
	// Without the settings nothing is lost, if this lcp runs in the environment to scan anyway.
	script, exists := c.Env.Script(w.Host, "lcp")
	if exists && w.Scan != nil && locate.SameEnv(c.Env, w.Scan.Env) && w.file != nil && w.file.Scope != config.ScopeGlobal {
		remedy := setting(config.KeyCommand, script)
		remedy.Unset = unknown
		return w.withConfigFix(f, remedy)
	}
	return f
}

func (w wrapper) wrongEnvironment(ctx context.Context, c candidate) *doctor.Finding {
	if w.Scan == nil || w.Scan.Fault != nil {
		return nil
	}
	scanned, name := w.scanned(c)
	if name == "" || scanned.Python != "" && locate.SameEnv(scanned, w.Scan.Env) {
		return nil
	}
	f := w.found(upstreamWrong, "would describe the libraries of %s, not those of %s.", name, w.show(w.Scan.Python))
	if key, value := w.scanSetting(); value != "" && !host.Exists(scanned.Python) {
		return w.found(upstreamWrong, "would fail every scan: it takes %q in %q literally.", value, key)
	}
	if w.passesScan && !strings.Contains(w.Scan.Python, " ") && w.takesScanFlags(ctx, c) {
		return w.withConfigFix(f, setting(config.KeyScanPython, w.Scan.Python))
	}
	return f
}

// scanned is the environment whose libraries the script's server would describe,
// and its name for a message. The name is empty if files cannot tell.
func (w wrapper) scanned(c candidate) (env locate.Env, name string) {
	_, value := w.scanSetting()
	switch {
	case value != "":
		if path := w.program(value); host.Exists(path) {
			env = locate.Inspect(w.Host, path)
		}
		return env, w.show(value)
	case c.runsUVProject:
		root := filepath.Join(cmp.Or(w.uvProject(), w.Dir), ".venv")
		scansUVEnv := func(env locate.Env) bool { return env.Manager == locate.UV && locate.SameEnv(env, w.Scan.Env) }
		if w.uvProject() == "" {
			root = cmp.Or(w.Host.Getenv("VIRTUAL_ENV"), root)
		} else if slices.ContainsFunc(w.Project.Envs, scansUVEnv) {
			return w.Scan.Env, w.show(w.Scan.Python) // uv picks the same one, in a workspace too
		}
		return locate.Inspect(w.Host, filepath.Join(root, "bin", "python")), "the environment that `uv run` picks"
	case c.Form == probe.Online:
		return env, "a throwaway environment of " + c.words[0]
	case c.Env.Python == "":
		return env, ""
	}
	return c.Env, w.show(c.Env.Python)
}
