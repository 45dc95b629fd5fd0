//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"lcp-configure/plugin"
	"lcp-configure/probe/probetest"
)

// fakeClaude records installs and uninstalls as Claude Code does, and notes calls that overlap.
func fakeClaude(box *probetest.Sandbox) {
	box.Write(box.Home+"/.claude/plugins/installed_plugins.json", "{}")
	box.Setenv("MANIFEST", filepath.Join(plugin.Folder(box.Host()), plugin.Dir, ".claude-plugin/plugin.json"))
	box.Script(filepath.Join(box.Bin, "claude"), `PATH=/usr/bin:/bin
cd "$HOME/.claude"
mkdir running || touch overlapped
sleep 0.05
case "$2 $3" in
"marketplace add") echo '{"lcp-configure": {"source": {"path": "'"$4"'"}}}' >plugins/known_marketplaces.json ;;
"marketplace remove") rm plugins/known_marketplaces.json ;;
install*)
	echo '{"plugins": {"lcp@lcp-configure": [{'"$(grep '"version"' "$MANIFEST")"' "scope": "user"}]}}' >plugins/installed_plugins.json
	echo '{"enabledPlugins": {"lcp@lcp-configure": true}}' >settings.json ;;
uninstall*) rm plugins/installed_plugins.json settings.json ;;
esac
rmdir running`)
}

func TestPluginInstallsAndUninstallsRunOneAtATime(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	fakeClaude(box)
	for _, verbs := range []string{"install install install", "uninstall install uninstall install", "install install", "uninstall uninstall"} {
		var commands []*exec.Cmd
		for verb := range strings.FieldsSeq(verbs) {
			commands = append(commands, box.Command("plugin", verb))
		}
		var running sync.WaitGroup
		for _, cmd := range commands {
			running.Go(func() {
				if result := box.Finish(cmd); result.Code != 0 {
					t.Errorf("%s: %+v", verbs, result)
				}
			})
		}
		running.Wait()
	}
	if left := probetest.Snapshot(t, box.Home); strings.Contains(left, "overlapped") || strings.Contains(left, "marketplace") {
		t.Errorf("left behind:\n%s", left)
	}
}

func replaceWithPipe(t *testing.T, box *probetest.Sandbox, path string) {
	t.Helper()
	if err := os.Remove(box.Write(path, "")); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mkfifo(box.Path(path), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestPluginInstallRepairsItsOwnFolder(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	fakeClaude(box)
	exits(t, box, 0, "plugin", "install")
	folder := plugin.Folder(box.Host())
	before := probetest.Snapshot(t, folder)
	for _, path := range []string{plugin.BinaryRecord, plugin.Dir + "/hooks/hooks.json", "stray", "../plugin.lock"} {
		replaceWithPipe(t, box, filepath.Join(folder, path))
	}
	shim, readme := filepath.Join(folder, plugin.ShimFile), filepath.Join(folder, plugin.Dir, "README.md")
	box.Finish(box.Program(shim, "hook", "pre-tool-use")) // must not block on the record
	if os.Chmod(shim, 0o644) != nil || os.Remove(readme) != nil || os.Symlink(box.Write("notes", "mine"), readme) != nil {
		t.Fatal("cannot damage the folder")
	}
	wantSaid(t, box.Run("doctor", "--json").Stdout, "plugin-outdated")
	exits(t, box, 0, "plugin", "install")
	if after := probetest.Snapshot(t, folder); after != before || box.Read("notes") != "mine" {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestPluginCommandsDoNotBlockOnPipes(t *testing.T) {
	t.Parallel()
	const data = ".local/share/lcp-configure/"
	for _, name := range []string{
		".claude.json", ".claude/settings.json", ".claude/plugins/installed_plugins.json", ".claude/plugins/known_marketplaces.json",
		"../project/.claude/settings.local.json", data + "marketplace", data + "plugin-receipt.json",
	} {
		box := probetest.New(t)
		box.Setenv("XDG_DATA_HOME", box.Home+"/.local/share")
		fakeClaude(box)
		box.Write(box.Home+"/.claude/plugins/known_marketplaces.json", `{"lcp-configure": {"source": {"repo": "a/b"}}}`)
		replaceWithPipe(t, box, filepath.Join(box.Home, name))
		wantSaid(t, exits(t, box, 1, "plugin", "install", "--yes"), filepath.Base(name))
		box.Run("plugin", "uninstall")
		box.Run("doctor")
	}

	box := probetest.New(t)
	fakeClaude(box)
	withDemo(box)
	exits(t, box, 0, "plugin", "install")
	replaceWithPipe(t, box, "binary")
	if err := plugin.For(box.Host().OS, box.Path("binary")).Write(plugin.Folder(box.Host())); err != nil {
		t.Fatal(err)
	}
	wantSaid(t, box.Run("doctor", "--json").Stdout, "plugin-outdated")
	replaceWithPipe(t, box, filepath.Join(box.Host().CacheDir(), "conversations"))
	for _, name := range []string{"session-start", "pre-tool-use"} {
		if got := box.Finish(fed(box.Command("hook", name), pythonWrite("x"))); got != (probetest.Result{}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
