package locate_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

func TestInspect(t *testing.T) {
	t.Parallel()
	m := newMachine(t, host.Linux, files{
		"venv": "venv", "uv": "uv-venv", "conda": "conda 3.11.9", "base": "base 3.10.1",
		"virtualenv": "venv", "virtualenv/pyvenv.cfg": "version_info = 3.12.15.final.0\r\n",
		"tool": "uv-venv", "tool/uv-receipt.toml": "", "links/python3": "-> $P/conda/bin/python",
		"copy/pyvenv.cfg": "home = /gone/bin\nversion = 3.9.1", "copy/bin/python": "",
		"refilled": "venv", "refilled/bin/python": "-> $P/python3.13", "python3.13": "", "refilled/lib/python3.13/site-packages/x": "",
	}, nil)
	for _, c := range []struct {
		python, root, version string
		manager               locate.Manager
		fault                 locate.FaultKind
	}{
		{"venv/bin/python", "venv", "3.12.4", locate.Venv, ""},
		{"uv/bin/python", "uv", "3.12.4", locate.UV, ""},
		{"virtualenv/bin/python", "virtualenv", "3.12.15", locate.Venv, ""},
		{"tool/bin/python", "tool", "3.12.4", locate.UVTool, ""},
		{"conda/bin/python", "conda", "3.11.9", locate.Conda, ""},
		{"links/python3", "conda", "3.11.9", locate.Conda, ""},
		{"base/bin/python", "base", "3.10", locate.System, ""},
		{"refilled/bin/python", "refilled", "3.13", locate.Venv, ""},
		{"copy/bin/python", "copy", "3.9.1", locate.Venv, locate.BaseDeleted},
		{"none/bin/python", "none", "", locate.System, locate.NoInterpreter},
	} {
		e := locate.Inspect(m.Host, m.path(c.python))
		var fault locate.FaultKind
		if e.Fault != nil {
			fault = e.Fault.Kind
		}
		if e.Python != m.path(c.python) || e.Root != m.path(c.root) || e.Version != c.version || e.Manager != c.manager || fault != c.fault {
			t.Errorf("%s: got %+v, fault %q", c.python, e, fault)
		}
	}
}

func TestSitePackagesAreInImportOrder(t *testing.T) {
	t.Parallel()
	const site = "/lib/python3.12/site-packages"
	m := newMachine(t, host.Linux, files{
		"base": "base", "closed": "venv", "closed/lib64": "-> lib", "~/.local" + site + "/x": "",
		"open": "venv", "open/pyvenv.cfg": "home = $P/base/bin\nversion = 3.12.4\ninclude-system-site-packages = true",
	}, nil)
	sites := func(root string) []string { return locate.Inspect(m.Host, m.path(root+"/bin/python")).SitePackages() }
	m.samePaths("closed", sites("closed"), "closed"+site)
	m.samePaths("open", sites("open"), "open"+site, "~/.local"+site, "base"+site)
	m.samePaths("base", sites("base"), "~/.local"+site, "base"+site)
}

func TestInstallCommandFitsTheEnvironment(t *testing.T) {
	t.Parallel()
	m := newMachine(t, host.Linux, files{
		"pip": "venv", "pip/lib/python3.12/site-packages/pip-24.0.dist-info/x": "", "uv": "uv-venv", "bare": "venv",
		"a/lcp": "venv", "a/lcp/pipx_metadata.json": "", "b/lcp": "uv-venv", "b/lcp/uv-receipt.toml": "",
	}, nil)
	for root, want := range map[string]string{
		"pip":   "$P/pip/bin/python -I -m pip install --upgrade lcp",
		"uv":    "uv pip install --python $P/uv/bin/python --upgrade-package lcp lcp",
		"bare":  "pip --python $P/bare/bin/python install --upgrade lcp",
		"a/lcp": "pipx upgrade lcp",
		"b/lcp": "uv tool install --upgrade lcp",
	} {
		argv := locate.Inspect(m.Host, m.path(root+"/bin/python")).InstallCommand(m.Host, true, "lcp")
		if got := strings.Join(argv, " "); got != m.expand(want) {
			t.Errorf("%s: got %s", root, got)
		}
	}
}

func TestToolsAreFoundOnEachSystem(t *testing.T) {
	t.Parallel()
	for system, want := range map[host.OS][]string{
		host.Linux:   {"~/.local/share/uv/tools/lcp", "~/moved/venvs/lcp", "~/.local/share/pipx/venvs/lcp", "~/.local/pipx/venvs/lcp"},
		host.MacOS:   {"~/.local/share/uv/tools/lcp", "~/Library/Application Support/pipx/venvs/lcp"},
		host.Windows: {"~/AppData/Roaming/uv/data/tools/lcp", "~/pipx/venvs/lcp", "~/AppData/Local/pipx/pipx/venvs/lcp"},
	} {
		tree := files{}
		for _, root := range want {
			tree[root] = "venv"
		}
		m := newMachine(t, system, tree, files{"PIPX_HOME": "$HOME/moved", "PIPX_GLOBAL_HOME": "$ROOT/global"})
		m.samePaths(string(system), roots(locate.Tools(m.Host)), want...)
	}
}

func TestPathPythonsKeepsVirtualenvsApart(t *testing.T) {
	t.Parallel()
	m := newMachine(t, host.Linux, files{
		"a": "venv", "a/bin/python3": "-> python", "b": "venv", "usr": "base", "bin": "-> usr/bin",
		"~/.pyenv/shims/python3": "", "~/.pyenv/shims/python": "",
	}, files{"PATH": "$P/a/bin:$HOME/.pyenv/shims:$P/b/bin:$P/usr/bin:$P/bin:$P/none:a/bin"})
	var pythons []string
	for i, e := range locate.PathPythons(m.Host) {
		pythons = append(pythons, e.Python)
		if e.Shim != (i == 1) {
			t.Errorf("%s: Shim is %v", e.Python, e.Shim)
		}
	}
	m.samePaths("pythons", pythons, "a/bin/python3", "~/.pyenv/shims/python3", "b/bin/python", "usr/bin/python")
}

func TestReadScript(t *testing.T) {
	t.Parallel()
	const body = "import sys\nfrom lcp.cli import main\n"
	trampoline := func(word string) string { return "#!/bin/sh\n'''exec' " + word + ` "$0" "$@"` + "\n' '''\n" + body }
	lcp := func(python string) locate.Script { return locate.Script{Interpreter: python, ImportsLCP: true} }
	m := newMachine(t, host.Linux, files{"path/python3": "", "link": "-> e/bin/lcp"}, files{"PATH": "$P/path"})
	for text, want := range map[string]locate.Script{
		"#!/e/bin/python3.12\n" + body:                               lcp("/e/bin/python3.12"),
		"#! /e/bin/python -E\n" + body:                               lcp("/e/bin/python"),
		"#!/usr/bin/env python3\n" + body:                            lcp(m.path("path/python3")),
		"#!/usr/bin/env -S python\n" + body:                          lcp("python"),
		trampoline(`"/a b/python"`):                                  lcp("/a b/python"),
		trampoline(`/long/python`):                                   lcp("/long/python"),
		trampoline(`'/it'"'"'s/python'`):                             lcp("/it's/python"),
		trampoline(`"$(dirname -- "$(realpath -- "$0")")"/'python'`): lcp(m.path("e/bin/python")),
		"MZ" + strings.Repeat("#!\x00", 9000) + "#!\"C:\\a b\\python.exe\"\r\nPK\x03\x04" + body: lcp(`C:\a b\python.exe`),

		"#!/e/bin/python\r\n" + body:                 {Interpreter: "/e/bin/python", CRLF: true, ImportsLCP: true},
		"#!/e/bin/python\nfrom lcpx import main\n":   {Interpreter: "/e/bin/python"},
		"#!/bin/bash\nexec \"/r/pyenv\" exec \"$@\"": {Shim: true},
		"#!/bin/sh -e\nexec python -m lcp\n":         {},
		"#!/bin/bash /opt/python\n":                  {},
		"#!/usr/bin/env\n":                           {},
		"\x7fELF":                                    {},
		"MZ":                                         {},
		"":                                           {},
	} {
		m.write(m.path("e/bin/lcp"), text)
		if got, err := locate.ReadScript(m.Host, m.path("link")); err != nil || got != want {
			t.Errorf("%.70q: got %+v, %v", text, got, err)
		}
	}
	if _, err := locate.ReadScript(m.Host, m.path("path")); err == nil {
		t.Error("a folder was read as a script")
	}
}

func TestInstalledStamp(t *testing.T) {
	t.Parallel()
	m := newMachine(t, host.Linux, files{"site-packages/a-1.dist-info/RECORD": "", "site-packages/a/x.py": ""}, nil)
	stamp := func() string { return locate.InstalledStamp([]string{m.path("site-packages"), m.project}) }
	seen := map[string]bool{stamp(): true}
	m.add(files{"new.py": "", "site-packages/__pycache__/b.pyc": "", "site-packages/a/__pycache__/x.pyc": ""})
	if !seen[stamp()] {
		t.Error("an import or a source file changed the stamp")
	}
	for i, change := range []func() error{
		func() error { return os.Chtimes(m.path("site-packages/a-1.dist-info"), time.Time{}, time.Unix(1, 0)) },
		func() error {
			return os.Rename(m.path("site-packages/a-1.dist-info"), m.path("site-packages/a-2.dist-info"))
		},
		func() error { return os.Mkdir(m.path("site-packages/copied_in"), 0o755) },
		func() error { return os.Mkdir(m.path("target-1.dist-info"), 0o755) },
		func() error { return os.RemoveAll(m.path("site-packages/a-2.dist-info")) },
	} {
		must(t, change())
		if seen[stamp()] {
			t.Errorf("change %d left a stamp seen before", i)
		}
		seen[stamp()] = true
	}
}
