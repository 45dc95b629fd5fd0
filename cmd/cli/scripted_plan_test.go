package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// uvClone is a uv project with no environment, on a machine with no lcp. Its uv logs each sync and install.
func uvClone(t *testing.T, beforeSync string) (box *probetest.Sandbox, log string) {
	t.Parallel()
	box = probetest.New(t)
	box.Write("pyproject.toml", "[project]\nname = \"shop\"\ndependencies = [\"demo\", \"PyYAML\"]\n")
	box.Write("uv.lock", "version = 1\n")
	ready := box.Venv("../ready")
	ready.Install("demo", "1.4")
	ready.Install("indirect", "1.0")
	ready.InstallPackage(probetest.Package{Name: "PyYAML", Import: "yaml"})
	lcp := box.Venv("../fetched").InstallLCP(probetest.LCP{})
	log = box.Write("../log", "")
	box.Script(filepath.Join(box.Bin, "uv"), `case $1 in
sync) echo sync >>`+log+"\n"+beforeSync+"\ncp -R "+ready.Root+" "+box.Path(".venv")+`;;
tool) echo install >>`+log+"; ln -s "+lcp+" "+box.Bin+`;;
*) echo 'lcp was not found in the cache; network connectivity is disabled' >&2; exit 1;;
esac`)
	return box, log
}

func TestSyncAndInstallSetUpAFreshCloneOnce(t *testing.T) {
	box, log := uvClone(t, "")
	scripted(t, box, 1)
	if kinds := scripted(t, box, 1, "--sync", "--install", "--dry-run").Get("changes.#.kind|@ugly").Raw; kinds != `["synced","installed"]` {
		t.Errorf("a dry run lists %s", kinds)
	}
	wantFile(t, box, log, "")
	for range 2 {
		scripted(t, box, 0, "--sync", "--install", "--scan-python", ".venv")
	}
	wantFile(t, box, log, "sync\ninstall\n")
}

func TestInstallWorksWhileTheEnvironmentIsMissingAndSyncsNothing(t *testing.T) {
	box, log := uvClone(t, "")
	if report := scripted(t, box, 1, "--install"); !hasFinding(report, "env-not-created") || !report.Get("launcher.argv").Exists() {
		t.Errorf("got %s", report.Raw)
	}
	wantFile(t, box, log, "install\n")
}

func TestAFailedSyncGivesItsCause(t *testing.T) {
	box, _ := uvClone(t, "echo no solution found >&2; exit 1")
	wantSaid(t, scripted(t, box, 1, "--sync").Get(`findings.#(code=="sync-failed").message`).Str, "no solution found")
}

func TestSyncDeletesNoEnvironment(t *testing.T) {
	box, log := uvClone(t, "")
	python := box.Venv(".venv").Python
	if err := os.Remove(python); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("/gone/python", python); err != nil {
		t.Fatal(err)
	}
	result := box.Run("--non-interactive", "--sync")
	if result.Code != 1 || !strings.Contains(result.Stderr, "--sync deletes no environment") {
		t.Errorf("got %+v", result)
	}
	wantFile(t, box, log, "")
}

func TestExposeDeclaredWritesImportNames(t *testing.T) {
	box, _ := uvClone(t, "")
	wantSaid(t, scripted(t, box, 1, "--expose-declared").Get("error").Str, "--sync")
	scripted(t, box, 0, "--sync", "--install", "--expose-declared", "--expose", "json", "--expose", "demo")
	const want = `{"expose":["demo","yaml","json"]}`
	written := func() string { return gjson.Get(box.Read(projectFile), "@ugly").Raw }
	if written() != want {
		t.Errorf("wrote %s", written())
	}
	for dependencies, cause := range map[string]string{`"demo", "absent"`: "absent", "": "declares no dependency"} {
		box.Write("pyproject.toml", "[project]\nname = \"shop\"\ndependencies = ["+dependencies+"]\n")
		wantSaid(t, scripted(t, box, 1, "--expose-declared").Get("error").Str, cause)
		if written() != want {
			t.Errorf("with %s, wrote %s", dependencies, written())
		}
	}
}

func TestAnInstallThatTurnedOutTooOldIsNotRecommendedAgain(t *testing.T) {
	box, log := uvClone(t, "")
	old := box.Venv(filepath.Join(box.Home, ".local/share/uv/tools/lcp"))
	box.Write(filepath.Join(old.Root, "uv-receipt.toml"), "")
	old.InstallLCP(probetest.LCP{Release: probetest.V1})
	box.Write(filepath.Join(box.Bin, "uv"), strings.Replace(box.Read(filepath.Join(box.Bin, "uv")), "ln -s", "true", 1))
	for range 2 {
		report := scripted(t, box, 1, "--sync", "--install")
		wantSaid(t, report.Get(`findings.#(code=="lcp-too-old").fix`).Str, "uv add --dev lcp")
	}
	wantFile(t, box, log, "sync\ninstall\n")
}
