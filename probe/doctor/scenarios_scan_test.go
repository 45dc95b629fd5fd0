package doctor_test

import (
	"os"
	"path/filepath"

	"lcp-configure/config"
	"lcp-configure/probe/probetest"
)

var scanScenarios = []scenario{
	{code: "env-not-created", severity: fails, fixHas: "uv sync", build: func(w *fixture) {
		w.remove(".venv")
		w.Write("pyproject.toml", "[project]\nname = \"app\"\n")
		w.Write("uv.lock", "version = 1\n")
	}},
	{code: "env-base-deleted", severity: fails, build: func(w *fixture) {
		w.PathPython()
		w.venv.InstallLCP(lcp2)
		w.remove(w.venv.Python)
		w.must(os.Symlink(w.home("gone/bin/python3"), w.venv.Python))
	}},
	{code: "env-base-upgraded", severity: fails, fixHas: "-m venv --clear", build: func(w *fixture) {
		w.must(os.Rename(filepath.Dir(w.venv.Site), w.Path(".venv/lib/python3.6")))
		w.Write(".venv/pyvenv.cfg", "home = /usr/bin\nversion = 3.6.9\n")
	}},
	{code: "env-no-interpreter", severity: fails, fixHas: "-m venv", build: func(w *fixture) { w.remove(".venv/bin") }},
	{code: "env-dangling-link", severity: fails, fixHas: "-m venv", build: func(w *fixture) {
		w.remove(".venv")
		w.must(os.Symlink(w.home("gone"), w.Path(".venv")))
	}},
	{code: "env-base-deleted", variant: "with the user's files", severity: fails, build: func(w *fixture) {
		w.PathPython()
		w.Write(".venv/.DS_Store", "")
		w.Write(".venv/notes.txt", "mine")
		w.loseBasePython(w.venv)
	}, after: func(w *fixture) {
		w.Output(w.venv.Python, "-c", "import demo")
		wantText(w, ".venv/notes.txt", "mine")
	}},
	{code: "env-other-machine", severity: fails, says: "made on Windows", build: func(w *fixture) {
		w.PathPython()
		w.remove(".venv")
		w.Write(".venv/Scripts/python.exe", "MZ")
		w.Write(".venv/pyvenv.cfg", windowsPyvenv)
	}, after: func(w *fixture) { wantText(w, ".venv/pyvenv.cfg", windowsPyvenv) }},
	{code: "env-stray", variant: "with the user's files", severity: warns, build: func(w *fixture) {
		w.venv.Uninstall("demo")
		w.Write(".venv/pyvenv.cfg", w.Read(".venv/pyvenv.cfg")+"uv = 0.12.0\n")
		w.Write(".venv/notes.txt", "mine")
		w.Venv("venv").Install("demo", "1.0")
	}, after: func(w *fixture) { wantText(w, ".venv/notes.txt", "mine") }},
	{code: "sub-project", severity: notes, says: "Sub-project", build: func(w *fixture) {
		w.remove(".venv")
		for _, part := range []string{"api", "worker"} {
			w.Write(part+"/pyproject.toml", "[project]\nname = \""+part+"\"\n")
			w.Venv(part + "/.venv")
		}
	}},
	{code: "env-not-created", variant: "in one sub-project", severity: warns, says: "worker", fixHas: "uv sync", build: func(w *fixture) {
		w.Write("worker/uv.lock", "version = 1\n")
	}},
	{code: "env-drift", severity: warns, says: "has demo 1.0, not 2.0", fixHas: "uv sync", build: func(w *fixture) {
		w.Write("pyproject.toml", "[project]\nname = 'app'\ndependencies = ['demo']\n")
		w.Write("uv.lock", "[[package]]\nname = 'demo'\nversion = '2.0'\n")
	}},
	{code: "env-fallback", severity: notes, says: "fits", build: func(w *fixture) {
		w.remove(".venv")
		w.Write("requirements.txt", "demo==1.0\n")
		other := w.Venv(w.home("other"))
		other.Install("demo", "1.0")
		w.Setenv("VIRTUAL_ENV", other.Root)
	}},
	{code: "env-rivals", severity: notes, says: "py312", build: func(w *fixture) {
		w.remove(".venv")
		w.Venv("py311")
		w.Venv("py312")
	}},
	{code: "env-stray", severity: warns, build: func(w *fixture) {
		w.venv.Uninstall("demo")
		w.Write(".venv/pyvenv.cfg", w.Read(".venv/pyvenv.cfg")+"uv = 0.12.0\n")
		w.Venv("venv").Install("demo", "1.0")
	}},
	{code: "env-activated-elsewhere", severity: warns, build: func(w *fixture) { w.Setenv("VIRTUAL_ENV", w.Venv(w.home("other")).Root) }},
	{code: "source-skipped", severity: notes, build: func(w *fixture) {
		w.Write("pyproject.toml", "[project\n")
		w.editorWrites("[project]\n")
	}},
	{code: "no-project-environment", severity: notes, build: func(w *fixture) { w.remove(".venv") }},
	{code: "shared-manifest-cache", severity: notes, build: func(w *fixture) {
		w.Write(w.home(".lcp/cache/demo/7.0.lcp.json"), "{}")
		w.options.Verbose = true
	}},
	{code: "scan-python-missing", severity: fails, build: func(w *fixture) { w.setting("scan_python", w.home("gone/bin/python")) }},
	{
		code: "scan-python-missing", variant: "python has both roles", severity: fails,
		build: func(w *fixture) { w.setting("python", w.home("gone/bin/python")) },
	},
	{code: "scan-python-failed", severity: fails, says: "no licence", build: func(w *fixture) {
		w.setting("scan_python", w.Script(w.home("bin/python"), "echo no licence >&2; exit 1"))
	}},
	{code: "scan-python-too-old", variant: "degraded", severity: warns, build: scanPythonClaims("3, 9, 18")},
	{code: "scan-python-too-old", variant: "failing", severity: fails, build: scanPythonClaims("3, 7, 17")},
	{code: "scan-python-too-old", variant: "the project's own", severity: warns, build: func(w *fixture) {
		w.PathPython()
		w.venv.AtStart("import sys; sys.version_info = (3, 9, 18, 'final', 0)")
	}},
	{code: "scan-python-failed", variant: "the project's own", severity: fails, build: func(w *fixture) {
		w.PathPython()
		w.venv.AtStart("import os; os._exit(3)")
	}},
	{code: "python-overrides-project", severity: fails, after: leaves(config.KeyScanPython, ".venv/bin/python"), build: func(w *fixture) {
		w.setting("python", w.global.Python)
	}},
	{code: "scan-not-proven", severity: notes, build: func(w *fixture) { w.venv.Uninstall("demo") }},
	{
		code: "scan-not-proven", variant: "an odd package", severity: notes, says: "trouble of its own",
		build: func(w *fixture) { w.install("demo", "raise OSError('no GPU')") },
	},
	{code: "scan-wrong-environment", severity: fails, build: func(w *fixture) {
		w.global.Install("demo", "7.0")
		w.command(`[ "$1" = --version ] && exec lcp --version; exec lcp serve-all --no-cache`)
	}},
	{
		code: "scan-wrong-environment", variant: "behind a package that both have", severity: fails, says: "does not scan",
		build: func(w *fixture) {
			w.venv.Install("in-both", "1.0")
			w.global.Install("in-both", "1.0")
			w.command(`[ "$1" = --version ] && exec lcp --version; exec lcp serve-all --no-cache`)
		},
	},
	{code: "scan-failed", severity: fails, says: "prints as it starts", build: func(w *fixture) {
		w.venv.AtStart("print('corp')")
		w.editorWrites("")
	}},
	{code: "scan-ends-server", severity: warns, says: "exit status 3", fixHas: "--upgrade lcp", build: func(w *fixture) {
		w.venv.InstallLCP(lcp1)
		w.install("aborts", "import os; os._exit(3)")
		w.config(`{"expose": ["aborts", "demo"]}`)
	}},
	{code: "scan-timeout", severity: fails, after: leaves(config.KeyScanTimeout, "120"), build: configured(`{"scan_timeout": 0.0001}`)},
	{code: "pythonpath-hides-package", severity: warns, says: "hides demo 1.0", build: func(w *fixture) {
		w.Setenv("PYTHONPATH", filepath.Dir(w.Write(w.home("extra/demo.py"), "")))
	}},
	{code: "project-file-shadows", severity: notes, says: "typing.py", build: func(w *fixture) { w.Write("typing.py", "") }},
	{code: "project-file-shadows", severity: notes, says: "demo.py", build: func(w *fixture) { w.Write("demo.py", "") }},
	{code: "project-file-shadows", severity: notes, says: "lcp.py", build: func(w *fixture) { w.Write("lcp.py", "") }},
}

// scanPythonClaims configures an interpreter that gives another version, since old ones are rarely installed.
func scanPythonClaims(version string) func(*fixture) {
	return func(w *fixture) {
		old := w.Venv(w.home("old"))
		old.AtStart("import sys; sys.version_info = (" + version + ", 'final', 0)")
		w.setting("scan_python", old.Python)
	}
}

const windowsPyvenv = "home = C:\\Python312\nversion = 3.12.4\n"

func (w *fixture) loseBasePython(venv *probetest.Venv) {
	w.remove(venv.Python)
	w.must(os.Symlink(w.home("gone/bin/python3"), venv.Python))
}

func wantText(w *fixture, path, want string) {
	if got := w.Read(path); got != want {
		w.t.Errorf("%s holds %q, want %q", path, got, want)
	}
}
