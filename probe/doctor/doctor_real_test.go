//go:build real

package doctor_test

import (
	"path/filepath"
	"testing"

	"lcp-configure/config"
)

// realFixture has the real lcp in the project's .venv, and demo as the one exposed library.
func realFixture(t *testing.T) *fixture {
	t.Helper()
	w := newFixture(t)
	w.withoutGlobal()
	w.remove(".venv")
	w.venv = w.RealVenv(".venv")
	w.venv.Install("demo", "1.0")
	return w
}

func TestRealLCPIsProven(t *testing.T) {
	t.Parallel()
	w := realFixture(t)
	if report := w.diagnose(); len(report.Findings) > 0 || report.Proof.Library == "" {
		t.Errorf("with no config, got %s", dump(report))
	}
	w.config(exposeDemo)
	if report := w.diagnose(); len(report.Findings) > 0 || report.Proof.Library != "demo" || report.Proof.Version != "1.0" {
		t.Errorf("got %s", dump(report))
	}
}

func TestRealFaultsAreNamedAndFixed(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{code: "launcher-missing", severity: warns, build: func(w *fixture) { w.setting("command", w.home("gone/lcp")) }},
		{code: "scan-python-missing", severity: fails, build: func(w *fixture) { w.setting("scan_python", w.home("gone/bin/python")) }},
		{code: "config-syntax", severity: fails, after: keepsExpose, build: configured(`{"expose": ["demo"]`)},
		{code: "fastmcp-setting", severity: fails, fixHas: "install", build: func(w *fixture) { w.venv.AtStart(setsBadLogLevel) }},
		{code: "dotenv-fastmcp", severity: notes, fixHas: ".env", build: func(w *fixture) { w.Write(".env", "FASTMCP_TRANSPORT=http\n") }},
		{code: "variable-breaks-python", severity: warns, build: func(w *fixture) {
			w.Setenv("PYTHONPATH", filepath.Dir(w.Write(w.home("old/pydantic.py"), "")))
		}},
		{code: "lcp-damaged", severity: fails, says: "FastMCP", fixHas: "--force-reinstall", build: func(w *fixture) {
			w.Write(filepath.Join(w.venv.Site, "fastmcp.py"), "")
		}},
		{code: "stdout-noise", severity: warns, says: "corp", build: func(w *fixture) {
			w.Write(filepath.Join(w.venv.Site, "sitecustomize.py"), `print("corp", end="", flush=True)`)
			w.editorWrites("")
		}},
		{code: "name-not-importable", severity: warns, after: leaves(config.KeyExpose, "yaml"), build: func(w *fixture) {
			w.venv.InstallPackage(pyYAML)
			w.config(`{"expose": ["PyYAML"]}`)
		}},
		{
			code: "library-import-fails", severity: fails, says: "its_dependency", fixHas: "needy==1.0",
			build: asking("needy", func(w *fixture) {
				w.install("needy", "import its_dependency")
			}),
		},
		{code: "library-not-installed", severity: fails, fixHas: "install absent", build: asking("absent")},
	} {
		t.Run(string(s.code), func(t *testing.T) {
			t.Parallel()
			s.run(realFixture(t))
		})
	}
}
