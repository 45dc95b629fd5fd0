package locate_test

import (
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

func TestUV(t *testing.T) {
	t.Parallel()
	const workspace = "[tool.uv.workspace]\nmembers = [\"./libs/*\"]\nexclude = [\"libs/odd\"]\n"
	check(t, []scenario{
		{name: "lock", tree: files{"uv.lock": "", ".venv": "venv", "venv": "venv"}, own: ".venv", manager: locate.UV},
		{name: "not synced", tree: files{"pyproject.toml": pyproject + "[tool.uv]"}, fault: locate.NotCreated, fix: "uv sync --project $P"},
		{name: "made by hand under another name", tree: files{"uv.lock": "", "venv": "venv"}, own: "venv"},
		{name: "unmanaged", tree: files{"pyproject.toml": pyproject + "[tool.uv]\nmanaged = false"}},
		{name: "the lock file names the manager", tree: files{"pyproject.toml": pyproject + "[tool.uv]", "poetry.lock": ""}, fault: locate.NotCreated, fix: deactivated + "poetry -C $P install"},
		{name: "moved", tree: files{"uv.lock": "", ".venv": "venv", "a/b": "venv"}, env: files{"UV_PROJECT_ENVIRONMENT": "a/b"}, own: "a/b"},
		{name: "moved and missing", tree: files{"uv.lock": "", ".venv": "venv"}, env: files{"UV_PROJECT_ENVIRONMENT": "a/b"}, fault: locate.NotCreated},
		{name: "moved, with no lock file", tree: files{"pyproject.toml": pyproject, "~/e": "venv"}, env: files{"UV_PROJECT_ENVIRONMENT": "$HOME/e"}, own: "~/e"},
		{name: "moved, but another manager's project", tree: with("poetry.lock", files{"~/e": "venv"}), env: files{"UV_PROJECT_ENVIRONMENT": "$HOME/e"}, fault: locate.NotCreated},
		{name: "moved to the system", tree: files{"uv.lock": "", "~/usr": "base"}, env: files{"UV_PROJECT_ENVIRONMENT": "$HOME/usr"}, own: "~/usr"},
		{name: "centralised", tree: files{"uv.lock": "", ".venv": "-> $HOME/.cache/uv/environments-v2/x", "~/.cache/uv/environments-v2/x": "uv-venv"}, own: ".venv", pointer: ".venv"},
		{name: "centralised and pruned", tree: files{"uv.lock": "", ".venv": "-> gone"}, fault: locate.NotCreated, fix: "rm -r $P/.venv && uv sync --project $P", skipped: []string{".venv"}},
		{name: "member", tree: files{"pyproject.toml": workspace, ".venv": "venv", "libs/a/pyproject.toml": pyproject, "libs/a/.venv": "venv"}, from: "libs/a", own: ".venv"},
		{name: "member, not synced", tree: files{"pyproject.toml": workspace, "libs/a/pyproject.toml": pyproject}, from: "libs/a", fault: locate.NotCreated, fix: "uv sync --project $P --all-packages"},
		{name: "excluded", tree: files{"pyproject.toml": workspace, ".venv": "venv", "libs/odd/pyproject.toml": pyproject}, from: "libs/odd", fault: locate.NotCreated, fix: "uv sync --project $P/libs/odd"},
		{name: "malformed pyproject", tree: files{"pyproject.toml": "[project", "uv.lock": "", ".venv": "venv"}, own: ".venv", skipped: []string{"pyproject.toml"}},
	})
}

// with is a project that has pyproject.toml, a marker, and more.
func with(marker string, more files) files {
	more["pyproject.toml"] = pyproject + more["pyproject.toml"]
	if _, given := more[marker]; !given {
		more[marker] = ""
	}
	return more
}

func TestPoetry(t *testing.T) {
	t.Parallel()
	const (
		lock, name       = "poetry.lock", "/my-app-$SHA($P)-py3.12"
		old, recent      = poetryEnv + "3.9", poetryEnv + "3.12"
		mac, windows     = "~/Library/Caches/pypoetry/virtualenvs" + name, "~/AppData/Local/pypoetry/Cache/virtualenvs/my-app-$LOWER($P)-py3.12"
		envsTOML, useOld = "~/.cache/pypoetry/virtualenvs/envs.toml", "[my-app-$SHA($P)]\nminor = \"3.9\""
	)
	check(t, []scenario{
		{name: "Linux", tree: with(lock, files{recent: "venv", "venv": "venv"}), own: recent, manager: locate.Poetry},
		{name: "macOS", os: host.MacOS, tree: with(lock, files{mac: "venv"}), own: mac},
		{name: "macOS, in the XDG place", os: host.MacOS, tree: with(lock, files{recent: "venv", "~/Library/Caches/pypoetry/virtualenvs/a": "venv"}), own: recent},
		{name: "Windows", os: host.Windows, tree: with(lock, files{windows: "venv"}), own: windows},
		{name: "only [project]", tree: files{"pyproject.toml": pyproject, recent: "venv"}, own: recent},
		{name: "through a link", tree: with(lock, files{recent: "venv", "~/link": "-> $P"}), from: "~/link", own: recent},
		{name: "not installed", tree: files{"pyproject.toml": "[tool.poetry]"}, fault: locate.NotCreated, fix: deactivated + "poetry -C $P install"},
		{name: "renamed", tree: files{"pyproject.toml": "[tool.poetry]\nname = \"new\"", recent: "venv"}, own: recent},
		{name: "two Pythons", tree: with(lock, files{old: "venv 3.9.1", recent: "venv"}), own: recent, rivals: []string{old}},
		{name: "the one on PATH", tree: with(lock, files{old: "venv 3.9.1", recent: "venv", "~/py": "base 3.9.2"}), env: files{"PATH": "$HOME/py/bin"}, own: old, rivals: []string{recent}},
		{name: "env use", tree: with(lock, files{old: "venv 3.9.1", recent: "venv", envsTOML: useOld}), own: old},
		{name: "env use, since removed", tree: with(lock, files{recent: "venv", envsTOML: useOld}), own: recent},
		{name: ".venv wins", tree: with(lock, files{recent: "venv", ".venv": "venv"}), own: ".venv", manager: locate.Poetry},
		{name: "unless turned off", tree: with(lock, files{recent: "venv", ".venv": "venv", "poetry.toml": "virtualenvs.in-project = false"}), own: recent},
		{name: "create = false", tree: with(lock, files{"poetry.toml": "[virtualenvs]\ncreate = false"})},
		{name: "create = false by variable", tree: with(lock, files{}), env: files{"POETRY_VIRTUALENVS_CREATE": "false"}},
		{name: "moved by variable", os: host.Linux, tree: with(lock, files{"~/v" + name: "venv"}), env: files{"POETRY_VIRTUALENVS_PATH": "~/v"}, own: "~/v" + name},
		{name: "moved by the user", tree: with(lock, files{"~/c/virtualenvs" + name: "venv", "~/.config/pypoetry/config.toml": `cache-dir = "~/c"`}), own: "~/c/virtualenvs" + name},
		{name: "moved to its data folder", tree: with(lock, files{"~/.local/share/pypoetry/v" + name: "venv"}), env: files{"POETRY_VIRTUALENVS_PATH": "{data-dir}/v"}, own: "~/.local/share/pypoetry/v" + name},
		{name: "moved by the project", os: host.Linux, tree: with(lock, files{"a/b" + name: "venv", "poetry.toml": "\ufeffvirtualenvs.path = 'a/b'\r\n"}), own: "a/b" + name, pointer: "poetry.toml"},
		{name: "malformed settings", tree: with(lock, files{recent: "venv", "poetry.toml": "=", envsTOML: "="}), own: recent, skipped: []string{"poetry.toml", envsTOML}},
	})
}

func TestPipenv(t *testing.T) {
	t.Parallel()
	const store, name = "~/.local/share/virtualenvs", "/app-$SHA($P/Pipfile)"
	check(t, []scenario{
		{name: "by hash", tree: files{"Pipfile": "", store + name: "venv"}, own: store + name, manager: locate.Pipenv},
		{name: "macOS", os: host.MacOS, tree: files{"Pipfile": "", store + name: "venv"}, own: store + name},
		{name: "Windows", os: host.Windows, tree: files{"Pipfile": "", "~/.virtualenvs" + name: "venv"}, own: "~/.virtualenvs" + name},
		{name: "by .project", tree: files{"Pipfile": "", store + "/x": "venv", store + "/x/.project": "$P", store + "/a": "venv"}, own: store + "/x"},
		{name: "custom name", tree: files{"Pipfile": "", "~/w/x": "venv"}, env: files{"WORKON_HOME": "~/w", "PIPENV_CUSTOM_VENV_NAME": "x"}, own: "~/w/x"},
		{name: "moved by .env", tree: files{"Pipfile": "", ".env": "WORKON_HOME=${HOME}/w", "~/w" + name: "venv"}, own: "~/w" + name, pointer: ".env"},
		{name: "PIPENV_PYTHON", tree: files{"Pipfile": "", store + name: "venv", store + name + "-py3": "venv"}, env: files{"PIPENV_PYTHON": "/bin/py3"}, own: store + name + "-py3"},
		{name: "keeps its own over .venv", tree: files{"Pipfile": "", store + name: "venv", ".venv": "venv"}, own: store + name},
		{name: "unless told", tree: files{"Pipfile": "[pipenv]\nvenv_in_project = true", store + name: "venv", ".venv": "venv"}, own: ".venv"},
		{name: "a .venv file with a name", tree: files{"Pipfile": "", ".venv": "x\r\n", store + "/x": "venv"}, own: store + "/x"},
		{name: "a .venv file with a path", tree: files{"Pipfile": "", ".venv": "a/b", "a/b": "venv", "venv": "venv"}, own: "a/b", pointer: ".venv"},
		{name: "an empty .venv file", tree: files{"Pipfile": "", ".venv": "", store + name: "venv"}, own: store + name},
		{name: "not installed", tree: files{"Pipfile": ""}, fault: locate.NotCreated, fix: "(cd $P && env -u VIRTUAL_ENV -u PIPENV_ACTIVE -u PIPENV_PIPFILE pipenv install)"},
	})
}

func TestPDM(t *testing.T) {
	t.Parallel()
	const name = "/venvs/app-$MD5($P)-3.12"
	const linux, mac, windows = "~/.local/share/pdm" + name, "~/Library/Application Support/pdm" + name, "~/AppData/Local/pdm/pdm" + name
	check(t, []scenario{
		{name: "its pointer beats .venv", tree: files{".pdm-python": "$HOME/e/bin/python", "~/e": "venv", ".venv": "venv"}, own: "~/e", pointer: ".pdm-python", manager: locate.PDM},
		{name: "a pointer to .venv needs no trust", tree: files{".pdm-python": "$P/.venv/bin/python", ".venv": "venv"}, own: ".venv"},
		{name: "nor does one to its own folder", tree: files{".pdm-python": "$HOME/.local/share/pdm" + name + "/bin/python", linux: "venv"}, own: linux},
		{name: "nor one that is activated", tree: files{".pdm-python": "$HOME/link/bin/python", "~/link": "-> e", "~/e": "venv"}, env: files{"VIRTUAL_ENV": "$HOME/e"}, own: "~/e"},
		{name: "a base Python", tree: files{".pdm-python": "$HOME/py/bin/python", "~/py": "base"}, own: "~/py", pointer: ".pdm-python"},
		{name: "moved project", tree: files{".pdm-python": "/old/.venv/bin/python", ".venv": "venv"}, own: ".venv", skipped: []string{".pdm-python"}},
		{name: "pointer ignored", tree: files{".pdm-python": "$HOME/e/bin/python", "~/e": "venv", ".venv": "venv"}, env: files{"PDM_IGNORE_SAVED_PYTHON": "1"}, own: ".venv"},
		{name: "macOS", os: host.MacOS, tree: files{"pdm.lock": "", mac: "venv"}, own: mac},
		{name: "Windows", os: host.Windows, tree: files{"pdm.lock": "", windows: "venv"}, own: windows},
		{name: "macOS, in the XDG place", os: host.MacOS, tree: files{"pdm.lock": "", "~/d/pdm" + name: "venv"}, env: files{"XDG_DATA_HOME": "$HOME/d"}, own: "~/d/pdm" + name},
		{name: "venv.location", tree: files{"pdm.lock": "", "~" + name: "venv", "~/.config/pdm/config.toml": "[venv]\nlocation = '~/venvs'"}, own: "~" + name},
		{name: "not installed", tree: files{"pdm.lock": ""}, fault: locate.NotCreated, fix: deactivated + "pdm install --project $P"},
		{name: "__pypackages__", tree: files{"pdm.lock": "", "__pypackages__/3.12/x": ""}, skipped: []string{"__pypackages__"}},
	})
}

func TestHatch(t *testing.T) {
	t.Parallel()
	const (
		file, envs   = "hatch.toml", "[envs.default]\n"
		store        = "~/.local/share/hatch/env/virtual/my-app/$SHA($P)/"
		folded       = "/hatch/env/virtual/my-app/$LOWER($P)/my-app"
		mac, windows = "~/Library/Application Support" + folded, "~/AppData/Local" + folded
		unmanaged    = "~/d/env/virtual/$SHA($P)-unmanaged/$SHA($P)/$SHA($P)-unmanaged"
	)
	check(t, []scenario{
		{name: "default", tree: with(file, files{store + "my-app": "venv", store + "docs": "venv"}), own: store + "my-app", manager: locate.Hatch},
		{name: "macOS", os: host.MacOS, tree: with(file, files{mac: "venv"}), own: mac},
		{name: "Windows", os: host.Windows, tree: with(file, files{windows: "venv"}), own: windows},
		{name: "macOS, in the XDG place", os: host.MacOS, tree: with(file, files{"~/.local/share" + folded: "venv"}), own: "~/.local/share" + folded},
		{name: "no [project]", os: host.Linux, tree: files{file: envs, unmanaged: "venv"}, env: files{"HATCH_DATA_DIR": "$HOME/d"}, own: unmanaged},
		{name: "HATCH_ENV", tree: with(file, files{store + "my-app": "venv", store + "docs": "venv"}), env: files{"HATCH_ENV": "docs"}, own: store + "docs"},
		{name: "only another is made", tree: with(file, files{file: envs, store + "docs": "venv"}), own: store + "docs"},
		{name: "and it is detached", tree: with(file, files{file: "envs.docs.detached = true", store + "docs": "venv"}), fault: locate.NotCreated},
		{name: "and it is broken", tree: with(file, files{file: envs, store + "docs": "broken"}), fault: locate.NotCreated, fix: hatchLine("env create default")},
		{name: "a matrix", tree: with(file, files{file: "[[envs.default.matrix]]\npython = ['3.11', '3.12']", store + "py3.11": "venv", store + "py3.12": "venv"}), own: store + "py3.11", rivals: []string{store + "py3.12"}},
		{name: "beside .venv", tree: with(file, files{store + "my-app": "venv", ".venv": "venv"}), own: ".venv", rivals: []string{store + "my-app"}},
		{name: "a path", tree: files{"pyproject.toml": "[tool.hatch.envs.default]\npath = 'a/b'", "a/b": "venv", ".venv": "venv"}, own: "a/b", pointer: "pyproject.toml"},
		{name: "flat", tree: with(file, files{"~/.config/hatch/config.toml": "dirs.env.virtual = '~/.virtualenvs'", "~/.virtualenvs/my-app": "venv", "~/.virtualenvs/a": "venv"}), own: "~/.virtualenvs/my-app"},
		{name: "hatchling proves nothing", tree: files{"pyproject.toml": pyproject + "[tool.hatch.build]\n[tool.hatch.version]\npath = 'x.py'"}},
	})
}

func TestCondaAndPixi(t *testing.T) {
	t.Parallel()
	const file, spec = "environment.yml", "name: 'sci' # ours\ndependencies:\n  - python=3.12\n  - pip:\n    - x\n"
	const envs = ".pixi/envs/"
	check(t, []scenario{
		{name: "the register", tree: files{file: spec, "~/x/sci": "conda", "~/.conda/environments.txt": "/gone/sci\r\n$HOME/x/sci\r\n"}, own: "~/x/sci", manager: locate.Conda},
		{name: "not another project's prefix", tree: files{file: "name: env\ndependencies: [python]", "~/x/env": "conda", "~/.conda/environments.txt": "$HOME/x/env"}, fault: locate.NotCreated},
		{name: "macOS", os: host.MacOS, tree: files{file: spec, "~/opt/anaconda3/envs/sci": "conda"}, own: "~/opt/anaconda3/envs/sci"},
		{name: "Windows", os: host.Windows, tree: files{file: spec, "~/AppData/Local/miniforge3/envs/sci": "conda"}, own: "~/AppData/Local/miniforge3/envs/sci"},
		{name: "envs_dirs", tree: files{file: spec, "~/.condarc": "envs_dirs: [~/e]", "~/e/sci": "conda", "~/miniconda3/envs/sci": "conda"}, own: "~/e/sci", rivals: []string{"~/miniconda3/envs/sci"}},
		{name: "a prefix", tree: files{file: "prefix: $HOME/p", "~/p": "conda"}, own: "~/p", pointer: file},
		{name: "not created", tree: files{file: spec}, env: files{"MAMBA_EXE": "/bin/micromamba"}, fault: locate.NotCreated, fix: "micromamba env create --file $P/environment.yml"},
		{name: "a .venv instead", tree: files{file: spec, ".venv": "venv"}, own: ".venv"},
		{name: "Poetry inside conda", tree: files{file: spec, "poetry.lock": "", "~/.conda/envs/sci": "conda"}, own: "~/.conda/envs/sci"},
		{name: "another tool's file", tree: files{file: "name: staging\nreplicas: 2"}},
		{name: "another language", tree: files{file: "name: stats\ndependencies: [r-base]"}},
		{name: "malformed", tree: files{file: "name: [", ".venv": "venv"}, own: ".venv", skipped: []string{file}},

		{name: "pixi", tree: files{"pixi.toml": "", envs + "default": "conda", envs + "cuda": "conda"}, own: envs + "default", manager: locate.Pixi},
		{name: "pixi shell", tree: files{"pixi.toml": "", envs + "default": "conda", envs + "cuda": "conda"}, env: files{"CONDA_PREFIX": "$P/.pixi/envs/cuda"}, own: envs + "cuda"},
		{name: "pixi detached", tree: files{"pixi.lock": "", envs: "-> $HOME/r", "~/r/default": "conda"}, own: envs + "default", pointer: envs},
		{name: "pixi not installed", tree: files{"pyproject.toml": "[tool.pixi.workspace]"}, fault: locate.NotCreated, fix: "pixi install --manifest-path $P/pyproject.toml --environment default"},
		{name: "pixi without Python", tree: files{"pixi.toml": "", envs + "default/conda-meta/history": ""}, skipped: []string{envs + "default"}},
		{name: "a pixi package", tree: files{"pixi.toml": "[workspace]", envs + "default": "conda", "a/pixi.toml": "[package]"}, from: "a", own: envs + "default"},
	})
}

func TestPyenv(t *testing.T) {
	t.Parallel()
	const file, v = ".python-version", "~/.pyenv/versions/"
	installed := func(more files) files {
		more[v+"3.12.9"], more[v+"3.12.10"], more[v+"3.1.5"] = "base 3.12.9", "base 3.12.10", "base 3.1.5"
		more[v+"3.12.9/envs/web"], more[v+"web"], more["~/other"] = "venv", "-> 3.12.9/envs/web", "venv"
		return more
	}
	other := files{"VIRTUAL_ENV": "$HOME/other"}
	check(t, []scenario{
		{name: "without pyenv", tree: files{file: "3.12"}},
		{name: "the newest of a prefix", tree: installed(files{file: "3.12\n"}), fallback: v + "3.12.10", manager: locate.Pyenv},
		{name: "a prefix is whole numbers", tree: installed(files{file: "3.1"}), fallback: v + "3.1.5"},
		{name: "the first that is installed", tree: installed(files{file: "# ours\n3.7\n3.12.9\n"}), fallback: v + "3.12.9"},
		{name: "as PowerShell writes it", tree: installed(files{file: "\xff\xfew\x00e\x00b\x00\r\x00\n\x00"}), own: v + "web"},
		{name: "system", tree: installed(files{file: "system"})},
		{name: "PYENV_VERSION", tree: installed(files{file: "3.12"}), env: files{"PYENV_VERSION": "3.1.5:3.12"}, fallback: v + "3.1.5"},
		{name: "Windows", os: host.Windows, tree: files{file: "3.12.4", "~/.pyenv/pyenv-win/versions/3.12.4": "base"}, fallback: "~/.pyenv/pyenv-win/versions/3.12.4"},
		{name: "a version yields to an activated environment", tree: installed(files{file: "3.12"}), env: other, fallback: "~/other"},
		{name: "and to a sub-project", tree: installed(files{file: "3.12", "api/.venv": "venv"}), own: "api/.venv"},
		{name: "and to the folder above", tree: installed(files{"a/" + file: "3.12", ".venv": "venv"}), from: "a", own: ".venv"},
		{name: "but hides no missing environment", tree: installed(files{file: "3.12", "uv.lock": ""}), fault: locate.NotCreated},
		{name: "a virtualenv does not yield", tree: installed(files{file: "web"}), env: other, own: v + "web"},
		{name: "a path", tree: installed(files{file: "../../other"}), own: "~/other", pointer: file},
		{name: "version not installed", tree: installed(files{file: "3.7"}), fault: locate.NotCreated, fix: "(cd $HOME/.pyenv && pyenv install 3.7)"},
		{name: "virtualenv not created", tree: installed(files{file: "api"}), env: other, fault: locate.NotCreated, fix: "(cd $HOME/.pyenv && pyenv virtualenv 3.12.10 api)"},
	})
}

func TestDirenvAndMise(t *testing.T) {
	t.Parallel()
	const layout = ".direnv/python-3.12"
	check(t, []scenario{
		{name: "layout", tree: files{".envrc": "layout python3\r\n", layout: "venv", "venv": "venv"}, own: layout, manager: locate.Direnv},
		{name: "never loaded", tree: files{".envrc": "layout python"}, fault: locate.NotCreated},
		{name: "not for Python", tree: files{".envrc": "# layout python\nlayout node"}},
		{name: "VIRTUAL_ENV", tree: files{".envrc": "export VIRTUAL_ENV=\"$PWD/a b/c\" # here\nlayout python", "a b/c": "venv"}, own: "a b/c", pointer: ".envrc"},
		{name: "sources activate", tree: files{".envrc": "source ~/e/bin/activate", "~/e": "venv"}, own: "~/e", pointer: ".envrc"},
		{name: "computed", tree: files{".envrc": "VIRTUAL_ENV=$(pick)\nlayout python"}, skipped: []string{".envrc"}},
		{name: "kept elsewhere, and loaded", tree: files{".envrc": "layout python", "~/e": "venv"}, env: files{"DIRENV_DIR": "-$P", "VIRTUAL_ENV": "$HOME/e"}, own: "~/e"},

		{name: "mise table", tree: files{"mise.toml": "[env]\n_.python.venv = { path = '{{ config_root }}/a/b' }", "a/b": "venv", ".venv": "venv"}, own: "a/b", pointer: "mise.toml", manager: locate.Mise},
		{name: "mise string", tree: files{".config/mise.toml": "[[env]]\nA = 1\n[[env]]\n_.python.venv = '.venv'", ".venv": "venv"}, own: ".venv"},
		{name: "mise not created", tree: files{"mise.toml": "env._.python.venv = 'e'"}, fault: locate.NotCreated, fix: "python3 -I -m venv $P/e"},
		{name: "mise activating uv's", tree: files{"mise.toml": "env._.python.venv = '.venv'", "uv.lock": ""}, fault: locate.NotCreated, fix: "uv sync --project $P"},
		{name: "mise template", tree: files{"mise.toml": "env._.python.venv = '{{exec(command=\"x\")}}'"}, skipped: []string{"mise.toml"}},
		{name: "mise's Python", tree: files{"mise.toml": "tools.python = ['3.12', '3.11']", "~/.local/share/mise/installs/python/3.12": "base"}, fallback: "~/.local/share/mise/installs/python/3.12"},
	})
}
