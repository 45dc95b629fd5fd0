//go:build real

package doctor_test

import (
	"path/filepath"
	"testing"

	"lcp-configure/config"
)

// realWorld has the real lcp in the project's .venv, and demo as the one exposed library.
func realWorld(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.withoutGlobal()
	w.remove(".venv")
	w.venv = w.RealVenv(".venv")
	w.venv.Install("demo", "1.0")
	return w
}

func TestRealLCPIsProven(t *testing.T) {
	t.Parallel()
	w := realWorld(t)
	if report := w.diagnose(); len(report.Findings) > 0 || report.Proof.Library == "" {
		t.Errorf("with no config, got %s", dump(report))
	}
	w.config(exposeDemo)
	if report := w.diagnose(); len(report.Findings) > 0 || report.Proof.Library != "demo" || report.Proof.Version != "1.0" {
		t.Errorf("got %s", dump(report))
	}
}

func TestRealFaultsAreNamedAndMended(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{code: "launcher-missing", severity: warns, build: func(w *world) { w.setting("command", w.home("gone/lcp")) }},
		{code: "scan-python-missing", severity: fails, build: func(w *world) { w.setting("scan_python", w.home("gone/bin/python")) }},
		{code: "config-syntax", severity: fails, after: keepsExpose, build: configured(`{"expose": ["demo"]`)},
		{code: "fastmcp-setting", severity: fails, build: func(w *world) { w.Setenv("FASTMCP_LOG_LEVEL", "loud") }},
		{code: "dotenv-fastmcp", severity: notes, unrun: ".env", build: func(w *world) { w.Write(".env", "FASTMCP_TRANSPORT=http\n") }},
		{code: "variable-breaks-python", severity: warns, build: func(w *world) {
			w.Setenv("PYTHONPATH", filepath.Dir(w.Write(w.home("old/pydantic.py"), "")))
		}},
		{code: "lcp-damaged", severity: fails, says: "FastMCP", unrun: "--force-reinstall", build: func(w *world) {
			w.Write(filepath.Join(w.venv.Site, "fastmcp.py"), "")
		}},
		{code: "stdout-noise", severity: warns, says: "corp", build: func(w *world) {
			w.Write(filepath.Join(w.venv.Site, "sitecustomize.py"), `print("corp", end="", flush=True)`)
			w.editorWrites("")
		}},
		{code: "name-not-importable", severity: warns, after: leaves(config.KeyExpose, "yaml"), build: func(w *world) {
			w.venv.InstallPackage(pyYAML)
			w.config(`{"expose": ["PyYAML"]}`)
		}},
		{code: "library-import-fails", severity: fails, says: "its_dependency", unrun: "needy==1.0", build: asking("needy", func(w *world) {
			w.install("needy", "import its_dependency")
		})},
		{code: "library-not-installed", severity: fails, unrun: "install absent", build: asking("absent")},
	} {
		t.Run(string(s.code), func(t *testing.T) {
			t.Parallel()
			s.play(realWorld(t))
		})
	}
}
