package cli_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/plugin"
	"lcp-configure/probe/probetest"
)

func pythonWrite(content string) string {
	return `{"session_id":"s","transcript_path":"/absent","tool_name":"Write","tool_input":{"content":"import demo\n` + content + `","file_path":"/p/a.py"}}`
}

// withDemo makes a project in which lcp can answer for demo.
func withDemo(box *probetest.Sandbox) {
	box.GlobalLCP(probetest.LCP{})
	box.Venv(".venv").Install("demo", "1.4")
}

func fed(cmd *exec.Cmd, input string) *exec.Cmd {
	cmd.Stdin = strings.NewReader(input)
	return cmd
}

// installedHook is the command that hooks.json runs for an event, once the plugin is installed.
func installedHook(t *testing.T, box *probetest.Sandbox, binary, event string) func() *exec.Cmd {
	t.Helper()
	folder, bundle := plugin.Folder(box.Host()), plugin.For(host.Linux, binary)
	if err := bundle.Write(folder); err != nil {
		t.Fatal(err)
	}
	entry := gjson.Get(bundle.Files[plugin.Dir+"/hooks/hooks.json"], "hooks."+event+".0.hooks.0")
	box.Setenv("CLAUDE_PLUGIN_ROOT", filepath.Join(folder, plugin.Dir))
	return func() *exec.Cmd { return box.Program("/bin/sh", "-c", entry.Get("command").Str) }
}

func TestHookDeniesOnlyTheFirstWrite(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	withDemo(box)
	hook := installedHook(t, box, probetest.Binary(t), "PreToolUse")
	first := box.Finish(fed(hook(), pythonWrite(strings.Repeat("x", 4<<20))))
	reply := gjson.Get(first.Stdout, "hookSpecificOutput")
	if first.Code != 0 || reply.Get("hookEventName").Str != "PreToolUse" || reply.Get("permissionDecision").Str != "deny" ||
		!strings.Contains(reply.Get("permissionDecisionReason").Str, "resolve_library") {
		t.Errorf("first: %+v", first)
	}
	if again := box.Finish(fed(hook(), pythonWrite("x"))); again != (probetest.Result{}) {
		t.Errorf("again: %+v", again)
	}
}

func TestHookSeedsTheNamedProject(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "/opt/lcp")
	box.Write("sub/a.py", "")
	result := box.Run("hook", "session-start", "--bogus", "--project", "sub")
	if !gjson.Get(result.Stdout, "systemMessage").Exists() || gjson.Get(box.Read("sub/"+projectFile), "command").Str != "/opt/lcp" {
		t.Errorf("%+v", result)
	}
}

func TestSessionStartGivesTheCauseThatDoctorGives(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		spoil      func(*probetest.Sandbox)
		needsStart bool // the files do not show it
	}{
		"broken config":    {spoil: func(box *probetest.Sandbox) { box.Write(projectFile, `{"expose": ["demo"]`) }},
		"dead scan_python": {spoil: func(box *probetest.Sandbox) { box.Write(projectFile, `{"scan_python": "gone/bin/python"}`) }},
		"no lcp":           {spoil: func(box *probetest.Sandbox) { box.Output("rm", filepath.Join(box.Bin, "lcp")) }},
		"no environment": {spoil: func(box *probetest.Sandbox) {
			box.Output("rm", "-r", ".venv")
			box.Write("pyproject.toml", "[project]\nname = 'app'\ndependencies = ['demo']\n")
			box.Write("uv.lock", "version = 1\n")
		}},
		"lcp crashes": {needsStart: true, spoil: func(box *probetest.Sandbox) {
			box.Output("rm", filepath.Join(box.Bin, "lcp"))
			box.Script(filepath.Join(box.Bin, "lcp"), "echo no licence >&2; exit 3")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			withDemo(box)
			message := func() string { return gjson.Get(box.Run("hook", "session-start").Stdout, "systemMessage").Str }
			if said := message(); said != "" {
				t.Fatalf("all is well, and it said %s", said)
			}
			c.spoil(box)
			if c.needsStart {
				box.Connect(box.Command("serve")).Close()
			}
			said, finding := message(), gjson.Get(box.Run("doctor", "--json").Stdout, "findings.0")
			fromProject := strings.NewReplacer(box.Project+"/", "").Replace // the hook cannot know the shell's folder
			wantSaid(t, fromProject(said), fromProject("\nCause: "+finding.Get("message").Str+"\nFix: "+finding.Get("fix").Str))
			if got := box.Finish(fed(box.Command("hook", "pre-tool-use"), pythonWrite(""))); got.Stdout != "" {
				t.Errorf("a write was blocked, though lcp cannot answer: %s", got.Stdout)
			}
		})
	}
}

func TestHooksNeverFail(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "/opt/lcp")
	wantNothing := func(what string, cmd *exec.Cmd) {
		if result := box.Finish(cmd); result.Code != 0 || result.Stdout != "" {
			t.Errorf("%.40q: %+v", what, result)
		}
	}
	for _, line := range []string{
		"hook", "hook bogus", "hook --bogus", "hook pre-tool-use --bogus extra", "--bogus hook pre-tool-use",
		"hook session-start --project /nowhere", "--project /nowhere hook session-start", "hook session-start --project",
	} {
		wantNothing(line, box.Command(strings.Fields(line)...))
	}
	for _, input := range []string{"", "null", "[]", "\xff\x00", `{"session_id":7}`, `{"tool_input":"a.py"}`, pythonWrite("x")[:90], strings.Repeat("[", 8<<20)} {
		wantNothing(input, fed(box.Command("hook", "pre-tool-use"), input))
	}
	wantNothing("closed streams", box.Program("/bin/sh", "-c", `"$0" hook pre-tool-use <&- >&- 2>&-`, probetest.Binary(t)))
}
