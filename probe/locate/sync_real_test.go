//go:build real

package locate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/probe/locate"
	"lcp-configure/probe/probetest"
)

// Each project is repaired from a fresh clone, drifts, and is synced, all by the scripts that we give.
func TestRealScriptsCreateAndSyncAnEnvironment(t *testing.T) {
	t.Parallel()
	const hatchProject = "[project]\nname = \"app\"\nversion = \"1\"\ndependencies = [\"demo==1.0\"]\n"
	for name, c := range map[string]struct {
		programs   []string
		file, text string
		lock       string
	}{
		"pip":            {file: "requirements.txt", text: "demo==1.0\n"},
		"pip, pyproject": {file: "pyproject.toml", text: hatchProject},
		"uv pip":         {programs: []string{"uv"}, file: "requirements.txt", text: "demo==1.0\n"},
		"uv":             {programs: []string{"uv"}, file: "pyproject.toml", text: uvProject, lock: "uv lock"},
		"Poetry":         {programs: []string{"poetry"}, file: "pyproject.toml", text: poetry, lock: "poetry lock; poetry env remove --all"},
		"PDM":            {programs: []string{"pdm"}, file: "pyproject.toml", text: pdm, lock: "pdm lock; rm -rf .venv .pdm-python"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t, c.programs...)
			l.Write(c.file, strings.ReplaceAll(c.text, "$WHEEL", l.wheel))
			if c.lock != "" {
				l.sh(".", c.lock)
			}
			l.repair(".", locate.NotCreated)
			p := locate.Find(l.Host(), l.Project)
			if p.Own == nil || p.Drift(l.Host(), *p.Own) != nil {
				t.Fatalf("after the repair: own %+v, fault %+v", p.Own, p.Fault)
			}
			site, newer := p.Own.SitePackages()[0], probetest.Wheel(t, t.TempDir(), probetest.Package{Name: "demo", Version: "2.0"})
			extra := probetest.Wheel(t, t.TempDir(), probetest.Package{Name: "extra"})
			l.Output(probetest.BasePython(t), "-m", "pip", "--python", p.Own.Python, "install", newer, extra)
			if name == "PDM" { // it locks a local wheel by its path, so only its absence is drift
				must(t, os.RemoveAll(filepath.Join(site, "demo-2.0.dist-info")))
			}
			drift := p.Drift(l.Host(), *p.Own)
			if drift == nil {
				t.Fatal("demo 2.0 is no drift")
			}
			l.sh("src/deep", drift.Sync.Line(l.Host().OS))
			if _, err := os.Stat(filepath.Join(site, "extra")); err != nil || p.Drift(l.Host(), *p.Own) != nil {
				t.Errorf("after %s: drift %+v; the extra package: %v", drift.Sync.Line(l.Host().OS), p.Drift(l.Host(), *p.Own), err)
			}
		})
	}
}
