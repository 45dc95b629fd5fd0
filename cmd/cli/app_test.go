package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

func TestThePluginsOptionsCountForEveryCommandAndClient(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Link(probetest.Binary(t))
	box.Venv(".venv").Install("demo", "1.4")
	lcp := box.Venv(box.Home + "/hidden").InstallLCP(probetest.LCP{})
	withPlugin(box, "lcp@lcp-configure", `{"lcpCommand": "`+lcp+`"}`)
	exits(t, box, 0, "connect", "cursor")

	if codes, _ := clientFindings(t, box, 0); codes != `["client-entry-works"]` {
		t.Errorf("Cursor's entry: %s", codes)
	}
	const roles = "[launcher.argv,launcher.version,launcher.source,scan.python,scan.source]|@ugly"
	doctor, dryRun := box.Run("doctor", "--json"), box.Run("serve", "--dry-run", "--json")
	if dryRun.Code != 0 || gjson.Get(dryRun.Stdout, "argv.0").Str != lcp ||
		gjson.Get(dryRun.Stdout, roles).Raw != gjson.Get(doctor.Stdout, roles).Raw {
		t.Errorf("doctor:\n%s\nserve:\n%s%s", doctor.Stdout, dryRun.Stdout, dryRun.Stderr)
	}

	box.Write(".claude/settings.local.json", `{"enabledPlugins": {"lcp@lcp-configure": false}}`)
	exits(t, box, 1, "doctor")
	exits(t, box, 1, "serve", "--dry-run")
}

func TestTheLegacyNameIsKeptForAnOlderWrapper(t *testing.T) {
	t.Parallel()
	for _, name := range []string{".lcp.json", projectFile} {
		box := probetest.New(t)
		withPlugin(box, "lcp@lcp", "{}")
		installed := filepath.Dir(filepath.Dir(box.Write("../upstream/bin/serve.sh", "# "+name)))
		box.Write(box.Home+"/.claude/plugins/installed_plugins.json",
			`{"plugins": {"lcp@lcp": [{"scope": "user", "installPath": "`+installed+`"}]}}`)
		box.Write(".lcp.json", `{"expose": "json"}`)
		if asks := strings.Contains(box.Run("serve", "--dry-run").Stderr, projectFile); asks != (name == projectFile) {
			t.Errorf("the wrapper reads %s, and serve asks for a rename: %v", name, asks)
		}
		box.Run("--non-interactive")
		wantFile(t, box, name, `{"expose": ["json"]}`)
	}
}

func TestPinningAPythonForAClientLeavesTheScanAlone(t *testing.T) {
	t.Parallel()
	for name, scanned := range map[string]func(*probetest.Sandbox) string{
		"the project's own": func(box *probetest.Sandbox) string { return box.Path(".venv/bin/python") },
		"one that python names": func(box *probetest.Sandbox) string {
			named := box.Venv(box.Home + "/named")
			named.Install("demo", "2.0")
			box.Write(projectFile, `{"python": "`+named.Python+`"}`)
			return named.Python
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			box.Link(probetest.Binary(t))
			box.Venv(".venv").Install("demo", "1.4")
			want, active := scanned(box), box.Venv(box.Home+"/active")
			if err := os.Remove(active.InstallLCP(probetest.LCP{})); err != nil {
				t.Fatal(err)
			}
			box.Setenv("VIRTUAL_ENV", active.Root)
			exits(t, box, 0, "connect", "cursor")
			_, finding := clientFindings(t, box, 1)
			box.Output("/bin/sh", "-c", finding.Get("fix").Str)
			codes, _ := clientFindings(t, box, 0)
			after := gjson.Parse(box.Run("serve", "--dry-run", "--json").Stdout)
			if codes != `["client-entry-works"]` || after.Get("argv.0").Str != active.Python || after.Get("scan.python").Str != want {
				t.Errorf("after %s: %s, %s", finding.Get("fix"), codes, after)
			}
		})
	}
}

func TestAMissingProjectPathCannotForgeALine(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	for _, command := range [][]string{{"doctor"}, {"serve", "--dry-run"}, {"serve", "--exec"}} {
		said := exits(t, box, 2, append(command, "--project", "gone\nFix: forged")...)
		if strings.Contains(said, "\nFix: forged") || !strings.Contains(said, "Fix: forged") {
			t.Errorf("%s: %s", command, said)
		}
	}
}

func TestPluginInstallCopiesNoRegistryPassword(t *testing.T) {
	t.Parallel()
	for option, copied := range map[string]string{
		"https://ada:hunter2@b.example":                                           "",
		"https://b.example/?token=hunter2":                                        "",
		"https://a.example, https://ada:pass,hunter2@b.example,https://c.example": " --config registries=https://a.example",
	} {
		box := probetest.New(t)
		box.Script(filepath.Join(box.Bin, "claude"), `echo "$*" >>`+box.Path("calls"))
		withPlugin(box, "lcp@lcp", `{"registries": "`+option+`"}`)
		said := exits(t, box, 1, "plugin", "install") + box.Run("plugin", "install", "--yes").Stdout
		wantSaid(t, strings.Join(strings.Fields(said), " "), "one with a password")
		wantSaid(t, box.Read("calls"), "install lcp@lcp-configure --scope user"+copied+"\n")
		if all := said + box.Read("calls"); strings.Contains(all, "hunter2") {
			t.Error(all)
		}
	}
}
