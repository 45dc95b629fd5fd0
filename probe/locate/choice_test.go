package locate_test

import (
	"fmt"
	"maps"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

const (
	site        = "/lib/python3.12/site-packages/"
	weather1    = site + "weather-1.0.dist-info/METADATA"
	weather2    = site + "weather-2.0.dist-info/METADATA"
	needsAny    = pyproject + "dependencies = ['weather']\n"
	locksOne    = "[[package]]\nname = 'weather'\nversion = '1.0'\n"
	editable    = site + "my_app-1.dist-info/direct_url.json"
	editablePth = site + "__editable__.my_app-1.pth"
	fromHere    = `{"url":"file://$P","dir_info":{"editable":true}}`
	pipInVenv   = "(cd $P && $P/.venv/bin/python -I -m pip install "
)

func plus(base, more files) files {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

func TestAnEnvironmentThatIsNotTheProjectsMustFit(t *testing.T) {
	t.Parallel()
	pinned, locked := files{"requirements.txt": "weather==1.0", "~/sys": "base"}, files{"pyproject.toml": needsAny, "poetry.lock": locksOne}
	onPath, active := files{"PATH": "$HOME/sys/bin"}, files{"VIRTUAL_ENV": "$HOME/e", "PATH": "$HOME/sys/bin"}
	tools := files{"pyproject.toml": pyproject + "[dependency-groups]\ndev = ['weather', 'other']", "uv.lock": locksOne, "~/e": "venv", "~/sys": "base"}
	check(t, []scenario{
		{
			name: "the system has another version", tree: plus(pinned, files{"~/sys" + weather2: ""}), env: onPath, fault: locate.NotCreated,
			says: "$HOME/sys/bin/python (has weather 2.0, not 1.0)", fix: "python3 -I -m venv $P/.venv && " + pipInVenv + "-r $P/requirements.txt)",
		},
		{name: "a container is advised", tree: plus(pinned, files{".devcontainer/devcontainer.json": ""}), fault: locate.NotCreated, says: "inside it"},
		{name: "inside the container", tree: plus(pinned, files{"~/sys" + weather1: ""}), env: onPath, fallback: "~/sys"},
		{name: "with the host's .venv mounted", tree: plus(pinned, files{"~/sys" + weather1: "", ".venv/Scripts/python.exe": "", ".venv/pyvenv.cfg": ""}), env: onPath, fallback: "~/sys"},
		{name: "a broken one is not passed over", tree: plus(pinned, files{"~/sys" + weather1: "", ".venv": "broken", "old": "venv"}), env: onPath, fault: locate.BaseDeleted, says: "$P/old (lacks weather)"},
		{name: "by PYTHONPATH", tree: plus(pinned, files{"~/t/weather-1.0.dist-info/METADATA": ""}), env: plus(onPath, files{"PYTHONPATH": "$HOME/t"}), fallback: "~/sys"},
		{name: "activated before general", tree: plus(pinned, files{"~/sys" + weather1: "", "~/e": "venv", "~/e" + weather1: ""}), env: active, fallback: "~/e"},
		{name: "unless it does not fit", tree: plus(pinned, files{"~/sys" + weather1: "", "~/e": "venv"}), env: active, fallback: "~/sys"},
		{name: "Poetry in conda", tree: plus(locked, files{"~/c/envs/x": "conda", "~/c/envs/x" + weather1: ""}), env: files{"CONDA_PREFIX": "$HOME/c/envs/x"}, fallback: "~/c/envs/x"},
		{name: "in range but off the lock", tree: plus(locked, files{"~/e": "venv", "~/e" + weather2: ""}), env: active, fault: locate.NotCreated, says: "$HOME/e (has"},
		{name: "filled from requirements.txt, not the lock", tree: plus(locked, files{"requirements.txt": "weather>1", "~/e": "venv", "~/e" + weather2: ""}), env: active, fallback: "~/e"},
		{name: "which excuses no general Python", tree: plus(locked, files{"requirements.txt": "weather>1", "~/sys": "base", "~/sys" + weather2: ""}), env: onPath, fault: locate.NotCreated},
		{name: "nor does a list of tools", tree: plus(locked, files{"requirements.txt": "numpy", "~/e": "venv", "~/e" + site + "numpy-2.0.dist-info/METADATA": ""}), env: active, fault: locate.NotCreated},
		{name: "the repository's", tree: files{".git/HEAD": "", ".venv": "venv", ".venv" + weather1: "", "a/pyproject.toml": needsAny, "a/poetry.lock": ""}, from: "a", fallback: ".venv"},
		{name: "only tools, and one is there", tree: plus(tools, files{"~/e" + weather1: ""}), env: active, fallback: "~/e"},
		{name: "only tools, and none is there", tree: tools, env: active, fault: locate.NotCreated},
		{name: "only tools, and the system has one", tree: plus(tools, files{"~/sys" + weather1: ""}), env: onPath, fault: locate.NotCreated},
		{name: "nothing applies here", tree: files{"requirements.txt": "pywin32; os_name == 'nt'"}},
		{
			name: "behind pyenv's shim", env: files{"PATH": "$HOME/.pyenv/shims"}, fallback: "~/.pyenv/versions/3.12.4",
			tree: plus(pinned, files{"~/.pyenv/shims/python3": "", "~/.pyenv/version": "3.12", "~/.pyenv/versions/3.12.4": "base", "~/.pyenv/versions/3.12.4" + weather1: ""}),
		},
		{
			name: "a pinned version makes the environment", tree: plus(pinned, files{".python-version": "3.12", "~/.pyenv/versions/3.12.4": "base"}), fault: locate.NotCreated,
			fix: "$HOME/.pyenv/versions/3.12.4/bin/python -I -m venv $P/.venv && " + pipInVenv + "-r $P/requirements.txt)",
		},
		{name: "an application", tree: files{"pyproject.toml": needsAny}, fault: locate.NotCreated, fix: "python3 -I -m venv $P/.venv && " + pipInVenv + "weather)"},
		{name: "setup.py", tree: files{"setup.py": "setup(\n  install_requires=[ # all\n 'weather', \"a; os_name=='nt'\"\n],\n)"}, fault: locate.NotCreated, fix: "python3 -I -m venv $P/.venv && " + pipInVenv + "-e $P)"},
		{name: "a computed setup.py", tree: files{"setup.py": "setup(install_requires=['weather'] if X else [])"}},
		{name: "an unnamed conda file", tree: files{"environment.yml": "dependencies: [numpy]"}, fault: locate.NotCreated, fix: "conda env create --prefix $P/.conda --file $P/environment.yml"},
		{name: "a script", tree: files{"a.py": script}, fault: locate.NotCreated, says: "a.py in $P declares its dependencies inline", fix: "python3 -I -m venv $P/.venv && " + pipInVenv + "weather==1.0)"},
		{name: "a script that uv has run", tree: files{"a.py": script, uvScript: "uv-venv", uvScript + weather1: ""}, fallback: uvScript},
		{name: "its namesake's", tree: files{"a.py": script, uvScript: "uv-venv", uvScript + weather2: ""}, fault: locate.NotCreated},
		{name: "tox is offered", tree: plus(pinned, files{".tox/py312": "venv", ".tox/py312" + weather1: "", ".nox/a": "venv"}), fault: locate.NotCreated, says: "$P/.tox/py312; $P/.nox/a"},
		{name: "and chosen if activated", tree: plus(pinned, files{".tox/py312": "venv"}), env: files{"VIRTUAL_ENV": "$P/.tox/py312"}, own: ".tox/py312"},
	})
}

const (
	script   = "# /// script\n# dependencies = ['weather==1.0']\n# ///\n"
	uvScript = "~/.cache/uv/environments-v2/a-0123abcd"
)

func TestAWorktreeBorrowsWhileItFits(t *testing.T) {
	t.Parallel()
	const wt = ".claude/worktrees/fix"
	tree := files{
		".git/worktrees/fix/gitdir": "$P/" + wt + "/.git\n", wt + "/.git": "gitdir: $P/.git/worktrees/fix\n",
		"pyproject.toml": needsAny, "uv.lock": locksOne, ".venv": "venv", ".venv" + weather1: "", ".venv" + editable: fromHere,
		wt + "/pyproject.toml": needsAny, wt + "/uv.lock": locksOne,
	}
	check(t, []scenario{
		{name: "fits", tree: tree, from: wt, fallback: ".venv", mainCheckout: "."},
		{name: "activated", tree: tree, from: wt, env: files{"VIRTUAL_ENV": "$P/.venv"}, fallback: ".venv", mainCheckout: "."},
		{name: "its own first", tree: plus(tree, files{wt + "/.venv": "venv"}), from: wt, own: wt + "/.venv"},
		{name: "the branch moved on", tree: plus(tree, files{wt + "/uv.lock": "[[package]]\nname = 'weather'\nversion = '2.0'"}), from: wt, fault: locate.NotCreated, says: "$P/.venv (has weather 1.0, not 2.0)"},
		{name: "a copied .git file", tree: plus(tree, files{".git/worktrees/fix/gitdir": "/elsewhere/.git"}), from: wt, fault: locate.NotCreated},
		{
			name: "a sub-project", from: wt + "/api", fallback: "api/.venv", mainCheckout: ".",
			tree: plus(tree, files{wt + "/api/uv.lock": "", "api/uv.lock": "", "api/.venv": "venv"}),
		},
	})
}

func TestWhatMakesAnEnvironmentTheProjects(t *testing.T) {
	t.Parallel()
	const vscode, web = ".vscode/settings.json", "~/.virtualenvs/web"
	named := func(file, text string) scenario {
		return scenario{name: file + " " + text, tree: files{file: text, "~/e": "venv"}, own: "~/e", pointer: file}
	}
	hatch := files{"pyproject.toml": needsAny + "[tool.hatch.envs.docs]", "~/e": "venv"}
	const jdk = `<application><component><jdk><name value="Py"/><homePath value="$USER_HOME$/e/bin/python"/></jdk></component></application>`
	check(t, []scenario{
		{name: ".project", tree: files{web: "venv", web + "/.project": "$P\n", "~/.virtualenvs/a": "venv", "~/.virtualenvs/a/.project": "$HOME/app"}, own: web},
		named(vscode, "{ // ours\n\"python.defaultInterpreterPath\": \"${userHome}/e/bin/python\",}"),
		named(vscode, `{"python.pythonPath": "${workspaceFolder}\\..\\..\\e\\Scripts\\python.exe"}`),
		named("a.code-workspace", `{"settings": {"python.defaultInterpreterPath": "~/e"}}`),
		named(".zed/settings.json", `{"lsp": {"pyright": {"settings": {"python": {"pythonPath": "../../e/bin/python"}}}}}`),
		named("pyrightconfig.json", `{"venvPath": "../..", "venv": "e"}`),
		named("pyproject.toml", "[tool.basedpyright]\nvenvPath = '$HOME'\nvenv = 'e'"),
		named("pyproject.toml", "[tool.ty.environment]\npython = '../../e'"),
		named("pyrefly.toml", "python-interpreter-path = '../../e/bin/python'"),
		named("mypy.ini", "[mypy]\npython_executable = ~/e/bin/python"),
		{name: "PyCharm", own: "~/e", pointer: ".idea/misc.xml", tree: files{
			".idea/misc.xml": `<project><component name="ProjectRootManager" project-jdk-name="Py"/></project>`, "~/e": "venv",
			"~/.config/JetBrains/PyCharm2026.1/options/jdk.table.xml": jdk,
		}},
		{name: "an editor settles rivals", tree: files{vscode: `{"python.pythonPath": "venv/bin/python"}`, ".venv": "venv", "venv": "venv"}, own: "venv"},
		{name: "a colleague's path", tree: files{vscode: `{"python.pythonPath": "/Users/x/e/bin/python"}`, ".venv": "venv"}, own: ".venv"},
		{name: "an editor's general Python", tree: files{vscode: `{"python.pythonPath": "~/sys/bin/python"}`, "~/sys": "base", "pyproject.toml": needsAny}, fault: locate.NotCreated},

		{name: "installed and activated", tree: plus(hatch, files{"~/e" + editable: fromHere}), env: files{"VIRTUAL_ENV": "$HOME/e"}, own: "~/e"},
		{name: "installed in a named one", tree: plus(hatch, files{web: "venv", web + editable: fromHere, web + editablePth: "$P"}), own: web},
		{name: "by setup.py develop", tree: files{"setup.py": "", "~/.conda/envs/x": "conda", "~/.conda/envs/x" + site + "a.egg-link": "$P/src\n../"}, own: "~/.conda/envs/x"},
		{name: "only pixi's dev", tree: files{"pixi.lock": "", ".pixi/envs/dev": "conda"}, own: ".pixi/envs/dev"},
		{name: "the one that fits", tree: files{"pyproject.toml": needsAny, "pixi.lock": "", ".pixi/envs/a": "conda", ".pixi/envs/b": "conda", ".pixi/envs/b" + weather1: ""}, own: ".pixi/envs/b"},
		{name: "of two in the tree", tree: files{"requirements.txt": "weather", ".venv": "venv", "venv": "venv", "venv" + weather1: ""}, own: "venv"},
		{name: "not Hatch's linter", tree: plus(hatch, files{"~/.local/share/hatch/env/virtual/my-app/$SHA($P)/hatch-static-analysis": "venv"}), fault: locate.NotCreated},
		{name: "a second conda file", own: "~/.conda/envs/dev", tree: files{
			"environment.yml": "name: a\ndependencies: [python]", "environment-dev.yml": "name: dev", "~/.conda/envs/dev": "conda",
		}},
		{name: "in a folder for them", tree: files{"uv.lock": "", "envs/dev": "venv"}, own: "envs/dev"},

		{name: "a variable in .envrc", tree: files{"uv.lock": "", ".envrc": "export UV_PROJECT_ENVIRONMENT=\"$HOME/e\"", "~/e": "venv"}, own: "~/e", pointer: ".envrc"},
		{name: "through dotenv", tree: files{"uv.lock": "", ".envrc": "dotenv", ".env": "UV_PROJECT_ENVIRONMENT=../../e", "~/e": "venv"}, own: "~/e", pointer: ".env"},
		{name: "in mise.toml", tree: files{"uv.lock": "", "mise.toml": "env.UV_PROJECT_ENVIRONMENT = '{{ env.HOME }}/e'", "~/e": "venv"}, own: "~/e", pointer: "mise.toml"},
		{name: "a computed one", tree: files{"uv.lock": "", ".envrc": "export UV_PROJECT_ENVIRONMENT=$(pick)", ".venv": "venv"}, own: ".venv", skipped: []string{".envrc"}},

		{name: "uv's range", tree: files{".python-version": ">=3.11", "~/.pyenv/versions/3.9.1": "base 3.9.1"}},
		{name: "uv's command", tree: files{".python-version": "python3.12", "~/.pyenv/versions/3.9.1": "base 3.9.1"}},
		{name: "which pyenv has", tree: files{".python-version": "python3.12", "~/.pyenv/versions/3.12.4": "base"}, fallback: "~/.pyenv/versions/3.12.4"},
		{name: "asdf", tree: files{".tool-versions": "node 22\npython 3.7.1 3.12.4 # ours", "~/.asdf/installs/python/3.12.4": "base"}, fallback: "~/.asdf/installs/python/3.12.4"},
	})
}

func TestTheProjectMayHideTheUsersSiteFolder(t *testing.T) {
	t.Parallel()
	const set, dev = "PYTHONNOUSERSITE = '1'", ".pixi/envs/dev"
	pixi := func(text string, hides bool) scenario {
		return scenario{name: text, tree: files{"pixi.toml": "[environments]\ndev = ['a']\n" + text, dev: "conda"}, own: dev, noUserSite: hides}
	}
	beside := func(file, text string, hides bool) scenario {
		return scenario{name: file + " " + text, tree: files{"env": "conda", file: text}, own: "env", noUserSite: hides}
	}
	check(t, []scenario{
		pixi("[activation.env]\n"+set, true),
		pixi("[feature.a.target.linux-64.activation.env]\n"+set, true),
		pixi("[feature.b.activation.env]\n"+set, false),
		pixi("[target.win-64.activation.env]\n"+set, false),
		beside("env/conda-meta/state", `{"env_vars": {"PYTHONNOUSERSITE": "1"}}`, true),
		beside("env/etc/conda/env_vars.d/a.json", `{"PYTHONNOUSERSITE": "True"}`, true),
		beside("environment.yml", "prefix: env\nvariables:\n  PYTHONNOUSERSITE: 1", true),
		beside("mise.toml", "[env]\nPYTHONNOUSERSITE = 1", true),
		beside("mise.toml", "[env]\nPYTHONNOUSERSITE = false", false),
		beside(".envrc", "export PYTHONNOUSERSITE=1", true),
		beside(".envrc", "if x; then\n  export PYTHONNOUSERSITE=1\nfi", false),
		beside("hatch.toml", "[envs.default]\npath = 'env'\nenv-vars."+set, true),
	})
	m := newMachine(t, host.Linux, files{"env": "conda", ".envrc": "export PYTHONNOUSERSITE=1", "~/.local" + weather1: ""}, nil)
	p := locate.Find(m.Host, m.project)
	m.samePaths("site folders", p.Inspect(m.Host, p.Own.Python).SitePackages(), "env"+site)
}

func TestSubProjects(t *testing.T) {
	t.Parallel()
	root := files{"pyproject.toml": needsAny, ".venv": "venv"}
	const workspace = "[tool.uv.workspace]\nmembers = ['libs/*']"
	fifty, names := files{}, []string{}
	for i := range 50 {
		name := fmt.Sprintf("services/s%02d", i)
		fifty[name+"/.venv"], fifty[name+"/pyproject.toml"], fifty[name+"/src/a/__init__.py"] = "venv", needsAny, ""
		names = append(names, name)
	}
	check(t, []scenario{
		{name: "fifty", tree: fifty, own: "services/s00/.venv", subs: names},
		{name: "the root is one", tree: plus(root, files{"api/uv.lock": ""}), own: ".venv", subs: []string{".", "api"}},
		{name: "the first healthy one starts", tree: files{"uv.lock": "", "a/.venv": "broken", "b/.venv": "venv"}, own: "b/.venv", subs: []string{".", "a", "b"}},
		{name: "none is made", tree: files{"a/requirements.txt": "weather", "b/uv.lock": ""}, fault: locate.NotCreated, subs: []string{"a", "b"}},
		{name: "a part of the root", tree: plus(root, files{"plugin/pyproject.toml": needsAny}), own: ".venv"},
		{name: "samples, docs, tests and vendored code", own: ".venv", tree: plus(root, files{
			"examples/a/uv.lock": "", "docs/poetry.lock": "", "docs/.venv": "venv", "tests/projects/a/pdm.lock": "", "src/a/_vendor/b/uv.lock": "",
			"tools/uv.lock": "", "lib/.git": "gitdir: ../.git/modules/lib", "lib/uv.lock": "", "{{cookiecutter.name}}/uv.lock": "",
		})},
		{name: "only the docs have one", tree: files{"docs/.venv": "venv"}, own: "docs/.venv"},
		{name: "a workspace", tree: files{"pyproject.toml": workspace, ".venv": "venv", "libs/a/pyproject.toml": needsAny, "libs/b/pyproject.toml": needsAny}, own: ".venv"},
		{
			name: "a workspace is judged by its members", env: files{"PATH": "$HOME/sys/bin"}, fallback: "~/sys",
			tree: files{"pyproject.toml": workspace, "libs/a/pyproject.toml": needsAny, "~/sys": "base", "~/sys" + weather1: ""},
		},
		{
			name: "all fit one Python", env: files{"PATH": "$HOME/sys/bin"}, fallback: "~/sys",
			tree: files{"a/requirements.txt": "weather", "b/requirements.txt": "weather", "~/sys": "base", "~/sys" + weather1: ""},
		},
		{name: "the root only points at one", tree: files{".vscode/settings.json": `{"python.pythonPath": "a/.venv"}`, "a/.venv": "venv", "a/setup.py": ""}, own: "a/.venv"},
	})
}

func TestADriftedEnvironmentIsSyncedByItsManager(t *testing.T) {
	t.Parallel()
	for want, tree := range map[string]files{
		"env UV_PROJECT_ENVIRONMENT=$P/env uv sync --project $P --inexact":                                {"pyproject.toml": needsAny, "uv.lock": locksOne},
		"env -u CONDA_DEFAULT_ENV POETRY_VIRTUALENVS_PATH=$P/env VIRTUAL_ENV=$P/env poetry -C $P install": {"pyproject.toml": needsAny, "poetry.lock": locksOne},
		"env PDM_PYTHON=$P/env/bin/python pdm install --project $P":                                       {"pyproject.toml": needsAny, "pdm.lock": locksOne},
		"conda env update --prefix $P/env --file $P/environment.yml":                                      {"environment.yml": "dependencies: [numpy]", "env": "conda"},
		"(cd $P && $P/env/bin/python -I -m pip install -r $P/requirements.txt)":                           {"requirements.txt": "weather<2"},
		"(cd $P && $P/env/bin/python -I -m pip install weather==1.0)": {
			"Pipfile": "[packages]\nweather = '*'", "Pipfile.lock": `{"default": {"weather": {"version": "==1.0"}}}`,
		},
		"": {"requirements.txt": "weather>1"},
	} {
		m := newMachine(t, host.Linux, plus(files{"env": "venv", "env" + weather2: "", "env" + site + "pip-25.dist-info/METADATA": ""}, tree), nil)
		p := locate.Find(m.Host, m.project)
		var got string
		if drift := p.Drift(m.Host, *p.Own); drift != nil {
			got = drift.Sync.Line(m.OS)
		}
		if got != m.expand(want) {
			t.Errorf("got %q, want %q", got, m.expand(want))
		}
	}
}
