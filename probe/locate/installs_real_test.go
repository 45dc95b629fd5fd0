//go:build real

package locate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/probetest"
)

func TestRealToolInstallsAreFoundOffPath(t *testing.T) {
	t.Parallel()
	for manager, install := range map[locate.Manager]string{locate.UVTool: "uv tool install lcp", locate.Pipx: "pipx install lcp"} {
		t.Run(string(manager), func(t *testing.T) {
			t.Parallel()
			l := newLab(t, "uv", "pipx")
			probetest.Wheel(t, filepath.Dir(l.wheel), probetest.LCP{})
			l.bundlePip()
			l.sh(".", install)
			tools := locate.Tools(l.Host())
			if len(tools) != 1 || tools[0].Manager != manager || !tools[0].Isolated() || tools[0].Fault != nil {
				t.Fatalf("got %+v", tools)
			}
			script, err := locate.ReadScript(l.Host(), filepath.Join(l.Home, ".local/bin/lcp"))
			must(t, err)
			if !script.ImportsLCP || !locate.SameEnv(locate.Inspect(l.Host(), script.Interpreter), tools[0]) {
				t.Errorf("the script on PATH reads as %+v, want %s", script, tools[0].Python)
			}
			if own := locate.Find(l.Host().With("VIRTUAL_ENV", tools[0].Root), l.Project).Own; own != nil {
				t.Errorf("a tool's environment became the project's: %+v", own)
			}

			probetest.Wheel(t, filepath.Dir(l.wheel), probetest.LCP{Version: "2.5.0"})
			l.sh(".", safetext.Command(host.Linux, tools[0].InstallCommand(l.Host(), true, "lcp")...))
			if version, _ := library.InstalledVersion(tools[0].SitePackages(), "lcp"); version != "2.5.0" {
				t.Errorf("after the upgrade command lcp is %q", version)
			}
		})
	}
}

// bundlePip offers the pip wheel that comes with Python, which pipx installs first.
func (l lab) bundlePip() {
	l.sh(".", `cp "$(python3 -c 'import ensurepip; print(ensurepip.__path__[0])')"/_bundled/pip*.whl "$PIP_FIND_LINKS" || cp /usr/share/python-wheels/pip*.whl "$PIP_FIND_LINKS"`)
}

func TestRealThrowawaysAreIsolated(t *testing.T) {
	t.Parallel()
	const report = ` -c 'import sys; print(sys.executable)'`
	for name, line := range map[string]string{
		"uvx":      "uvx --with demo python" + report,
		"pipx run": `pipx run lcp --version; ls -d "$(pipx environment --value PIPX_VENV_CACHEDIR)"/*/bin/python`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, "uv", "uvx", "pipx")
			probetest.Wheel(t, filepath.Dir(l.wheel), probetest.LCP{})
			l.bundlePip()
			if e := locate.Inspect(l.Host(), l.sh(".", line)); !e.Isolated() || e.Fault != nil {
				t.Errorf("got %+v", e)
			}
		})
	}
}

func TestRealScriptsNameTheirInterpreter(t *testing.T) {
	t.Parallel()
	for installer, line := range map[string]string{
		"pip":            `python3 -m venv %[1]s; %[1]s/bin/python -m pip install lcp`,
		"uv":             `uv venv %[1]s; uv pip install --python %[1]s lcp`,
		"uv relocatable": `uv venv --relocatable first; uv pip install --python first lcp; mv first %[1]s`,
	} {
		for kind, name := range map[string]string{"plain": "plain", "space": "it has spaces", "long": strings.Repeat("long", 50)} {
			t.Run(installer+" "+kind, func(t *testing.T) {
				t.Parallel()
				l := newLab(t, "uv")
				probetest.Wheel(t, filepath.Dir(l.wheel), probetest.LCP{})
				l.sh(".", fmt.Sprintf(line, safetext.Quote(host.Linux, name)))
				script, err := locate.ReadScript(l.Host(), l.Path(name+"/bin/lcp"))
				must(t, err)
				if !script.ImportsLCP || filepath.Dir(script.Interpreter) != l.Path(name+"/bin") {
					t.Errorf("got %+v from\n%s", script, l.Read(name+"/bin/lcp"))
				}
			})
		}
	}
}

func TestRealStampFollowsTheInstallers(t *testing.T) {
	t.Parallel()
	l := newLab(t, "uv")
	l.sh(".", "uv venv")
	own := locate.Find(l.Host(), l.Project).Own
	stamp := locate.InstalledStamp(own.SitePackages())
	for _, step := range []struct {
		line    string
		changes bool
	}{
		{safetext.Command(host.Linux, own.InstallCommand(l.Host(), false, "demo")...), true},
		{"PYTHONDONTWRITEBYTECODE= .venv/bin/python -c 'import demo'", false},
		{"uv pip install --reinstall demo", true},
		{"python3 -m pip --python .venv install --force-reinstall demo", true},
		{"uv pip uninstall demo", true},
	} {
		l.sh(".", step.line)
		next := locate.InstalledStamp(own.SitePackages())
		if (next != stamp) != step.changes {
			t.Errorf("%s: changed is %v", step.line, !step.changes)
		}
		stamp = next
	}
}

// The tools' own prefix is a conda environment with a real Python and real packages.
func TestRealPackagesMatchPythonsOwnList(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	python, err := filepath.EvalSymlinks(probetest.Real(t, "fastmcp-python"))
	must(t, err)
	e := locate.Inspect(l.Host(), python)
	got := []string{string(e.Manager) + " " + e.Version}
	for _, p := range library.Distributions(e.SitePackages()) {
		got = append(got, p.Name+" "+p.Version)
	}
	want := l.Output(python, "-B", "-c", `
import importlib.metadata as m, platform, re
print("conda", platform.python_version())
for d in sorted(m.distributions(), key=lambda d: re.sub("[-_.]+", "-", d.name.lower())): print(d.name, d.version)`)
	if diff := cmp.Diff(strings.Split(want, "\n"), got); diff != "" {
		t.Error(diff)
	}
}

func TestRealFixForALostInterpreterKeepsThePackages(t *testing.T) {
	t.Parallel()
	for _, create := range []string{"python3 -m venv --without-pip .venv", "uv venv"} {
		l := newLab(t, "uv")
		l.sh(".", create+"; uv pip install demo; rm .venv/bin/python*")
		l.repair(".", locate.NoInterpreter)
		l.sh(".", ".venv/bin/python -c 'import demo'")
	}
}
