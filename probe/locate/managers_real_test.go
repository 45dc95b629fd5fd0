//go:build real

package locate_test

import (
	"fmt"
	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/probetest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// lab is a sandbox in which real managers run without a network.
type lab struct {
	*probetest.Sandbox
	t     *testing.T
	wheel string // of the package "demo", which only the project's environment gets
}

func newLab(t *testing.T, programs ...string) lab {
	t.Helper()
	l := lab{Sandbox: probetest.New(t), t: t}
	for _, program := range programs {
		l.Link(probetest.Real(t, program))
	}
	l.Setenv("PATH", l.Bin+":"+filepath.Dir(probetest.BasePython(t))+":/usr/bin:/bin")
	l.wheel = probetest.Wheel(t, filepath.Join(l.Root, "wheels"), probetest.Package{Name: "demo"})
	for name, value := range map[string]string{
		"WHEEL": l.wheel, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": filepath.Dir(l.wheel), "PIP_DISABLE_PIP_VERSION_CHECK": "1",
		"UV_OFFLINE": "1", "UV_NO_INDEX": "1", "UV_FIND_LINKS": filepath.Dir(l.wheel), "PDM_CHECK_UPDATE": "0",
		"MISE_OFFLINE": "1", "MISE_TRUSTED_CONFIG_PATHS": l.Root, "LANG": "C.UTF-8",
	} {
		l.Setenv(name, value)
	}
	l.Write("src/deep/code.py", "")
	return l
}

// sh runs a line in a folder of the project, and returns the last line printed.
func (l lab) sh(dir, line string) string {
	l.t.Helper()
	cmd := l.Program("/bin/sh", "-ec", line)
	cmd.Dir = l.Path(dir)
	l.Isolate(cmd)
	result := l.Finish(cmd)
	if result.Code != 0 {
		l.t.Fatalf("%s: exit %d\n%s%s", line, result.Code, result.Stdout, result.Stderr)
	}
	out := strings.TrimSpace(result.Stdout)
	return out[strings.LastIndexByte(out, '\n')+1:]
}

// condaChannel builds a local channel. Its "python" only hands over to this
// machine's, so the managers lay out real prefixes without a download.
func (l lab) condaChannel() string {
	channel := filepath.Join(l.Root, "channel")
	l.Output(probetest.BasePython(l.t), filepath.Join(probetest.Repository(), "probe/locate/testdata/conda_channel.py"), channel, condaPlatform())
	return "file://" + channel
}

func condaPlatform() string {
	return map[string]string{
		"linux/amd64": "linux-64", "linux/arm64": "linux-aarch64", "darwin/amd64": "osx-64", "darwin/arm64": "osx-arm64",
	}[runtime.GOOS+"/"+runtime.GOARCH]
}

const (
	whichPython = `sh -c 'command -v python'`
	project     = "[project]\nname = \"My_App.x\"\nversion = \"1\"\nrequires-python = \">=3.10\"\ndependencies = [\"demo @ file://$WHEEL\"]\n"
	uvProject   = "[project]\nname = \"app\"\nversion = \"1\"\nrequires-python = \">=3.10\"\ndependencies = [\"demo\"]\n"
	poetry      = project + "[tool.poetry]\npackage-mode = false\n"
	pdm         = project + "[tool.pdm]\ndistribution = false\n"
	hatch       = "[project]\nname = \"Hatch_Proj\"\nversion = \"1\"\n[tool.hatch.envs.lint]\ndetached = true\n[tool.hatch.envs.default]\nskip-install = true\ndependencies = [\"demo\"]\n"
	pipfile     = "[packages]\n"
	pixi        = "[workspace]\nchannels = [\"$CHANNEL\"]\nplatforms = [\"$PLATFORM\"]\n[dependencies]\npython = \"*\"\n[environments]\ndev = []\n"
	condaYAML   = "name: science\nchannels: [\"$CHANNEL\", nodefaults]\ndependencies: [python]\n"
	pipInstall  = ` python -m pip install "$WHEEL"`
)

// realProjects are made by the manager, which then reports the interpreter itself.
var realProjects = []struct {
	name, program string
	manager       locate.Manager
	files, env    files
	dir           string // where it is asked from
	create, ask   string
	noMarker      bool // nothing is left to show that an environment is missing
}{
	{
		name: "venv of any name", manager: locate.Venv, noMarker: true, files: files{"requirements.txt": "demo\n"},
		create: "python3 -m venv 'my py'; . 'my py/bin/activate';" + pipInstall, ask: ". 'my py/bin/activate';" + whichPython,
	},
	{
		name: "uv", program: "uv", manager: locate.UV, files: files{"pyproject.toml": uvProject},
		create: "uv sync", ask: "uv run --no-sync " + whichPython,
	},
	{
		name: "uv with UV_PROJECT_ENVIRONMENT", program: "uv", manager: locate.UV, files: files{"pyproject.toml": uvProject},
		env: files{"UV_PROJECT_ENVIRONMENT": "build/env"}, dir: "src", create: "uv venv ../.venv; uv sync", ask: "uv run --no-sync " + whichPython,
	},
	{
		name: "uv workspace member", program: "uv", manager: locate.UV, dir: "libs/app",
		files: files{
			"pyproject.toml":          "[tool.uv.workspace]\nmembers = [\"libs/*\"]\n",
			"libs/app/pyproject.toml": uvProject + "[tool.uv]\npackage = false\n",
		},
		create: "python3 -m venv --without-pip .venv; uv sync", ask: "uv run --no-sync " + whichPython + "; rm -rf .venv",
	},
	{
		name: "Poetry", program: "poetry", manager: locate.Poetry, files: files{"pyproject.toml": poetry},
		create: "poetry install", ask: "poetry env info --executable",
	},
	{
		name: "Poetry in-project", program: "poetry", manager: locate.Poetry, files: files{"pyproject.toml": poetry},
		create: "poetry config --local virtualenvs.in-project true; poetry install", ask: "poetry env info --executable",
	},
	{
		name: "Poetry moved by its config", program: "poetry", manager: locate.Poetry, files: files{"pyproject.toml": poetry},
		create: "poetry config virtualenvs.path '{cache-dir}/elsewhere'; poetry config virtualenvs.in-project false; poetry env use python3; poetry install",
		ask:    "poetry env info --executable",
	},
	{
		name: "pipenv", program: "pipenv", manager: locate.Pipenv, files: files{"Pipfile": pipfile},
		create: "pipenv install; pipenv run" + pipInstall, ask: "pipenv --py",
	},
	{
		name: "pipenv with a .venv file", program: "pipenv", manager: locate.Pipenv, files: files{"Pipfile": pipfile, ".venv": "shared-env\n"},
		env: files{"WORKON_HOME": "~/envs"}, create: "pipenv install; pipenv run" + pipInstall, ask: "pipenv --py",
	},
	{
		name: "PDM", program: "pdm", manager: locate.PDM, files: files{"pyproject.toml": pdm},
		create: "pdm install", ask: "pdm info --python",
	},
	{
		name: "PDM out of tree", program: "pdm", manager: locate.PDM, files: files{"pyproject.toml": pdm},
		create: "pdm config venv.in_project false; pdm install; rm .pdm-python", ask: "pdm info --python; rm .pdm-python",
	},
	{
		name: "Hatch", program: "hatch", manager: locate.Hatch, files: files{"pyproject.toml": hatch},
		create: "hatch env create lint; hatch run true", ask: `echo "$(hatch env find)/bin/python"`,
	},
	{
		name: "Hatch with a path", program: "hatch", manager: locate.Hatch, files: files{"pyproject.toml": hatch + "path = \"build/hv\"\n"},
		create: "hatch run true", ask: `echo "$(hatch env find)/bin/python"`,
	},
	{
		name: "Hatch moved by its config", program: "hatch", manager: locate.Hatch, files: files{"pyproject.toml": hatch},
		create: "hatch config set dirs.env.virtual .hatch; hatch run true", ask: `echo "$(hatch env find)/bin/python"`,
	},
	{
		name: "pixi", program: "pixi", manager: locate.Pixi, files: files{"pixi.toml": pixi},
		create: "pixi install --all", ask: "pixi run which python",
	},
	{
		name: "pixi detached", program: "pixi", manager: locate.Pixi, files: files{"pixi.toml": pixi},
		create: "pixi config set --global detached-environments true; pixi install", ask: "pixi run which python",
	},
	{
		name: "conda", program: "conda", manager: locate.Conda, files: files{"environment.yml": condaYAML, "../home/.condarc": "channels: [\"$CHANNEL\"]\nenvs_dirs: [~/stash]\npkgs_dirs: [~/pkgs]\n"},
		create: "conda env create --file environment.yml", ask: "conda run -n science " + whichPython,
	},
	{
		name: "micromamba", program: "micromamba", manager: locate.Conda, files: files{"environment.yml": condaYAML, "../home/.condarc": "channels: [\"$CHANNEL\"]\nalways_yes: true\n"},
		env: files{"MAMBA_ROOT_PREFIX": "$HOME/mm"}, create: "micromamba create --file environment.yml", ask: "micromamba run -n science " + whichPython,
	},
	{
		name: "direnv", program: "direnv", manager: locate.Direnv, files: files{".envrc": "layout python3\n"},
		create: "direnv allow; direnv exec ." + pipInstall, ask: "direnv exec . " + whichPython,
	},
	{
		name: "mise", program: "mise", manager: locate.Mise,
		files:  files{"mise.toml": "[env]\n_.python.venv = { path = \"{{config_root}}/build/py\", create = true }\n"},
		create: "mise exec --" + pipInstall, ask: "mise exec -- " + whichPython,
	},
}

func TestRealManagers(t *testing.T) {
	t.Parallel()
	for _, c := range realProjects {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, strings.Fields(c.program)...)
			fill := strings.NewReplacer("$WHEEL", l.wheel, "$CHANNEL", l.condaChannel(), "$PLATFORM", condaPlatform(), "$HOME", l.Home, "../home", l.Home)
			for path, text := range c.files {
				l.Write(fill.Replace(path), fill.Replace(text))
			}
			for name, value := range c.env {
				l.Setenv(name, fill.Replace(value))
			}
			l.sh(c.dir, c.create)
			own := l.agree(c.dir, c.ask, c.manager)
			if _, found := locate.Installed(own.SitePackages(), "demo"); !found {
				t.Errorf("the project's package is not in %v", own.SitePackages())
			}

			must(t, os.Remove(own.Python))
			if own.Layout == locate.VirtualEnv {
				must(t, os.Symlink("/gone/bin/python", own.Python))
				l.repair(c.dir, locate.BaseDeleted)
			} else {
				l.repair(c.dir, locate.NoInterpreter)
			}
			own = l.agree(c.dir, c.ask, c.manager)
			if !c.noMarker {
				must(t, os.RemoveAll(own.Root))
				l.repair(c.dir, locate.NotCreated)
				l.agree(c.dir, c.ask, c.manager)
			}
		})
	}
}

// agree checks that we choose what the manager reports, from two folders, with
// another project's environment activated, and that looking changes nothing.
func (l lab) agree(dir, ask string, manager locate.Manager) locate.Env {
	l.t.Helper()
	stale := filepath.Join(l.Root, "stale")
	if _, err := os.Stat(stale); err != nil {
		l.Venv(stale)
	}
	before := probetest.Snapshot(l.t, l.Project)
	chosen := locate.Find(l.Host().With("VIRTUAL_ENV", stale), l.Path(dir))
	deep := locate.Find(l.Host(), l.Path("src/deep"))
	if diff := cmp.Diff(before, probetest.Snapshot(l.t, l.Project)); diff != "" {
		l.t.Errorf("looking changed the project:\n%s", diff)
	}
	reported := l.sh(dir, ask)
	for _, p := range []locate.Project{chosen, deep} {
		if p.Own == nil {
			l.t.Fatalf("from %s: no environment; the manager reports %s\nfault %+v, skipped %v", p.Dir, reported, p.Fault, p.Skipped)
		}
		if !locate.SameEnv(*p.Own, locate.Inspect(l.Host(), reported)) || p.Own.Manager != manager || len(p.Rivals)+len(p.Skipped) > 0 {
			l.t.Fatalf("from %s: chose %+v\nrivals %v, skipped %v\nthe manager reports %s", p.Dir, *p.Own, p.Rivals, p.Skipped, reported)
		}
	}
	actual := l.sh(dir, safetext.Command(host.Linux, chosen.Own.Python, "-c", "import platform; print(platform.python_version())"))
	if !strings.HasPrefix(actual+".", chosen.Own.Version+".") {
		l.t.Errorf("the files gave version %q, and it is %s", chosen.Own.Version, actual)
	}
	return *chosen.Own
}

// repair expects a fault, and pastes its fix in a sub-folder.
func (l lab) repair(dir string, kind locate.FaultKind) {
	l.t.Helper()
	p := locate.Find(l.Host(), l.Path(dir))
	if p.Own != nil || p.Fault == nil || p.Fault.Kind != kind {
		l.t.Fatalf("want a %s fault, got own %+v, fault %+v", kind, p.Own, p.Fault)
	}
	l.sh("src/deep", p.Fault.Fix)
}

func TestRealPyenv(t *testing.T) {
	t.Parallel()
	pyenv, err := exec.LookPath("pyenv")
	if err != nil {
		t.Skip("pyenv is not installed; the fixtures in TestPyenv cover it")
	}
	l := newLab(t)
	l.Link(pyenv)
	root := filepath.Join(l.Home, ".pyenv")
	version := l.sh(".", "python3 -c 'import platform; print(platform.python_version())'")
	must(t, os.MkdirAll(filepath.Join(root, "versions", version, "bin"), 0o755))
	must(t, os.Symlink(probetest.BasePython(t), filepath.Join(root, "versions", version, "bin", "python")))

	l.Write(".python-version", version[:strings.LastIndexByte(version, '.')]+"\n")
	if own, want := locate.Find(l.Host(), l.Path("src")).Own, l.sh("src", "pyenv which python"); own == nil || own.Python != want {
		t.Fatalf("chose %+v; pyenv reports %s", own, want)
	}

	t.Run("virtualenv", func(t *testing.T) {
		installed, err := filepath.EvalSymlinks(pyenv)
		must(t, err)
		plugins := filepath.Join(installed, "../../plugins")
		if _, err := os.Stat(filepath.Join(plugins, "pyenv-virtualenv")); err != nil {
			t.Skip("pyenv-virtualenv is not installed; the fixtures in TestPyenv cover it")
		}
		l.t = t
		must(t, os.Symlink(plugins, filepath.Join(root, "plugins")))
		l.Write(".python-version", "webapp\n")
		l.repair(".", locate.NotCreated)
		l.agree(".", "pyenv which python", locate.Pyenv)
	})
}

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
			if version, _ := locate.Installed(tools[0].SitePackages(), "lcp"); version != "2.5.0" {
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
	for _, p := range locate.Packages(e.SitePackages()) {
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
