package cli_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"lcp-configure/cmd/cli"
	"lcp-configure/plugin"
	"lcp-configure/probe/probetest"
)

// withPlugin records a plugin as enabled in Claude Code, with options.
func withPlugin(box *probetest.Sandbox, id, options string) {
	box.Write(box.Home+"/.claude/plugins/installed_plugins.json", `{"plugins": {"`+id+`": [{"scope": "user"}]}}`)
	box.Write(box.Home+"/.claude/settings.json", `{"enabledPlugins": {"`+id+`": true}, "pluginConfigs": {"`+id+`": {"options": `+options+`}}}`)
}

func TestPluginInstallChangesNothingWithoutConsent(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	wantSaid(t, exits(t, box, 1, "plugin", "install"), "cannot find claude")
	wantSaid(t, exits(t, box, 0, "plugin", "uninstall"), "not installed")

	box.Script(filepath.Join(box.Bin, "claude"), "touch ran")
	withPlugin(box, "lcp@lcp", `{"lcpCommand": "/opt/lcp"}`)
	before := probetest.Snapshot(t, box.Root)
	preview := exits(t, box, 0, "plugin", "install", "--dry-run")
	wantSaid(t, preview, "claude plugin disable lcp@lcp --scope user", "with the options of the plugin")
	wantSaid(t, exits(t, box, 1, "plugin", "install"), "lcp@lcp is enabled", "--yes")
	if probetest.Snapshot(t, box.Root) != before {
		t.Error("something was changed")
	}
}

func TestPluginInstallVerifiesTheResult(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Script(filepath.Join(box.Bin, "claude"), "exit 0")
	wantSaid(t, exits(t, box, 1, "plugin", "install"), "still to do")

	withPlugin(box, "lcp@lcp", "{}")
	box.Script(filepath.Join(box.Bin, "claude"), `echo "$*" >>calls; [ "$2" != install ] || { echo "blocked by policy" >&2; exit 1; }`)
	wantSaid(t, exits(t, box, 1, "plugin", "install", "--yes"), "blocked by policy")
	if calls := box.Read("calls"); strings.Contains(calls, "disable") {
		t.Errorf("the working plugin was disabled though ours failed:\n%s", calls)
	}
}

func TestPluginOptionsCountInATerminalAndSurviveAFirstWrite(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Venv(".venv").Install("demo", "1.4")
	lcp := box.Venv(box.Home + "/hidden").InstallLCP(probetest.LCP{})
	withPlugin(box, "lcp@lcp-configure", `{"lcpCommand": "`+lcp+`"}`)
	if report := scripted(t, box, 0); report.Get("launcher.argv.0").Str != lcp || report.Get("written").Bool() {
		t.Errorf("%s", report.Raw)
	}
	wantSaid(t, exits(t, box, 1, "--non-interactive", "--unset", "command"), "/plugin")
	scripted(t, box, 0, "--expose", "demo")
	if got := gjson.Get(box.Read(projectFile), "command").Str; got != lcp {
		t.Errorf("the option was dropped: %s", box.Read(projectFile))
	}
}

// parseLine reads a command line from the plugin's text as the real commands would.
func parseLine(line string) (*cobra.Command, error) {
	cmd, args, err := (&cli.App{}).RootCommand().Find(strings.Fields(line)[1:])
	if err == nil {
		err = cmd.ParseFlags(args)
	}
	if err == nil {
		err = cmd.ValidateArgs(cmd.Flags().Args())
	}
	if err == nil {
		err = cmd.ValidateFlagGroups()
	}
	return cmd, err
}

func pluginMentions(t *testing.T, pattern string) (found []string) {
	t.Helper()
	for name, text := range plugin.Source() {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			if strings.HasSuffix(name, ".md") {
				found = append(found, match[1])
			}
		}
	}
	if len(found) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return found
}

func TestPluginTextUsesRealCommandsAndFlags(t *testing.T) {
	t.Parallel()
	for _, line := range pluginMentions(t, "(?m)(?:^|[`(])(lcp-configure [^`)\n]+)") {
		if _, err := parseLine(line); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
	for _, flag := range pluginMentions(t, "`(--[a-z-]+)") {
		if (&cli.App{}).RootCommand().Flag(flag[2:]) == nil {
			t.Errorf("there is no %s", flag)
		}
	}
}

func TestPluginPreApprovesOnlyReadOnlyCommands(t *testing.T) {
	t.Parallel()
	for _, rule := range pluginMentions(t, `(?m)^  - Bash\((.*)\)$`) {
		cmd, err := parseLine(rule)
		readOnly := slices.Contains([]string{"doctor", "discover"}, cmd.Name()) || cmd.Name() == "trust" && strings.HasSuffix(rule, "--dry-run")
		if err != nil || !readOnly {
			t.Errorf("%s may change something (%v)", rule, err)
		}
		if _, err := parseLine(strings.ReplaceAll(rule, "*", "x --agent")); err == nil && strings.Contains(rule, "*") {
			t.Errorf("%s may spend money", rule)
		}
	}
	for _, rule := range pluginMentions(t, `(?m)^  - (\w+)(?:\(.*\))?$`) {
		if rule != "Bash" && rule != "Skill" && !strings.HasPrefix(rule, "mcp__plugin_lcp_lcp") {
			t.Errorf("%s is pre-approved", rule)
		}
	}
}
