//go:build real

package locate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/probetest"
)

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
		name: "pipenv with WORKON_HOME in .env", program: "pipenv", manager: locate.Pipenv, files: files{"Pipfile": pipfile, ".env": "WORKON_HOME=$HOME/envs\n"},
		create: "pipenv install; pipenv run" + pipInstall, ask: "pipenv run " + whichPython,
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
			own := l.checkChoice(c.dir, c.ask, c.manager)
			if _, found := library.InstalledVersion(own.SitePackages(), "demo"); !found {
				t.Errorf("the project's package is not in %v", own.SitePackages())
			}
			l.checkBinary(c.dir, own)

			must(t, os.Remove(own.Python))
			if own.Layout == locate.VirtualEnv {
				must(t, os.Symlink("/gone/bin/python", own.Python))
				l.repair(c.dir, locate.BaseDeleted)
			} else {
				l.repair(c.dir, locate.NoInterpreter)
			}
			own = l.checkChoice(c.dir, c.ask, c.manager)
			if !c.noMarker {
				must(t, os.RemoveAll(own.Root))
				must(t, os.RemoveAll(l.Path(".pixi/envs/dev"))) // it would be chosen in place of the default
				l.repair(c.dir, locate.NotCreated)
				l.checkChoice(c.dir, c.ask, c.manager)
			}
		})
	}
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
	if own, want := locate.Find(l.Host(), l.Path("src")).Fallback, l.sh("src", "pyenv which python"); own == nil || own.Python != want {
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
		l.checkChoice(".", "pyenv which python", locate.Pyenv)
	})
}
