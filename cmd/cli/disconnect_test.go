package cli_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/config/safefile"
	"lcp-configure/probe/probetest"
)

const (
	ownEntry   = `{"command": "uvx", "env": {"K": "hunter2"}}`
	ownServers = `{"mcpServers": {"lcp": ` + ownEntry + `}}`
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// overflowHistory makes more writes than a project's history keeps.
func overflowHistory(t *testing.T, box *probetest.Sandbox) {
	t.Helper()
	for i := range safefile.MaxSteps + 1 {
		noError(t, safefile.NewStore(box.Host()).Record(box.Project, "count", i, func() error { return nil }))
	}
}

func renameProject(t *testing.T, box *probetest.Sandbox) {
	t.Helper()
	noError(t, os.Rename(box.Project, box.Project+"-renamed"))
	box.Project += "-renamed"
}

// copyProject copies with cp, and then deletes the original, as a move to another disk does.
func copyProject(t *testing.T, box *probetest.Sandbox, flags string) {
	t.Helper()
	box.Output("cp", flags, box.Project, box.Project+"-copy")
	noError(t, os.RemoveAll(box.Project))
	box.Project += "-copy"
}

// fakeCodexMCP plays "codex mcp" on a file whose last table is lcp's.
func fakeCodexMCP(box *probetest.Sandbox) {
	box.Script(filepath.Join(box.Bin, "codex"), `file=$HOME/.codex/config.toml
kept=$(sed '/^\[mcp_servers.lcp/,$d' "$file"); echo "$kept" > "$file"
[ "$2" = remove ] || printf '[mcp_servers.lcp]\ncommand = "%s"\nargs = ["serve"]\n' "$5" >> "$file"`)
}

func wantRestored(t *testing.T, box *probetest.Sandbox, path string, args ...string) {
	t.Helper()
	said := exits(t, box, 0, append([]string{"disconnect"}, args...)...)
	text := box.Read(path)
	if local := gjson.Get(text, "projects").Map()[box.Project]; local.Exists() {
		text = local.Raw
	}
	if !strings.Contains(text, "hunter2") || strings.Contains(text, `"serve"`) {
		t.Errorf("%s holds %s after:\n%s", path, text, said)
	}
	if strings.Contains(said, "hunter2") {
		t.Errorf("a secret is shown:\n%s", said)
	}
}

func TestDisconnectRestoresTheDisplacedEntryWhateverHappenedSince(t *testing.T) {
	t.Parallel()
	for args, c := range map[string]struct{ path, text string }{
		"cursor":               {cursorServers, ownServers},
		"cursor --global":      {"~/" + cursorServers, ownServers},
		"vscode":               {".vscode/mcp.json", `{"servers": {"lcp": ` + ownEntry + `}}`},
		"gemini":               {".gemini/settings.json", ownServers},
		"gemini --global":      {"~/.gemini/settings.json", ownServers},
		"claude-desktop":       {"%/Claude/claude_desktop_config.json", ownServers},
		"claude-code --global": {"~/.claude.json", ownServers},
		"claude-code":          {"~/.claude.json", `{"projects": {"PROJECT": ` + ownServers + `}}`},
		"codex":                {"~/.codex/config.toml", "a = 1\n[mcp_servers.lcp]\ncommand = 'uvx'\n[mcp_servers.lcp.env]\nK = 'hunter2'\n"},
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			box, args := probetest.New(t), strings.Fields(args)
			fakeClaudeMCP(t, box)
			fakeCodexMCP(box)
			box.Write(box.Home+"/refuse", "nothing")
			path := strings.NewReplacer("~", box.Home, "%", box.Host().UserConfigDir()).Replace(c.path)
			box.Write(path, strings.ReplaceAll(c.text, "PROJECT", box.Project))
			connect := append([]string{"connect", "--yes"}, args...)
			exits(t, box, 0, connect...)
			overflowHistory(t, box)
			renameProject(t, box)
			box.Write(path, "\n"+box.Read(path))
			exits(t, box, 0, connect...)
			overflowHistory(t, box)
			wantRestored(t, box, path, args...)

			exits(t, box, 0, "undo")
			overflowHistory(t, box)
			wantRestored(t, box, path, args...)
			overflowHistory(t, box)
			for _, step := range safefile.NewStore(box.Host()).Steps() {
				if step.Keep {
					t.Errorf("%s is still kept", step.Backup)
				}
			}
		})
	}
}

func TestEachMovedProjectGetsItsOwnEntry(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	originals := map[string]string{}
	for _, name := range []string{"a", "b"} {
		box.Project = filepath.Join(box.Root, name)
		original := strings.Replace(ownServers, "uvx", name, 1)
		box.Write(cursorServers, original)
		exits(t, box, 0, "connect", "cursor", "--yes")
		copyProject(t, box, "-Rp")
		originals[box.Project] = original
	}
	for box.Project = range originals {
		exits(t, box, 0, "disconnect", "cursor")
		wantFile(t, box, cursorServers, originals[box.Project])
	}
}

func TestDisconnectDoesNotGuessWhetherAProjectWasMoved(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	first := box.Project
	box.Write(cursorServers, ownServers)
	exits(t, box, 0, "connect", "cursor", "--yes")
	copyProject(t, box, "-R")
	connected := box.Read(cursorServers)
	wantSaid(t, exits(t, box, 1, "disconnect", "cursor"), "--moved-from", first)
	exits(t, box, 1, "disconnect", "cursor", "--moved-from", "elsewhere")
	wantFile(t, box, cursorServers, connected)

	wantSaid(t, exits(t, box, 0, "disconnect", "cursor", "--yes"), "is kept")
	if text := box.Read(cursorServers); strings.Contains(text, "lcp") {
		t.Errorf("got %s", text)
	}
	wantRestored(t, box, cursorServers, "cursor", "--moved-from", first)
}

func TestDisconnectRestoresEntriesInReverseOrder(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Write(cursorServers, ownServers)
	exits(t, box, 0, "connect", "cursor", "--yes")
	const edited = `{"mcpServers": {"lcp": {"command": "lcp-configure", "args": ["serve"], "env": {"MINE": "1"}}}}`
	box.Write(cursorServers, edited)
	exits(t, box, 0, "connect", "cursor", "--yes")
	if said := exits(t, box, 0, "disconnect", "cursor"); strings.Contains(said, "Disconnected") {
		t.Error(said)
	}
	wantFile(t, box, cursorServers, edited)
	wantRestored(t, box, cursorServers, "cursor")
}

func TestDisconnectRestoresAnInlineCodexEntry(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	file := box.Write(box.Home+"/.codex/config.toml", `mcp_servers = { lcp = { command = "uvx", env = { K = "hunter2" } }, a = {} }`)
	box.Script(box.Bin+"/codex", `echo "mcp_servers = { lcp = { command = '$5', args = [\"serve\"] }, a = {} }" > `+file)
	exits(t, box, 0, "connect", "codex", "--yes")
	box.Write(file, "mcp_servers = { a = {} }\n")
	wantRestored(t, box, file, "codex")
}

// withUnlabelledBackups installs the backups that an earlier release wrote for four connections, and the files as it left them.
func withUnlabelledBackups(t *testing.T) *probetest.Sandbox {
	t.Helper()
	t.Parallel()
	box := probetest.New(t)
	fakeClaudeMCP(t, box)
	box.Write(box.Home+"/refuse", "nothing")
	history := filepath.Join(box.Host().DataDir(), "history", fmt.Sprintf("%x", sha256.Sum256([]byte(box.Project)))[:16])
	fixtures, _ := filepath.Glob("testdata/history-v1/*.json")
	for _, fixture := range fixtures {
		data, err := os.ReadFile(fixture)
		noError(t, err)
		text := strings.ReplaceAll(string(data), "/tmp/lcp-fixture", box.Root)
		box.Write(filepath.Join(history, filepath.Base(fixture)), text)
		record := gjson.Parse(text)
		after, err := base64.StdEncoding.DecodeString(record.Get("files.0.after").Str + record.Get("action.payload.after").Str)
		noError(t, err)
		if path := record.Get("files.0.to").Str; path != "" {
			noError(t, os.Chtimes(box.Write(path, string(after)), time.Time{}, record.Get("time").Time().Add(5*time.Millisecond)))
		} else {
			box.Write(box.Home+"/.claude.json", `{"mcpServers": {"lcp": `+string(after)+`}}`)
		}
	}
	return box
}

func clientFiles(box *probetest.Sandbox) map[string]string {
	return map[string]string{
		"cursor":               cursorServers,
		"gemini --global":      box.Home + "/.gemini/settings.json",
		"codex":                box.Home + "/.codex/config.toml",
		"claude-code --global": box.Home + "/.claude.json",
	}
}

func TestUnlabelledBackupsCanBeUndone(t *testing.T) {
	box := withUnlabelledBackups(t)
	for range clientFiles(box) {
		exits(t, box, 0, "undo")
	}
	for _, path := range clientFiles(box) {
		wantSaid(t, box.Read(path), "hunter2")
	}
}

func TestEntriesInUnlabelledBackupsSurvivePruningAndARename(t *testing.T) {
	box := withUnlabelledBackups(t)
	overflowHistory(t, box)
	renameProject(t, box)
	for args, path := range clientFiles(box) {
		wantRestored(t, box, path, strings.Fields(args)...)
	}
}
