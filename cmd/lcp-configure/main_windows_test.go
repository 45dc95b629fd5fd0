package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/windows"

	"lcp-configure/plugin"
	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

const configFile = ".lcp-config.json"

// machine has lcp on PATH, and a project whose environment has demo 1.4 and no lcp. The project's path needs quoting.
type machine struct {
	*probetest.Sandbox
	t            *testing.T
	global, venv *probetest.Venv
}

func newMachine(t *testing.T, lcp probetest.LCP) machine {
	t.Helper()
	t.Parallel()
	box := probetest.Portable(t)
	box.Project = filepath.Join(box.Root, "My R&D Project")
	m := machine{Sandbox: box, t: t, global: box.GlobalLCP(lcp), venv: box.Venv(".venv")}
	m.venv.Install("demo", "1.4")
	return m
}

// exits runs a command, wants the exit code, and returns its stdout.
func (m machine) exits(code int, cmd *exec.Cmd) string {
	m.t.Helper()
	result := m.Finish(cmd)
	if result.Code != code {
		m.t.Fatalf("%q exited with %d, want %d:\n%s%s", cmd.Args, result.Code, code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func (m machine) json(code int, args ...string) gjson.Result {
	m.t.Helper()
	return gjson.Parse(m.exits(code, m.Command(append(args, "--json")...)))
}

func (m machine) want(document gjson.Result, path, want string) {
	m.t.Helper()
	if got := document.Get(path).String(); got != want {
		m.t.Errorf("%s is %q, want %q, in:\n%s", path, got, want, document.Raw)
	}
}

// paste runs a line as cmd would if it were typed in the project.
func (m machine) paste(line string) {
	m.t.Helper()
	script := m.Write(filepath.Join(m.Root, "typed.cmd"), "@"+line+"\r\n")
	m.exits(0, m.Program(script))
}

func TestDoctorProvesTheProjectsEnvironment(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	before := probetest.Snapshot(t, m.Project)
	report := m.json(0, "doctor", "--offline", "--library", "demo")
	m.want(report, "launcher.argv.0", filepath.Join(m.Bin, "lcp.exe"))
	m.want(report, "scan.python", m.venv.Python)
	m.want(report, "proof.version", "1.4")
	if probetest.Snapshot(t, m.Project) != before {
		t.Error("doctor changed the project")
	}
}

func TestAConfigIsRepairedAndUndone(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	const broken = "\ufeff{\r\n  \"scan_python\": \".venv/bin/python\",\r\n  \"exposed\": \"demo\"\r\n}\r\n"
	m.Write(configFile, broken)
	m.json(1, "doctor", "--offline")

	report := m.json(0, "--non-interactive", "--offline")
	m.want(report, "scan.python", m.venv.Python)
	m.want(report, "proof.version", "1.4")
	m.want(gjson.Parse(m.Read(configFile)), "expose|@ugly", `["demo"]`)

	m.exits(0, m.Command("undo", "--project", strings.ToLower(m.Project)))
	if got := m.Read(configFile); got != broken {
		t.Errorf("undo left %q", got)
	}
}

func TestAPrintedFixWorksInCmd(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	m.Write(configFile, `{"scan_python": "gone/Scripts/python.exe"}`)
	m.Link(probetest.Binary(t))
	cmd := m.Command("doctor", "--offline", "--json", "--project", m.Project)
	cmd.Dir = m.Home
	fix := gjson.Get(m.exits(1, cmd), `findings.#(severity=="error").fix`).Str
	m.paste(`cd /d "` + m.Home + `" && ` + fix + " --offline")
	m.want(m.json(0, "doctor", "--offline"), "scan.python", m.venv.Python)
}

func TestAPathFromTheDrivesRootIsNotInTheProject(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	other := m.Venv(filepath.Join(m.Home, "other"))
	rooted := strings.TrimPrefix(other.Python, filepath.VolumeName(other.Python))
	m.Write(configFile, `{"scan_python": "`+strings.ReplaceAll(rooted, `\`, `\\`)+`"}`)
	m.want(m.json(0, "doctor", "--offline"), "scan.python", other.Python)
}

func TestServeAnswersFromTheProjectsEnvironment(t *testing.T) {
	for _, line := range []string{"serve", "serve --exec"} {
		t.Run(line, func(t *testing.T) {
			m := newMachine(t, probetest.LCP{})
			client := m.Connect(m.Command(strings.Fields(line)...))
			m.want(client.Resolve("demo"), "version", "1.4")
			if code := client.Close(); code != 0 {
				t.Errorf("exited with %d:\n%s", code, client.Stderr())
			}
		})
	}
}

func TestServeGivesTheCauseOfAFailedStart(t *testing.T) {
	m := newMachine(t, probetest.LCP{Stderr: "the licence server is down\n", Exit: 3})
	if got := m.Connect(m.Command("serve")).Call("diagnose_startup", probetest.Object{}).Raw; !strings.Contains(got, "licence server") {
		t.Errorf("got %s", got)
	}
}

func TestKillingServeEndsTheServer(t *testing.T) {
	for _, line := range []string{"serve", "serve --exec"} {
		t.Run(line, func(t *testing.T) {
			m := newMachine(t, probetest.LCP{Hang: true}) // it does not read stdin, so only its job can end it
			cmd := m.Command(strings.Fields(line)...)
			m.Dial(cmd).Send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`)
			probetest.Eventually(t, "a server", func() bool { return len(m.global.Servers()) > 0 })
			server, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(m.global.Servers()[0].PID))
			if err != nil {
				t.Fatal(err)
			}
			defer windows.Close(server)
			if err := cmd.Process.Kill(); err != nil {
				t.Fatal(err)
			}
			if event, err := windows.WaitForSingleObject(server, 60_000); event != windows.WAIT_OBJECT_0 {
				t.Errorf("the server still runs (%v)", err)
			}
		})
	}
}

func TestThePluginsHooksRun(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	bundle := plugin.For(m.Host().OS, m.Link(probetest.Binary(t)))
	m.Setenv("CLAUDE_PLUGIN_ROOT", m.Home)
	m.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", m.global.LCP())
	run := func(event, fields string) gjson.Result {
		hook := gjson.Get(bundle.Files[plugin.Dir+"/hooks/hooks.json"], "hooks."+event+".0.hooks.0")
		if hook.Get("shell").Exists() {
			t.Skipf("the hook needs PowerShell for the path %s", m.Bin)
		}
		cmd := m.Program(hook.Get("command").Str, hook.Get("args.0").Str, hook.Get("args.1").Str)
		cmd.Stdin = strings.NewReader(`{"session_id":"s","hook_event_name":"` + event + `"` + fields + `}`)
		return gjson.Parse(m.exits(0, cmd))
	}
	run("SessionStart", "")
	m.want(gjson.Parse(m.Read(configFile)), "command", m.global.LCP())

	write := `,"tool_name":"Write","tool_input":{"content":"import demo","file_path":` + strconv.Quote(m.Path("a.py")) + `}`
	m.want(run("PreToolUse", write), "hookSpecificOutput.permissionDecision", "deny")
	m.want(run("PreToolUse", write), "hookSpecificOutput.permissionDecision", "")
}

func TestAConnectedClientGetsAWorkingServer(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	m.exits(0, m.Command("connect", "claude-desktop"))
	settings := filepath.Join(m.Host().UserConfigDir(), "Claude", "claude_desktop_config.json")
	entry := gjson.Get(m.Read(settings), "mcpServers.lcp")
	var args []string
	for _, arg := range entry.Get("args").Array() {
		args = append(args, arg.Str)
	}
	cmd := m.Program(entry.Get("command").Str, args...)
	cmd.Dir = m.Home
	client := m.Connect(cmd)
	m.want(client.Resolve("demo"), "version", "1.4")
	client.Close()

	m.exits(0, m.Command("disconnect", "claude-desktop"))
	if text, _ := os.ReadFile(settings); gjson.GetBytes(text, "mcpServers.lcp").Exists() {
		t.Errorf("disconnect left %s", text)
	}
}

// installClaude plays npm's claude.cmd. Like the real one, it keys a project by the working directory as it was typed.
func (m machine) installClaude() {
	script := m.Write(filepath.Join(m.Root, "claude.py"), `import json, os, sys
path = os.path.expanduser("~/.claude.json")
state = json.load(open(path)) if os.path.exists(path) else {"projects": {}}
servers = state["projects"].setdefault(os.getcwd().replace(os.sep, "/"), {"mcpServers": {}})["mcpServers"]
if sys.argv[2] == "remove":
    del servers["lcp"]
elif "lcp" in servers:
    sys.exit("it already exists")
else:
    servers["lcp"] = json.loads(sys.argv[6])
with open(path, "w") as file:
    json.dump(state, file)
`)
	m.Write(filepath.Join(m.Bin, "claude.cmd"), `@"`+probetest.BasePython(m.t)+`" -I "`+script+`" %*`+"\r\n")
}

// in prepares lcp-configure to run in a folder.
func (m machine) in(dir string, args ...string) *exec.Cmd {
	cmd := m.Command(args...)
	cmd.Dir = dir
	return cmd
}

func TestClaudeCodeIsConnectedAndDisconnectedUnderAnySpelling(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	m.installClaude()
	typed := strings.ToLower(m.Project)
	wantEntries := func(count string) {
		t.Helper()
		m.want(gjson.Parse(m.Read(filepath.Join(m.Home, ".claude.json"))), "projects.@values.#.mcpServers.lcp|#", count)
	}
	wantSaid := func(cmd *exec.Cmd, text string) {
		t.Helper()
		if said := m.exits(0, cmd); !strings.Contains(strings.Join(strings.Fields(said), " "), text) {
			t.Errorf("%q is not in:\n%s", text, said)
		}
	}
	m.exits(0, m.in(typed, "connect", "claude-code"))
	wantSaid(m.in(typed, "connect", "claude-code"), "already connected")
	m.exits(0, m.in(m.Project, "connect", "claude-code"))
	wantEntries("2")
	wantSaid(m.in(m.Project, "disconnect", "claude-code"), "still connected")
	m.exits(0, m.in(m.Project, "disconnect", "claude-code"))
	wantEntries("0")

	m.exits(0, m.in(typed, "connect", "claude-code"))
	m.exits(0, m.in(m.Project, "connect", "claude-code"))
	m.exits(0, m.in(m.Home, "uninstall", "--yes"))
	wantEntries("0")
}

func TestTheLastStartIsFoundUnderAnySpelling(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	m.Write(configFile, `{"command": "C:/gone/lcp.exe"}`)
	m.Connect(m.in(strings.ToLower(m.Project), "serve")).Close()
	if start, found := probe.LoadLastStart(m.Host(), m.Project); !found || len(start.Launcher) == 0 {
		t.Errorf("got %+v", start)
	}
}

func TestTheStoresAliasIsNotScanned(t *testing.T) {
	m := newMachine(t, probetest.LCP{})
	alias := m.Write(filepath.Join(m.Host().UserDataDir(), "Microsoft", "WindowsApps", "python.exe"), "")
	m.Setenv("PATH", filepath.Dir(alias)+";"+m.Bin)
	python := m.PathPython()
	m.want(m.json(0, "discover", "--project", m.Root), "interpreters.0.python", python)
}
