package client_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safefile"
	"lcp-configure/plugin/client"
	"lcp-configure/probe/probetest"
)

const cursorFile = ".cursor/mcp.json"

func sandbox(t *testing.T) *probetest.Sandbox {
	t.Helper()
	t.Parallel()
	return probetest.Portable(t)
}

func named(name string) *client.Client {
	c, _ := client.Named(name)
	return c
}

func connect(t *testing.T, box *probetest.Sandbox, c *client.Client, global bool) *client.Plan {
	t.Helper()
	plan, err := c.Connect(box.Host(), box.Project, global)
	return apply(t, plan, err)
}

func disconnect(t *testing.T, box *probetest.Sandbox, c *client.Client, global bool) {
	t.Helper()
	plan, err := c.Disconnect(box.Host(), box.Project, client.DisconnectOptions{Global: global})
	apply(t, plan, err)
}

func apply(t *testing.T, plan *client.Plan, err error) *client.Plan {
	t.Helper()
	if err == nil {
		err = plan.Apply(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func inUTF16(text string) string {
	out := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func TestDisconnectRestoresTheOriginalBytes(t *testing.T) {
	t.Parallel()
	for name, original := range map[string]string{
		"empty":          "",
		"bare":           "{}",
		"no servers":     "{\n\t\"theme\": \"dark\"\n}\n",
		"empty servers":  "{\n  \"mcpServers\": {}\n}\n",
		"spaced servers": "{\"mcpServers\": {\n\n  }}",
		"neighbours":     "// mine\r\n{\r\n  \"mcpServers\": {\r\n    \"a\": {\"env\": {\"K\": \"${K}\"}}, // why\r\n  },\r\n}",
		"marked":         "\ufeff{\"mcpServers\":{\"a\":{}}}",
		"wide":           inUTF16("{\"mcpServers\":{\"é\":{}}}\r\n"),
		"replaced":       `{"mcpServers": {"lcp": { "command":"uvx" /* mine */ }, "z": {}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			box := sandbox(t)
			box.Write(cursorFile, original)
			connect(t, box, named("cursor"), false)
			if !strings.Contains(jsonc.Text([]byte(box.Read(cursorFile))), `"${workspaceFolder}"`) {
				t.Fatalf("not connected: %q", box.Read(cursorFile))
			}
			if connect(t, box, named("cursor"), false).Needed() {
				t.Error("connecting again changed something")
			}
			disconnect(t, box, named("cursor"), false)
			if diff := cmp.Diff(original, box.Read(cursorFile)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestConnectAndDisconnectEachFileClient(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name            string
		global          bool
		path, key, args string
	}{
		{"cursor", false, "project/.cursor/mcp.json", "mcpServers", `["serve","--project","${workspaceFolder}"]`},
		{"cursor", true, "home/.cursor/mcp.json", "mcpServers", `["serve","--project","${workspaceFolder}"]`},
		{"vscode", false, "project/.vscode/mcp.json", "servers", `["serve","--project","${workspaceFolder}"]`},
		{"vscode", true, "config/Code/User/mcp.json", "servers", `["serve","--project","${workspaceFolder}"]`},
		{"gemini", false, "project/.gemini/settings.json", "mcpServers", `["serve"]`},
		{"gemini", true, "home/.gemini/settings.json", "mcpServers", `["serve"]`},
		{"claude-desktop", false, "config/Claude/claude_desktop_config.json", "mcpServers", `["serve","--project","PROJECT"]`},
		{"claude-desktop", true, "config/Claude/claude_desktop_config.json", "mcpServers", `["serve"]`},
	} {
		t.Run(c.name+" "+c.path, func(t *testing.T) {
			box := sandbox(t)
			base, rest, _ := strings.Cut(c.path, "/")
			path := filepath.Join(map[string]string{"project": box.Project, "home": box.Home, "config": box.Host().UserConfigDir()}[base], rest)
			connect(t, box, named(c.name), c.global)

			entry := gjson.Get(box.Read(path), c.key+".lcp")
			if got := entry.Get("args|@ugly").Raw; got != strings.ReplaceAll(c.args, `"PROJECT"`, strconv.Quote(box.Project)) {
				t.Errorf("args are %s", got)
			}
			command := entry.Get("command").Str
			if _, err := os.Stat(command); base == "project" && command != "lcp-configure" || base != "project" && (err != nil || strings.Contains(command, "go-build")) {
				t.Errorf("the command is %s", command)
			}
			disconnect(t, box, named(c.name), c.global)
			if _, err := os.Stat(filepath.Dir(path)); err == nil {
				t.Errorf("%s was left behind", filepath.Dir(path))
			}
		})
	}
}

func TestDisconnectKeepsLaterEdits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ original, old, edit, want string }{
		"a new server":      {`{"a":1}`, `"lcp"`, `"b":{},"lcp"`, `{"a":1,"mcpServers":{"b":{}}}`},
		"our parent":        {`{"a":1}`, `1`, `2`, `{"a":2}`},
		"their parent":      {`{"a":1,"mcpServers":{}}`, `1`, `2`, `{"a":2,"mcpServers":{}}`},
		"a comment":         {`{"a":1}`, `"lcp"`, `/*mine*/"lcp"`, `{"a":1,"mcpServers":{/*mine*/}}`},
		"the earlier entry": {`{"a":1,"mcpServers":{"lcp":{"url":"u"}}}`, `1`, `2`, `{"a":2,"mcpServers":{"lcp":{"url":"u"}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			box := sandbox(t)
			box.Write(cursorFile, c.original)
			connect(t, box, named("cursor"), false)
			box.Write(cursorFile, strings.Replace(box.Read(cursorFile), c.old, c.edit, 1))
			disconnect(t, box, named("cursor"), false)
			if got := strings.Join(strings.Fields(box.Read(cursorFile)), ""); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestDisconnectFromAnotherProjectFindsTheOriginal(t *testing.T) {
	box := sandbox(t)
	const original = "\ufeff{\"mcpServers\": { },}"
	path := box.Write(filepath.Join(box.Host().UserConfigDir(), "Claude", "claude_desktop_config.json"), original)
	desktop := named("claude-desktop")
	connect(t, box, desktop, false)
	if text := box.Read(path); !gjson.Valid(text) || text[0] != '{' {
		t.Errorf("Claude Desktop cannot read %q", text)
	}
	box.Project = filepath.Dir(box.Write("../second/x", ""))
	if !connect(t, box, desktop, false).Conflict {
		t.Error("the first project's entry was no conflict")
	}
	disconnect(t, box, desktop, false)
	if got := box.Read(path); got != original {
		t.Errorf("got %q", got)
	}
	step, err := safefile.NewStore(box.Host()).Last(box.Project)
	if info, statErr := os.Stat(step.Backup); errors.Join(err, statErr) != nil || hosttest.OS != host.Windows && info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is not private: %v %v", err, info)
	}
}

func TestMalformedFilesAreNamedByLineAndLeftAlone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ client, path, text string }{
		"syntax":  {"cursor", "~/.cursor/mcp.json", "{\n\"k\": hunter2}"},
		"list":    {"gemini", "~/.gemini/settings.json", "{\n\"mcpServers\": [\"hunter2\"]}"},
		"root":    {"cursor", "~/.cursor/mcp.json", "\n\"hunter2\""},
		"comment": {"claude-desktop", "%/Claude/claude_desktop_config.json", "{\n// hunter2\n}"},
		"toml":    {"codex", "~/.codex/config.toml", "a = 1\nk = hunter2"},
		"state":   {"claude-code", "~/.claude.json", "{\n\"k\": \"hunter2"},
	} {
		t.Run(name, func(t *testing.T) {
			box := sandbox(t)
			box.Write(strings.NewReplacer("~", box.Home, "%", box.Host().UserConfigDir()).Replace(c.path), c.text)
			_, err := named(c.client).Connect(box.Host(), box.Project, true)
			if malformed, is := errors.AsType[*client.MalformedError](err); !is || malformed.Line != 2 || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestNoEntryNamesHomeOrAPathThatWouldExpand(t *testing.T) {
	box := sandbox(t)
	for _, name := range []string{"claude-code", "claude-desktop", "cursor", "vscode", "gemini"} {
		for _, dir := range []string{box.Home, hosttest.Path("/")} {
			if _, err := named(name).Connect(box.Host(), dir, false); !errors.Is(err, client.ErrNoProject) {
				t.Errorf("%s in %s: %v", name, dir, err)
			}
		}
	}
	if _, err := named("claude-desktop").Connect(box.Host(), box.Path("${x}"), false); err == nil {
		t.Error("a project that serve would take for a placeholder was accepted")
	}
	// The test binary is temporary, so its lasting path is in the data folder.
	if _, err := named("gemini").Connect(box.Host().With("HOME", box.Path("$me")).With("LOCALAPPDATA", box.Path("$me")), box.Project, true); err == nil {
		t.Error("a path that Gemini would expand was accepted")
	}
}

func TestAFileEditedAfterThePreviewIsNotOverwritten(t *testing.T) {
	box := sandbox(t)
	plan, err := named("cursor").Connect(box.Host(), box.Project, false)
	if err != nil {
		t.Fatal(err)
	}
	box.Write(cursorFile, "{}")
	if err := plan.Apply(t.Context()); !errors.Is(err, safefile.ErrChanged) || box.Read(cursorFile) != "{}" {
		t.Errorf("got %v and %s", err, box.Read(cursorFile))
	}
}

func TestMaskedHidesSecretsAndShowsTheRest(t *testing.T) {
	t.Parallel()
	command := filepath.ToSlash(hosttest.Path("/opt/a1b2c3d4e5f6a7b8c9d0e1f2/bin/uvx"))
	shown := client.Entry(`{"command": "` + command + `", "type": "stdio", "bearer_token": "hunter2",
		"args": ["serve-all", "--api-key", "hunter2", "--token=hunter2", "-H", "X: hunter2", "DB=hunter2", "sk-hunter2", "0123456789hunter2abcdefgh",
			"run --password hunter2", "https://me:hunter2@example.com/x?k=hunter2", "--expose", "httpx", "a-long-name-of-a-plain-package"],
		"env": {"PLAIN": "hunter2", "PIN": 424242, "REF": "${env:REF}", "FALLBACK": "${X:-hunter2}"},
		"headers": {"Authorization": "hunter2"}, "url": "https://example.com/mcp/0123456789hunter2abcdefgh"}`).Masked()
	if strings.Contains(shown, "hunter2") || strings.Contains(shown, "424242") {
		t.Errorf("a secret shows:\n%s", shown)
	}
	for _, want := range []string{command, "serve-all", "--api-key", "httpx", "a-long-name-of-a-plain-package", "PLAIN", "${env:REF}", "example.com"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%s is hidden:\n%s", want, shown)
		}
	}
}
