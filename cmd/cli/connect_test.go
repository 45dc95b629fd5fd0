package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

const cursorServers = ".cursor/mcp.json"

// exits runs lcp-configure, wants the exit code, and returns all that it said.
func exits(t *testing.T, box *probetest.Sandbox, code int, args ...string) string {
	t.Helper()
	result := box.Run(args...)
	if result.Code != code {
		t.Fatalf("%q exited %d, want %d:\n%s%s", args, result.Code, code, result.Stdout, result.Stderr)
	}
	return result.Stdout + result.Stderr
}

func wantSaid(t *testing.T, said string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(said, text) {
			t.Errorf("%q is not in:\n%s", text, said)
		}
	}
}

func TestConnectConflictNeedsYesAndCanBeUndone(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	const original = `{"mcpServers": {"near": {"args": ["neighbourly"]}, "lcp": {"command": "uvx", "env": {"K": "hunter2"}}}}`
	box.Write(cursorServers, original)
	before := probetest.Snapshot(t, box.Root)
	said := exits(t, box, 0, "connect", "cursor", "--dry-run") + exits(t, box, 1, "connect", "cursor") + exits(t, box, 1, "disconnect", "cursor", "--yes")
	if probetest.Snapshot(t, box.Root) != before {
		t.Error("something was written")
	}
	said += exits(t, box, 0, "connect", "cursor", "--yes")
	wantSaid(t, said, `-  "command": "uvx"`, `+  "command": "lcp-configure"`, "pass --yes", "not on PATH", "left alone")
	if strings.Contains(said, "hunter2") || strings.Contains(said, "neighbourly") {
		t.Errorf("too much is shown:\n%s", said)
	}
	wantSaid(t, exits(t, box, 0, "connect", "cursor"), "already connected")
	exits(t, box, 0, "undo")
	wantFile(t, box, cursorServers, original)
}

func TestConnectListsTheClients(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Write(filepath.Join(box.Home, ".gemini", "settings.json"), "{oops")
	box.Write(".vscode/mcp.json", `{"servers": {"lcp": {"command": "uvx"}}}`)
	exits(t, box, 0, "connect", "cursor", "--global")
	exits(t, box, 0, "connect", "claude-desktop", "--project", filepath.Dir(box.Write("../second/x", "")))
	const want = `["not-connected","other-project","connected","other-server","not-connected","unreadable"]`
	if got := gjson.Get(exits(t, box, 0, "connect", "--json"), "clients.#.state").Raw; got != want {
		t.Errorf("got %s", got)
	}
	wantSaid(t, exits(t, box, 0, "connect"), "connected (user scope, ~/.cursor/mcp.json)", "Not found: claude-code, codex.")
	wantSaid(t, exits(t, box, 0, "disconnect", "cursor"), "disconnect cursor --global")
	wantSaid(t, exits(t, box, 2, "connect", "emacs"), "claude-desktop")
	exits(t, box, 2, "disconnect")
}

func TestClientNamesAreCompleted(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	for _, verb := range []string{"connect", "disconnect"} {
		for typed, want := range map[string]string{
			"":            "claude-code claude-desktop cursor vscode codex gemini :4",
			"--global cl": "claude-code claude-desktop :4",
			"cursor ":     ":4",
		} {
			got := box.Run(append([]string{"__complete", verb}, strings.Split(typed, " ")...)...).Stdout
			if strings.Join(strings.Fields(got), " ") != want {
				t.Errorf("%s %s: %q", verb, typed, got)
			}
		}
	}
}

func TestServersDisabledInClaudeCodeAreNotCounted(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Script(filepath.Join(box.Bin, "claude"), "exit 1")
	withPlugin(box, "lcp@lcp-configure", "{}")
	box.Write("../.mcp.json", `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"]}}}`)
	for _, c := range []struct{ off, want string }{
		{`"lcp"`, "plugin"}, {`"plugin:lcp:lcp", "lcp"`, "disabled"}, {`"plugin:lcp:lcp"`, "connected"},
	} {
		box.Write(box.Home+"/.claude.json", `{"projects": {"`+box.Project+`": {"disabledMcpServers": [`+c.off+`]}}}`)
		if got := gjson.Get(exits(t, box, 0, "connect", "--json"), "clients.0.state").Str; got != c.want {
			t.Errorf("with %s off: %s", c.off, got)
		}
	}
	wantSaid(t, exits(t, box, 0, "connect", "claude-code", "--dry-run"), "add-json")
	wantSaid(t, exits(t, box, 0, "connect", "claude-code", "--dry-run", "--global"), "no second server")
}

// fakeClaudeMCP plays "claude mcp". It refuses entries that hold the text of ~/refuse.
func fakeClaudeMCP(t *testing.T, box *probetest.Sandbox) {
	t.Helper()
	script := box.Write("../claude.py", `import json, pathlib, sys
home = pathlib.Path.home()
state, refuse = json.loads((home / ".claude.json").read_text()), (home / "refuse").read_text()
scope = state if sys.argv[4] == "user" else state["projects"].setdefault(str(pathlib.Path.cwd()), {"mcpServers": {}})
if sys.argv[2] == "remove":
    del scope["mcpServers"]["lcp"]
elif refuse in sys.argv[6] or "lcp" in scope["mcpServers"]:
    sys.exit("refused")
else:
    scope["mcpServers"]["lcp"] = json.loads(sys.argv[6])
(home / ".claude.json").write_text(json.dumps(state))
`)
	box.Script(filepath.Join(box.Bin, "claude"), "exec "+probetest.BasePython(t)+" "+script+` "$@"`)
}

func TestConnectRollsBackWhenClaudeFails(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	state, refuse := filepath.Join(box.Home, ".claude.json"), filepath.Join(box.Home, "refuse")
	const original = `{"mcpServers": {"lcp": {"command": "uvx", "env": {"K": "hunter2"}}}}`
	box.Write(state, original)
	wantSaid(t, exits(t, box, 1, "connect", "claude-code", "--global", "--yes"), "cannot find claude")
	fakeClaudeMCP(t, box)

	box.Write(refuse, "serve")
	wantSaid(t, exits(t, box, 1, "connect", "claude-code", "--global", "--yes"), "the entry is as it was")
	wantFile(t, box, state, original)
	wantSaid(t, exits(t, box, 1, "undo"), "nothing to undo")

	box.Write(refuse, "command")
	wantSaid(t, exits(t, box, 1, "connect", "claude-code", "--global", "--yes"), "could not be put back")
	box.Write(refuse, "nothing")
	wantSaid(t, exits(t, box, 0, "undo"), "restored Claude Code's lcp entry")
	wantFile(t, box, state, original)

	exits(t, box, 0, "connect", "claude-code", "--global", "--yes")
	box.Write(state, strings.Replace(box.Read(state), `"serve"`, `"serve", "--exec"`, 1))
	wantSaid(t, exits(t, box, 1, "undo"), "changed since")
}

func TestConnectRollsBackWhenCodexFails(t *testing.T) {
	t.Parallel()
	for _, code := range []string{"0", "1"} {
		box := probetest.New(t)
		file := box.Write(filepath.Join(box.Home, ".codex", "config.toml"), "model = 'x'\n")
		box.Script(filepath.Join(box.Bin, "codex"), "echo '# spoilt' > "+file+`; echo '2 | k = "hunter2"' >&2; exit `+code)
		if said := exits(t, box, 1, "connect", "codex"); strings.Contains(said, "hunter2") {
			t.Error(said)
		}
		wantFile(t, box, file, "model = 'x'\n")
		exits(t, box, 1, "undo")
	}
}

// clientCase has lcp where every client finds it, and lcp-configure on PATH.
func clientCase(t *testing.T) (*probetest.Sandbox, *probetest.Venv) {
	t.Helper()
	t.Parallel()
	box := probetest.New(t)
	box.Link(probetest.Binary(t))
	venv := box.Venv(".venv")
	venv.InstallLCP(probetest.LCP{})
	venv.Install("demo", "1.4")
	return box, venv
}

// clientFindings runs doctor, and returns the findings about clients as a list of codes, and the first of them.
func clientFindings(t *testing.T, box *probetest.Sandbox, code int) (string, gjson.Result) {
	t.Helper()
	report := gjson.Parse(exits(t, box, code, "doctor", "--json", "--verbose"))
	found := report.Get(`findings.#(code%"client-*")#`)
	return found.Get("#.code").Raw, found.Get("0")
}

func TestDoctorChecksHealthyEntriesWithOneStart(t *testing.T) {
	box, venv := clientCase(t)
	for _, name := range []string{"cursor", "vscode", "gemini", "claude-desktop"} {
		exits(t, box, 0, "connect", name)
	}
	box.Commit(".cursor", ".vscode", ".gemini")
	if codes, _ := clientFindings(t, box, 0); strings.Count(codes, "client-entry-works") != 4 || strings.Count(codes, "client-") != 4 {
		t.Errorf("got %s", codes)
	}
	if starts := len(venv.Servers()); starts != 1 {
		t.Errorf("lcp was started %d times", starts)
	}
	if report := exits(t, box, 0, "doctor", "--json"); gjson.Get(report, "findings.#").Int() != 0 {
		t.Error(report)
	}
	wantSaid(t, exits(t, box, 0, "trust"), "Nothing here waits")
}

func TestDoctorFindsWhatWorksOnlyInTheTerminal(t *testing.T) {
	box := centralCase(t) // lcp is on the terminal's PATH alone
	box.Link(probetest.Binary(t))
	wantSaid(t, exits(t, box, 0, "connect", "claude-desktop"), "Fix: lcp-configure --non-interactive --command")
	result := box.Run("doctor", "--json")
	finding := gjson.Get(result.Stdout, `findings.#(code%"client-*")`)
	if code := finding.Get("code").Str; code != "client-start-fails" && code != "client-would-download" { // this machine may have a uv
		t.Fatal(result.Stdout)
	}
	box.Output("/bin/sh", "-c", finding.Get("fix").Str)
	if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
		t.Errorf("after the fix: %s", codes)
	}
}

func TestDoctorFindsAnEnvironmentThatOnlyTheTerminalHasActivated(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Link(probetest.Binary(t))
	box.GlobalLCP(probetest.LCP{})
	active := box.Venv(filepath.Join(box.Home, "active"))
	active.Install("demo", "1.4")
	box.Setenv("VIRTUAL_ENV", active.Root)
	exits(t, box, 0, "connect", "cursor")
	codes, finding := clientFindings(t, box, 1)
	if codes != `["client-scans-elsewhere"]` {
		t.Fatalf("got %s", codes)
	}
	box.Output("/bin/sh", "-c", finding.Get("fix").Str)
	if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
		t.Errorf("after the fix: %s", codes)
	}
}

func TestDoctorProvesAnEntryWhoseVariablesMatter(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Link(probetest.Binary(t))
	venv := box.Venv(filepath.Join(box.Home, "lcp"))
	box.Script(filepath.Join(box.Bin, "lcp"), `case "$BREAK $*" in *--version*|*--help*) ;; yes*) echo "no licence" >&2; exit 3;; esac; exec `+venv.InstallLCP(probetest.LCP{})+` "$@"`)
	box.Venv(".venv").Install("demo", "1.4")
	global := filepath.Join(box.Home, cursorServers)
	for value, want := range map[string]string{"no": `["client-entry-works"]`, "yes": `["client-start-fails"]`} {
		box.Write(global, `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"], "env": {"BREAK": "`+value+`"}}}}`)
		before := probetest.Snapshot(t, box.Project)
		if codes, _ := clientFindings(t, box, strings.Count(want, "fails")); codes != want || probetest.Snapshot(t, box.Project) != before {
			t.Errorf("with BREAK=%s: %s", value, codes)
		}
	}
}

func TestDoctorRunsNoEntryThatIsNotOursOrNotApproved(t *testing.T) {
	t.Parallel()
	for name, entry := range map[string]string{
		"command": `{"command": "${workspaceFolder}/tools/lcp-configure", "args": ["serve"]}`,
		"PATH":    `{"command": "lcp-configure", "args": ["serve"], "env": {"PATH": "${workspaceFolder}/tools"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			box, _ := clientCase(t)
			ran := filepath.Join(box.Root, "ran")
			hasRun := func() bool { return os.Remove(ran) == nil }
			box.Script("tools/lcp-configure", ": > "+ran+"; exec "+probetest.Binary(t)+` "$@"`)
			box.Write(".gemini/settings.json", `{"mcpServers": {"lcp": {"command": "`+box.Script("tools/other", ": > "+ran)+`", "args": ["serve"]}}}`)
			box.Write(cursorServers, `{"mcpServers": {"lcp": `+entry+`}}`)
			box.Commit("tools", ".cursor", ".gemini")
			if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-not-trusted"]` || hasRun() {
				t.Fatalf("before approval: %s", codes)
			}
			wantSaid(t, exits(t, box, 0, "trust"), box.Path(cursorServers))
			if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` || !hasRun() {
				t.Errorf("after approval: %s", codes)
			}
			box.Script("tools/lcp-configure", ": > "+ran)
			if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-not-trusted"]` || hasRun() {
				t.Errorf("after a change: %s", codes)
			}
		})
	}
}

func TestDoctorNamesBrokenEntries(t *testing.T) {
	box, _ := clientCase(t)
	box.Write(filepath.Join(box.Home, cursorServers), `{"mcpServers": {"lcp": {"command": "/gone/lcp-configure", "args": ["serve"]}}}`)
	box.Write(".vscode/mcp.json", `{"servers": {"lcp": {"command": "lcp-configure"`)
	box.Write(".gemini/settings.json", `{none of our business`)
	exits(t, box, 0, "connect", "claude-desktop", "--project", filepath.Dir(box.Write("../second/x", "")))
	codes, first := clientFindings(t, box, 1)
	if codes != `["client-program-missing","client-file-broken","client-other-project"]` {
		t.Fatalf("got %s", codes)
	}
	box.Output("/bin/sh", "-c", first.Get("fix").Str)
	clientFindings(t, box, 0)
}

func TestDoctorNamesAFileThatOnlyItsClientCannotRead(t *testing.T) {
	box, _ := clientCase(t)
	const plain, settings = `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"]}}}`, ".gemini/settings.json"
	for _, text := range []string{"\ufeff// mine\n" + plain, "// mine\n" + strings.Replace(plain, "]", "],", 1)} {
		box.Write(settings, text)
		codes, finding := clientFindings(t, box, 0)
		if codes != `["client-file-broken"]` {
			t.Fatalf("%q: %s", text, codes)
		}
		wantSaid(t, exits(t, box, 0, "connect"), "Gemini CLI cannot read")
		box.Output("/bin/sh", "-c", finding.Get("fix").Str)
		if repaired := box.Read(settings); !strings.HasPrefix(repaired, "// mine\n{") {
			t.Errorf("got %q", repaired)
		}
		codes, _ = clientFindings(t, box, 0)
		wantSaid(t, codes, `["client-entry-works"]`)
	}
	box.Write(".mcp.json", "// ours\n"+plain)
	if codes, _ := clientFindings(t, box, 0); codes != `["client-file-broken","client-entry-works"]` {
		t.Errorf("got %s", codes)
	}
}

func TestDoctorFindsAnEntryThatRunsAnotherBuild(t *testing.T) {
	box, _ := clientCase(t)
	other := box.Script(box.Home+"/old/lcp-configure", `echo '{"argv": ["/opt/lcp", "serve-all"]}'`)
	box.Write(filepath.Join(box.Home, cursorServers), `{"mcpServers": {"lcp": {"command": "`+other+`", "args": ["serve"]}}}`)
	wantFixed(t, box, "client-other-build")
}

func TestDoctorFindsAClientThatWouldDownload(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Link(probetest.Binary(t))
	box.Venv(".venv").Install("demo", "1.4")
	box.Script(filepath.Join(box.Bin, "uvx"), "exit 1")
	active := box.Venv(filepath.Join(box.Home, "active"))
	active.InstallLCP(probetest.LCP{})
	box.Setenv("VIRTUAL_ENV", active.Root)
	exits(t, box, 0, "connect", "cursor")
	wantFixed(t, box, "client-would-download")
}

// wantFixed wants one warning about a client, and its fix to make the entry work.
func wantFixed(t *testing.T, box *probetest.Sandbox, code string) {
	t.Helper()
	codes, finding := clientFindings(t, box, 0)
	if codes != `["`+code+`"]` {
		t.Fatalf("got %s: %s", codes, finding)
	}
	box.Output("/bin/sh", "-c", finding.Get("fix").Str)
	if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
		t.Errorf("after the fix: %s", codes)
	}
}
