package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// wrapper is a model of serve.sh, which starts the server in upstream's plugin.
// The script itself is never run: its probes can rewrite the project's environment.
type wrapper struct {
	*probe.Survey
	// Older scripts read only .lcp.json, and have no scan settings.
	readsProjectFile, passesScan bool
	// file is the config that it opens, and values are what it parses from that file.
	file   *config.File
	values map[config.Key]json.RawMessage
}

func modelWrapper(survey *probe.Survey, upstream Plugin) wrapper {
	script, err := safefile.Read(filepath.Join(upstream.Installs[0].Dir, "bin", "serve.sh"), maxFileSize)
	mentions := func(word string) bool { return err != nil || bytes.Contains(script, []byte(word)) }
	w := wrapper{Survey: survey, readsProjectFile: mentions(config.ProjectFileName), passesScan: mentions("--scan-python")}
	w.file, _ = first(survey.Config.Files(), func(f *config.File) bool {
		inProject := filepath.Dir(f.Path) == survey.Dir
		return f.Scope == config.ScopeGlobal || inProject && (filepath.Base(f.Path) == config.LegacyFileName || w.readsProjectFile)
	})
	switch {
	case !w.hasProgram("python3"): // the script needs it to read JSON
	case w.file == nil: // its hook is about to write the options into one
		seeded, _ := json.Marshal(map[config.Key]string{config.KeyCommand: upstream.Options.Command, config.KeyPython: upstream.Options.Python})
		_ = json.Unmarshal(seeded, &w.values)
	default: // as strict as Python's reader, and as silent on failure
		_ = json.Unmarshal(w.file.Raw, &w.values)
	}
	return w
}

func (w wrapper) hasProgram(name string) bool {
	path, found := w.Host.LookPath(name)
	return found && !w.Host.IsStubWithoutTools(path)
}

// value is a setting as the script prints it: a list's entries are joined by spaces.
func (w wrapper) value(key config.Key) string {
	return strings.Join(stringList(gjson.ParseBytes(w.values[key])), " ")
}

// program finds what a setting names as a shell does, which expands no ~ in a variable.
func (w wrapper) program(value string) string {
	switch {
	case filepath.IsAbs(value):
		return value
	case strings.Contains(value, "/"):
		return filepath.Join(w.Dir, value)
	}
	path, _ := w.Host.LookPath(value)
	return path
}

// scanSetting is what the script gives to --scan-python; empty if it leaves the flag out.
func (w wrapper) scanSetting() (config.Key, string) {
	for _, key := range []config.Key{config.KeyScanPython, config.KeyPython} {
		if value := w.value(key); w.passesScan && value != "" {
			return key, value
		}
	}
	return "", ""
}

// candidate is a launcher in the script's list.
type candidate struct {
	probe.Launcher
	// words is the text that the script splits at spaces to run it.
	words []string
	// runsUVProject is true for "uv run --project".
	runsUVProject bool
}

func (w wrapper) candidates() (list []candidate) {
	surveyed := func(l probe.Launcher) probe.Launcher { // the survey's copy has what the trust gate needs
		same, found := first(w.Launchers, func(other probe.Launcher) bool { return slices.Equal(other.Label(), l.Label()) })
		if found {
			return same
		}
		return l
	}
	script := func(name string) {
		if path := w.program(name); path != "" {
			launcher := surveyed(probe.ProgramLauncher(w.Host, path, probe.FromConfig, ""))
			list = append(list, candidate{Launcher: launcher, words: []string{name}})
		}
	}
	module := func(name string) {
		if path := w.program(name); host.Exists(path) {
			launcher := surveyed(probe.ModuleLauncher(locate.Inspect(w.Host, path), probe.FromConfig))
			list = append(list, candidate{Launcher: launcher, words: []string{name, "-m", "lcp"}})
		}
	}
	download := func(words ...string) {
		if w.hasProgram(words[0]) {
			list = append(list, candidate{Launcher: probe.Launcher{Form: probe.Online}, words: words, runsUVProject: words[0] == "uv"})
		}
	}
	script(w.value(config.KeyCommand))
	module(w.value(config.KeyPython))
	for _, env := range []string{filepath.Join(w.Dir, ".venv"), filepath.Join(w.Dir, "venv"), w.Host.Getenv("VIRTUAL_ENV")} {
		if env != "" {
			script(filepath.Join(env, "bin", "lcp"))
			module(filepath.Join(env, "bin", "python"))
		}
	}
	download("uv", "run", "--project", w.Dir, "--with", "lcp", "lcp")
	script("lcp")
	download("uvx", "lcp")
	download("pipx", "run", "lcp")
	return list
}

// choose returns the first launcher that would answer, or nil. A download is assumed
// to succeed. known is false if an earlier candidate waits for approval.
func (w wrapper) choose(ctx context.Context) (chosen *candidate, known bool) {
	for _, c := range w.candidates() {
		if c.Form == probe.Online {
			return &c, true
		}
		if c.Flaw != nil && c.Flaw.Kind == probe.CopiedScript { // it answers, from the original's environment
			return &c, true
		}
		launcher, failure := w.ProbeLauncher(ctx, c.Launcher)
		if failure == nil {
			c.Launcher = launcher
			return &c, true
		}
		if failure.Kind == probe.Untrusted {
			return nil, false
		}
	}
	return nil, ctx.Err() == nil
}

// takesScanFlags is false only if the launcher was run and rejected them.
func (w wrapper) takesScanFlags(ctx context.Context, c candidate) bool {
	if c.Form == probe.Online {
		return true
	}
	plan, _ := w.PlanFor(ctx, c.Launcher)
	plan.Options = probe.ServerOptions{Settings: config.Settings{ScanPython: "python3"}}
	_, failure := w.DryRun(ctx, plan)
	return failure == nil || failure.Kind != probe.TooOld
}

// uvProject is the folder whose pyproject.toml "uv run" would sync; empty if there is none.
func (w wrapper) uvProject() string {
	for dir := w.Dir; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if host.Exists(filepath.Join(dir, "pyproject.toml")) {
			return dir
		}
	}
	return ""
}
