package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/probetest"
)

func wantGone(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if host.Exists(path) {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestUninstallEndsEveryConnectionInEveryProject(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	fakeClaudeMCP(t, box)
	fakeCodexMCP(box)
	box.Write(box.Home+"/refuse", "nothing")
	second := filepath.Dir(filepath.Dir(box.Write("../second/"+cursorServers, ownServers)))
	state := box.Write(box.Home+"/.claude.json", `{"mcpServers": {}, "projects": {"`+second+`": `+ownServers+`}}`)
	box.Write(box.Home+"/.codex/config.toml", "a = 1\n")
	box.Write(projectFile, `{"expose": ["json"]}`)
	const teammates = `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"]}}}`
	box.Write(".gemini/settings.json", teammates)
	box.Write(filepath.Join(box.Host().CacheDir(), "scans", "x"), "")
	project := probetest.Snapshot(t, box.Path(".gemini"))
	for _, line := range []string{
		"cursor", "vscode", "claude-code", "claude-code --shared", "claude-code --global", "cursor --global", "codex", "claude-desktop",
		"cursor --project " + second, "claude-code --project " + second,
	} {
		exits(t, box, 0, append([]string{"connect", "--yes"}, strings.Fields(line)...)...)
	}
	box.Setenv("GEMINI_CLI_HOME", box.Root+"/gemini")
	exits(t, box, 0, "connect", "gemini", "--global")
	box.Setenv("GEMINI_CLI_HOME", "")
	overflowHistory(t, box)

	before := probetest.Snapshot(t, box.Root)
	said := exits(t, box, 0, "uninstall", "--dry-run") + exits(t, box, 1, "uninstall")
	if probetest.Snapshot(t, box.Root) != before {
		t.Fatal("something was changed without consent")
	}
	said += exits(t, box, 0, "uninstall", "--yes")
	wantSaid(t, said, "--yes", "Restore the earlier lcp entry of Cursor", "Gemini CLI still starts lcp-configure")
	if strings.Contains(said, "hunter2") {
		t.Errorf("a secret is shown:\n%s", said)
	}
	wantFile(t, box, filepath.Join(second, cursorServers), ownServers)
	wantFile(t, box, box.Home+"/.codex/config.toml", "a = 1\n")
	wantFile(t, box, projectFile, `{"expose": ["json"]}`)
	if text := box.Read(state); strings.Contains(text, "serve\"") || !strings.Contains(text, "hunter2") {
		t.Errorf("Claude Code has %s", text)
	}
	if probetest.Snapshot(t, box.Path(".gemini")) != project {
		t.Error("an entry that connect did not make was changed")
	}
	wantGone(t, box.Path(".cursor"), box.Path(".vscode"), box.Path(".mcp.json"), box.Home+"/.cursor", box.Root+"/gemini",
		filepath.Join(box.Host().UserConfigDir(), "Claude"), box.Host().DataDir(), box.Host().CacheDir())
	wantSaid(t, exits(t, box, 0, "uninstall"), "nothing to remove")
}

func TestUninstallStopsForAnEntryThatItCannotRestore(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(t *testing.T, box *probetest.Sandbox, file, backup string){
		"project deleted": func(t *testing.T, _ *probetest.Sandbox, file, _ string) {
			t.Helper()
			noError(t, os.RemoveAll(filepath.Dir(filepath.Dir(file))))
		},
		"entry replaced": func(_ *testing.T, box *probetest.Sandbox, file, _ string) {
			box.Write(file, `{"mcpServers": {"lcp": {"command": "other"}}}`)
		},
		"file malformed": func(_ *testing.T, box *probetest.Sandbox, file, _ string) { box.Write(file, "{oops") },
		"backup damaged": func(_ *testing.T, box *probetest.Sandbox, _, backup string) { box.Write(backup, "{") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			file := box.Write("../second/"+cursorServers, ownServers)
			exits(t, box, 0, "connect", "cursor", "--yes", "--project", "../second")
			backup := safefile.NewStore(box.Host()).Steps()[0].Backup
			box.Write(cursorServers, ownServers)
			exits(t, box, 0, "connect", "cursor", "--yes")
			exits(t, box, 0, "connect", "vscode")
			spoil(t, box, file, backup)

			wantSaid(t, exits(t, box, 1, "uninstall", "--dry-run"), backup)
			wantSaid(t, exits(t, box, 1, "uninstall", "--yes"), backup)
			wantFile(t, box, cursorServers, ownServers)
			wantSaid(t, box.Read(".vscode/mcp.json"), "serve")
			noError(t, os.Rename(backup, box.Root+"/saved"))
			exits(t, box, 0, "uninstall", "--yes")
			wantGone(t, box.Path(".vscode"), box.Host().DataDir())
		})
	}
}

func TestUninstallRestoresInAMovedProjectAndLeavesTheUsersOwnEntry(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	const own = `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"], "env": {"K": "1"}}}}`
	box.Write(cursorServers, own)
	exits(t, box, 0, "connect", "cursor", "--yes")
	renameProject(t, box)
	wantSaid(t, exits(t, box, 1, "uninstall", "--yes", "--project", box.Home), "--moved-from")
	exits(t, box, 0, "uninstall", "--yes")
	wantFile(t, box, cursorServers, own)
	wantGone(t, box.Host().DataDir())
}

func TestUninstallKeepsItsDataWhileThePluginIsInstalled(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	withPlugin(box, "lcp@lcp-configure", "{}")
	private := box.Write(filepath.Join(box.Host().DataDir(), "lcp", "pyvenv.cfg"), "")
	wantSaid(t, exits(t, box, 1, "uninstall", "--yes"), "cannot find claude")
	box.Script(filepath.Join(box.Bin, "claude"), "exit 0")
	wantSaid(t, exits(t, box, 1, "uninstall", "--yes"), "still there")
	wantFile(t, box, private, "")

	box.Script(filepath.Join(box.Bin, "claude"), `echo '{}' > "$HOME/.claude/plugins/installed_plugins.json"`)
	wantSaid(t, exits(t, box, 0, "uninstall", "--yes"), "Uninstall lcp@lcp-configure")
	wantGone(t, box.Host().DataDir())
}

func TestUninstallSaysThatATeamsEntryIsTracked(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	exits(t, box, 0, "connect", "cursor")
	box.Commit(cursorServers)
	wantSaid(t, strings.Join(strings.Fields(exits(t, box, 0, "uninstall", "--dry-run")), " "), "git tracks that file")
}
