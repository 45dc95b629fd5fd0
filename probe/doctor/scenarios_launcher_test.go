package doctor_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/probetest"
)

var (
	lcp1 = probetest.LCP{Release: probetest.V1}
	lcp2 = probetest.LCP{}
)

// shortPatience is for fixtures whose first candidate never answers.
const shortPatience = 1500 * time.Millisecond

const setsBadLogLevel = "import os\nos.environ['FASTMCP_LOG_LEVEL'] = 'loud'\n"

var launcherScenarios = []scenario{
	{code: "python-lacks-lcp", variant: "stays scanned", severity: warns, says: "--scan-python", build: func(w *fixture) {
		w.remove(".venv")
		w.setting("python", w.Venv(w.home("bare")).Python)
	}},
	{code: "lcp-not-found", severity: fails, says: "--non-interactive --install", build: func(w *fixture) {
		w.withoutGlobal()
		w.PathPython()
		w.index(lcp2)
	}},
	{code: "lcp-would-download", severity: fails, fixHas: "pipx install lcp", build: func(w *fixture) {
		w.withoutGlobal()
		w.Script(filepath.Join(w.Bin, "pipx"), "exit 1")
	}},
	{code: "lcp-off-path", severity: notes, fixHas: "pipx ensurepath", build: func(w *fixture) {
		w.withoutGlobal()
		w.Venv(w.home(".local/pipx/venvs/lcp")).InstallLCP(lcp2)
		w.options.Verbose = true
	}},
	{code: "lcp-without-scan-flags", severity: warns, build: func(w *fixture) {
		w.venv.InstallLCP(lcp1)
		w.config(`{"scan_timeout": 90}`)
		w.index(lcp2)
	}},
	{code: "lcp-too-old", severity: fails, says: "--scan-python", build: func(w *fixture) {
		w.global.InstallLCP(lcp1)
		w.index(lcp2)
	}},
	{
		code: "launcher-missing", severity: warns, says: "no such file",
		build: func(w *fixture) { w.setting("command", w.home("gone/lcp")) },
	},
	{
		code: "launcher-missing", variant: "global", severity: warns, says: "--global",
		build: func(w *fixture) { w.globalConfig(`{"command": "~/gone/lcp"}`) },
	},
	{
		code: "launcher-missing", variant: "plugin option", severity: warns, says: "/plugin", fixHas: "lcp-configure --project",
		build: func(w *fixture) {
			w.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", w.home("gone/lcp"))
		},
	},
	{code: "not-executable", severity: fails, build: func(w *fixture) {
		w.withoutGlobal()
		w.must(os.Chmod(w.global.LCP(), 0o644))
		w.setting("command", w.global.LCP())
	}},
	{code: "script-crlf", severity: fails, build: func(w *fixture) {
		perl, err := exec.LookPath("perl")
		if err != nil {
			w.t.Skip("perl is not installed")
		}
		w.Link(perl)
		w.Write(w.global.LCP(), strings.ReplaceAll(w.Read(w.global.LCP()), "\n", "\r\n"))
	}},
	{code: "script-moved", severity: warns, says: "old/bin/python", build: func(w *fixture) {
		w.venv.InstallLCP(lcp2)
		w.Write(w.venv.LCP(), w.Read(w.Venv("old").InstallLCP(lcp2)))
		w.remove("old")
		w.index(lcp2)
	}},
	{code: "script-copied", severity: warns, fixHas: ".venv/bin/python install lcp==2.0.1 " +
		"--force-reinstall --no-deps", build: func(w *fixture) {
		w.venv.InstallLCP(lcp2)
		w.Write(w.venv.LCP(), w.Read(w.global.LCP()))
	}},
	{
		code: "python-lacks-lcp", severity: warns, after: leaves(config.KeyScanPython),
		build: configured(`{"python": ".venv/bin/python"}`),
	},
	{code: "python-lacks-lcp", variant: "global", severity: warns, says: "--global", build: func(w *fixture) {
		w.globalConfig(`{"python": "` + w.Venv(w.home("bare")).Python + `"}`)
	}},
	{code: "launcher-not-lcp", severity: warns, says: "Linear Chain", build: func(w *fixture) { w.command("echo Linear Chain Parser 3") }},
	{code: "lcp-damaged", variant: "behind a wrapper", severity: warns, says: "--unset command", build: func(w *fixture) {
		w.command("echo ImportError: boom >&2; exit 1")
	}},
	{code: "launcher-silent", severity: warns, build: func(w *fixture) {
		w.command("exec sleep 600")
		w.options.Patience = shortPatience
	}},
	{code: "launcher-holds-output", severity: warns, build: func(w *fixture) {
		w.command(`[ "$1" = --version ] && echo "lcp, version 2.0.1" || echo "$(lcp "$@")"`)
		w.options.Patience = shortPatience
	}},
	{code: "launcher-failed", severity: warns, says: "the licence server is down", build: func(w *fixture) {
		w.command("read line; echo the licence server is down >&2; exit 9")
	}},
	{code: "lcp-damaged", severity: fails, says: "No module named 'fastmcp'", build: func(w *fixture) {
		w.global.Uninstall("fastmcp")
		w.index(lcp2)
	}},
	{code: "lcp-damaged", variant: "in the project", severity: warns, says: "install lcp==2.0.1 demo==1.0", build: func(w *fixture) {
		w.Write("requirements.txt", "demo==1.0\n")
		w.venv.InstallLCP(lcp2)
		w.venv.Uninstall("fastmcp")
		w.index(lcp2, probetest.LCP{Version: "2.5.0"}, probetest.Package{Name: "demo", Version: "2.0"})
	}},
	{code: "lcp-too-old", variant: "in another project", severity: fails, fixHas: "pipx install lcp", build: func(w *fixture) {
		w.withoutGlobal()
		w.Script(filepath.Join(w.Bin, "pipx"), "exit 1")
		w.Write(w.home("other/requirements.txt"), "lcp==1.0.2\n")
		w.setting("command", w.Venv(w.home("other/.venv")).InstallLCP(lcp1))
	}},
	{code: "native-module-mismatch", severity: fails, fixHas: "--force-reinstall", build: func(w *fixture) {
		w.global.Uninstall("click")
		w.Write(filepath.Join(w.global.Site, "click.so"), "not for this machine")
	}},
	{code: "shim-without-lcp", severity: fails, says: "command not found", fixHas: "-m venv", build: func(w *fixture) {
		w.withoutGlobal()
		w.PathPython()
		shim := w.Script(w.home(".pyenv/shims/lcp"), "export PYENV_ROOT=$HOME/.pyenv\necho 'pyenv: lcp: command not found' >&2; exit 127")
		w.Setenv("PATH", filepath.Dir(shim)+":"+w.Bin)
	}},
	{
		code: "fastmcp-setting", severity: fails, says: "FASTMCP_LOG_LEVEL", fixHas: "install",
		build: func(w *fixture) { w.global.AtStart(setsBadLogLevel) },
	},
	{code: "server-without-tools", severity: fails, build: func(w *fixture) {
		other := w.Venv(w.home("other"))
		w.setting("command", other.InstallLCP(lcp2))
		w.Write(filepath.Join(other.Site, "lcp/tools.py"), "def offered(libraries: object) -> dict:\n    return {}\n")
	}},
	{code: "not-trusted", severity: warns, build: func(w *fixture) {
		w.setting("command", w.Script("tools/lcp", "exec "+quote(w.global.LCP())+` "$@"`))
		w.Commit("tools", ".lcp-config.json")
	}},
	{code: "not-trusted", variant: "preload", severity: warns, says: "app.py", build: func(w *fixture) {
		w.Write("app.py", "")
		w.config(`{"preload": ["app"]}`)
		w.Commit("app.py", ".lcp-config.json")
	}},
	{
		code: "variable-breaks-python", variant: "PYTHONHOME", severity: warns,
		build: func(w *fixture) { w.Setenv("PYTHONHOME", w.home("nowhere")) },
	},
	{code: "variable-breaks-python", variant: "PYTHONPATH", severity: warns, build: func(w *fixture) {
		w.Setenv("PYTHONPATH", filepath.Dir(w.Write(w.home("old/fastmcp.py"), "")))
	}},
	{code: "stdout-noise", variant: "line", severity: warns, says: "startup.pth", build: noisy(`print("corp")`)},
	{code: "stdout-noise", variant: "glued", severity: warns, says: "corp", build: noisy(`print("corp", end="", flush=True)`)},
	{code: "dotenv-fastmcp", severity: notes, says: "FASTMCP_TRANSPORT, FASTMCP_LOG_LEVEL", build: func(w *fixture) {
		w.Write(".env", "FASTMCP_TRANSPORT=http\nexport FASTMCP_LOG_LEVEL=loud\n")
		w.editorWrites("")
	}},
	{code: "dotenv-unreadable", severity: notes, build: func(w *fixture) { w.Write(".env", "\x00GITCRYPT\x00\xff") }},
	{code: "legacy-locale", severity: warns, build: func(w *fixture) {
		w.Setenv("LANG", "C")
		w.Setenv("PYTHONUTF8", "0")
	}},
	{code: "proxy-update-check", severity: notes, build: func(w *fixture) {
		w.Setenv("HTTPS_PROXY", w.registry(registryWith("requests")))
		w.options.Verbose = true
	}},
	{code: "last-start", severity: notes, says: "no answer in 8s", build: func(w *fixture) {
		probe.LastStart{Time: time.Now(), Notes: []string{"lcp: no answer in 8s"}}.Save(w.Host(), w.Project)
	}},
	{code: "servers-left-running", severity: warns, build: func(w *fixture) { leaveServer(w, w.Project) }},
	{code: "servers-left-running", variant: "outside the project", severity: warns, build: func(w *fixture) {
		leaveServer(w, w.Home, probe.ProjectVariable+"="+w.Project+":"+w.Home)
	}},
}

func noisy(source string) func(*fixture) {
	return func(w *fixture) {
		w.global.AtStart(source)
		w.editorWrites("")
	}
}

// leaveServer starts a server that ignores the end of its stdin, and ends that.
func leaveServer(w *fixture, dir string, variables ...string) {
	if runtime.GOOS != "linux" {
		w.t.Skip("only Linux shows a process's stdin")
	}
	hung := w.Venv(w.home("hung"))
	cmd := w.Program(hung.InstallLCP(probetest.LCP{Hang: true}), "serve-all")
	cmd.Dir, cmd.Env = dir, append(cmd.Env, variables...)
	stdin, err := cmd.StdinPipe()
	w.must(err)
	w.must(cmd.Start())
	go func() { _ = cmd.Wait() }()
	probetest.Eventually(w.t, "the server's start", func() bool { return len(hung.Starts()) > 0 })
	if found := problemCodes(w.diagnose().Findings); len(found) > 0 {
		w.t.Fatalf("a server with a client gave %v", found)
	}
	w.must(stdin.Close())
}
