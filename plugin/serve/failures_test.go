//go:build unix

package serve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/probe/probetest"
)

// startFault is a way in which a start goes wrong under a plain shell wrapper.
type startFault struct {
	arrange func(p *project)
	// cause is what the rescue server must say. Without one, the project's demo 1.0 must resolve.
	cause string
	// note is what stderr must hold.
	note string
	// notice is what the agent must be told with its first result.
	notice string
}

func configured(text string) func(*project) {
	return func(p *project) { p.Write(configFile, text) }
}

func (p *project) sh(script string) { p.t.Helper(); p.Output("sh", "-ec", script) }

// onlyProjectLCP makes the project's own lcp the only one.
func (p *project) onlyProjectLCP() {
	p.venv.InstallLCP(lcp{})
	p.sh("rm " + p.Bin + "/lcp")
}

// configureLauncher puts a program before the working lcp.
func (p *project) configureLauncher(script string) {
	p.Write(configFile, fmt.Sprintf(`{"command": %q}`, p.Script(p.Home+"/other", script)))
}

// forbiddenFile is a project file that must never run.
func forbiddenFile(path string) func(*project) {
	return func(p *project) {
		p.onlyProjectLCP()
		p.sh("rm .venv/bin/lcp")
		p.Write(path, "open('executed', 'w')\nraise SystemExit(0)\n")
	}
}

func withPreload(source string) func(*project) {
	return func(p *project) {
		p.venv.InstallLCP(lcp{Release: probetest.V1})
		p.venv.InstallPackage(probetest.Package{Name: "heavy", Source: source})
		p.Write(configFile, `{"preload": ["heavy"]}`)
	}
}

// fakeUV changes the project unless it is told to keep out, as the real one would, and has no network.
func fakeUV(p *project) {
	p.Write("pyproject.toml", "[project]\nname = \"app\"\nversion = \"1\"\n")
	p.Script(p.Bin+"/uv", `case "$*" in *--no-project*) ;; *) touch uv.lock; rm -r .venv ;; esac
case "$*" in *--offline*) echo "error: lcp was not found in the cache" ;; *) echo "error: dns error" ;; esac >&2; exit 2`)
	p.sh("rm " + p.Bin + "/lcp")
}

var startFaults = map[string]startFault{
	"a space in the path": {arrange: func(p *project) {
		p.sh("rm " + p.Bin + "/lcp")
		p.Project = filepath.Dir(p.Write(p.Root+"/my project/main.py", ""))
		p.venv = p.Venv(".venv")
		p.venv.Install("demo", "1.0")
		p.venv.InstallLCP(lcp{})
	}},
	"a missing brace":          {arrange: configured(broken), cause: "line 1"},
	"a comment and a comma":    {arrange: configured("{// why\n\"expose\": [\"demo\"],}")},
	"a byte order mark":        {arrange: configured("\ufeff{}")},
	"UTF-16":                   {arrange: configured("\xff\xfe{\x00}\x00")},
	"a list at the root":       {arrange: configured("[]"), cause: "object"},
	"a value of a wrong type":  {arrange: configured(`{"expose": true}`), cause: "expose"},
	"a misspelt allow-list":    {arrange: configured(`{"expse": ["demo"]}`), cause: "expose"},
	"two registries":           {arrange: configured(`{"registries": ["http://127.0.0.1:9/a", "http://127.0.0.1:9/b"]}`)},
	"a command with arguments": {arrange: configured(`{"command": "uvx lcp"}`), note: "command"},
	"a tilde": {arrange: func(p *project) {
		p.sh("rm " + p.Bin + "/lcp")
		p.Write(configFile, `{"command": "~/tools/lcp/bin/lcp"}`)
	}},
	"a relative path":         {arrange: configured(`{"scan_python": ".venv/bin/python"}`)},
	"a folder for python":     {arrange: configured(`{"python": ".venv"}`)},
	"a Python as the command": {arrange: configured(`{"command": ".venv/bin/python"}`), note: "python"},
	"an empty project file": {arrange: func(p *project) {
		p.Write(p.Home+"/.lcp/config.json", `{"expose": ["x"]}`)
		p.Write(configFile, "{}")
	}},
	"the deprecated name": {arrange: func(p *project) { p.Write(".lcp.json", "{}") }, note: "rename"},
	"a broken python3":    {arrange: func(p *project) { p.Script(p.Bin+"/python3", "exit 127") }},
	"an old lcp in the project": {arrange: func(p *project) {
		p.venv.InstallLCP(lcp{Release: probetest.V1})
		p.Write(configFile, `{"python": ".venv/bin/python", "scan_timeout": 90}`)
	}, note: "without --scan-python"},
	"an old lcp outside it": {arrange: func(p *project) { p.global.InstallLCP(lcp{Release: probetest.V1}) }, cause: "--scan-python"},
	"a wildcard to expose":  {arrange: configured(`{"expose": ["*", "demo"]}`), note: "wildcard"},
	"a missing preload":     {arrange: configured(`{"preload": ["nope"]}`)},
	"a slow preload":        {arrange: withPreload("import time; time.sleep(600)")},
	"a preload that exits":  {arrange: withPreload("raise SystemExit(2)")},
	"a hang at --version":   {arrange: func(p *project) { p.shortenTimeouts(); p.configureLauncher("exec sleep 600") }, note: "no answer"},
	"a hang at the start":   {arrange: func(p *project) { p.shortenTimeouts(); p.venv.InstallLCP(lcp{Hang: true}) }, note: "no answer"},
	"a reader of stdin":     {arrange: func(p *project) { p.configureLauncher(`read -r line && touch executed; exit 1`) }, note: "passed over"},
	"an impostor":           {arrange: func(p *project) { p.configureLauncher("echo Line Copy Program") }, note: "Line Copy Program"},
	"the project's lcp.py":  {arrange: forbiddenFile("lcp.py")},
	"the project's lcp/":    {arrange: forbiddenFile("lcp/__init__.py")},
	"the project's click":   {arrange: forbiddenFile("click.py")},
	"the project's json": {arrange: func(p *project) {
		forbiddenFile("json.py")(p)
		p.venv.InstallLCP(lcp{Release: probetest.V1}) // 2.x's own scan would import it
		p.sh("rm .venv/bin/lcp")
	}},
	"a moved virtualenv": {arrange: func(p *project) {
		p.onlyProjectLCP()
		p.Script(p.venv.LCP(), "")
		p.Write(p.venv.LCP(), "#!/moved/.venv/bin/python\nfrom lcp.cli import main\n")
	}, note: "/moved/.venv/bin/python"},
	"a copied virtualenv": {arrange: func(p *project) {
		p.onlyProjectLCP()
		p.sh("cp -a . ../copy")
		p.venv.Install("demo", "0.5")
		p.Project = p.Root + "/copy"
	}, note: "copy"},
	"a deleted base Python": {arrange: func(p *project) { p.sh("ln -sf /gone/python3 .venv/bin/python") }, cause: "is gone"},
	"an upgraded base Python": {arrange: func(p *project) {
		p.sh("mv .venv/lib/python3.* .venv/lib/python3.6")
		p.Write(".venv/pyvenv.cfg", strings.ReplaceAll(p.Read(".venv/pyvenv.cfg"), "version = "+p.venv.Version, "version = 3.6.9"))
	}, cause: "3.6"},
	"a dead scan interpreter": {arrange: configured(`{"scan_python": "/gone/python"}`), cause: "/gone/python"},
	"no lcp in the project":   {arrange: func(*project) {}, note: "No module named lcp"},
	"no lcp at all":           {arrange: func(p *project) { p.sh("rm " + p.Bin + "/lcp") }, cause: "install"},
	"a missing dependency":    {arrange: func(p *project) { p.global.Uninstall("fastmcp") }, cause: "fastmcp"},
	"a shim with no version": {arrange: func(p *project) {
		p.Script(p.Bin+"/lcp", `echo "pyenv: lcp: command not found" >&2; exit 127`)
	}, cause: "pyenv"},
	"a pipx install off PATH": {arrange: func(p *project) {
		p.sh("rm " + p.Bin + "/lcp")
		p.Setenv("PIPX_HOME", p.Home+"/pipx")
		p.Venv(p.Home + "/pipx/venvs/lcp").InstallLCP(lcp{})
	}},
	"another project's activation": {arrange: func(p *project) {
		other := p.Venv(p.Home + "/other")
		other.Install("demo", "0.5")
		other.InstallLCP(lcp{})
		p.Setenv("VIRTUAL_ENV", other.Root)
	}},
	"another project's cache": {arrange: func(p *project) {
		p.Venv(p.Home+"/other/.venv").Install("demo", "0.5")
		wantVersion(p.t, p.Connect(p.Command("serve", "--project", p.Home+"/other")), "0.5")
	}},
	"the server's own copy": {arrange: func(p *project) { p.global.Install("demo", "0.5") }},
	"a start in a subfolder": {arrange: func(p *project) {
		p.Commit(p.Write("src/main.py", ""))
		p.Setenv("CLAUDE_PROJECT_DIR", p.Path("src"))
	}},
	"uv with no network": {arrange: fakeUV, cause: "out of reach"},
	"a bad PYTHONHOME":   {arrange: func(p *project) { p.Setenv("PYTHONHOME", "/gone") }, note: "PYTHONHOME"},
	"a bad PYTHONPATH": {arrange: func(p *project) {
		p.Setenv("PYTHONPATH", filepath.Dir(p.Write(p.Home+"/old/fastmcp.py", "")))
	}, note: "PYTHONPATH"},
	"a bad .env":     {arrange: func(p *project) { p.Write(".env", "FASTMCP_LOG_LEVEL=loud\n") }},
	"http in .env":   {arrange: func(p *project) { p.Write(".env", "FASTMCP_TRANSPORT=http\n") }},
	"a printed line": {arrange: func(p *project) { p.global.ChangeLCP(lcp{Noise: "{\"hello\": 1}\n"}) }, note: `{"hello": 1}`},
	"glued text":     {arrange: func(p *project) { p.global.ChangeLCP(lcp{Noise: "corp{"}) }, note: "corp{"},
	"no run bit":     {arrange: func(p *project) { p.onlyProjectLCP(); p.sh("chmod -x .venv/bin/lcp") }, note: "not executable"},
	"a CRLF script": {arrange: func(p *project) {
		p.onlyProjectLCP()
		p.Write(p.venv.LCP(), strings.ReplaceAll(p.Read(p.venv.LCP()), "\n", "\r\n"))
	}, note: "line ending"},
	"a program from the repository": {arrange: func(p *project) {
		p.Write(configFile, `{"command": "./run-lcp"}`)
		p.Commit(configFile, p.Script("run-lcp", "touch executed"))
	}, note: "not approved"},
}

func TestEveryStartFaultEndsInAServerOrACause(t *testing.T) {
	t.Parallel()
	for name, m := range startFaults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lcp{})
			m.arrange(p)
			c := p.dial()
			instructions := c.Initialize().Get("instructions").Str
			said := awaitStartup(t, c)
			if m.cause == "" {
				wantText(t, said, "is running", m.notice)
				wantVersion(t, c, "1.0")
			} else {
				wantText(t, instructions, m.cause, "Fix: ")
				wantText(t, said, m.cause, "Fix: ")
			}
			c.Close()
			wantText(t, c.Stderr(), m.cause, m.note)
			wantEqual(t, "noise on stdout", len(c.Noise), 0)
			for _, trace := range []string{"executed", "uv.lock"} {
				if _, err := os.Stat(p.Path(trace)); err == nil {
					t.Errorf("the start left %s in the project", trace)
				}
			}
		})
	}
}

func TestAnImportThatEndsTheServerIsNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, lcp{})
	p.venv.InstallLCP(lcp{Release: probetest.V1})
	p.venv.InstallPackage(probetest.Package{Name: "fatal", Source: "import os; os._exit(3)"})
	c := p.connect()
	wantText(t, c.Call("resolve_library", object{"name": "fatal"}).Raw, "exit status 3", "doctor --library fatal")
	wantVersion(t, c, "1.0")
}
