package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/proc"
)

var codex = Client{
	Name:     "codex",
	Title:    "Codex",
	Next:     "Start codex again.",
	settings: codexHome,
	places: func(h host.Host, dir string) []Place {
		return []Place{
			{Scope: Project, Path: filepath.Join(dir, ".codex", "config.toml"), format: codexFile{}, readOnly: true},
			{Scope: User, Path: filepath.Join(codexHome(h), "config.toml"), format: codexFile{}},
		}
	},
	withFile: func(h host.Host, path string) host.Host { return h.With("CODEX_HOME", filepath.Dir(path)) },
	extraKeys: codexKeys{
		StartupTimeout: 30, // serve answers within 24 s
		EnvVars: []string{
			"VIRTUAL_ENV", "CONDA_PREFIX", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
			"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE",
		},
	},
	environment: func(terminal host.Host, entry Entry) host.Host {
		return allowList(terminal, entry.strings("env_vars")...)
	},
}

// codexKeys make up for Codex's short startup timeout and the few variables that it passes on.
type codexKeys struct {
	StartupTimeout int      `json:"startup_timeout_sec" toml:"startup_timeout_sec"`
	EnvVars        []string `json:"env_vars"            toml:"env_vars"`
}

func codexHome(h host.Host) string { return h.DirFrom("CODEX_HOME", filepath.Join(h.Home(), ".codex")) }

// codexFile is the format of Codex's TOML, which "codex mcp" edits.
type codexFile struct{}

// server decodes the lcp table; nil if there is none.
func (codexFile) server(path string, file []byte) (any, error) {
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(bytes.TrimPrefix(file, []byte("\ufeff")), &config); err != nil {
		// The parser's message may quote a value.
		malformed := &MalformedError{Path: path, Line: 1, Column: 1, Cause: "this is not the TOML that Codex reads"}
		if decode, is := errors.AsType[*toml.DecodeError](err); is {
			malformed.Line, malformed.Column = decode.Position()
		}
		return nil, malformed
	}
	return config.Servers[serverName], nil
}

func (f codexFile) entry(p Place, file []byte) (Entry, error) {
	server, err := f.server(p.Path, file)
	if server == nil {
		return nil, err
	}
	return json.Marshal(server)
}

func (codexFile) change(p Place, step safefile.Step) (entryChange, bool) { return p.fileChange(step) }

func (f codexFile) prepare(plan *Plan) error {
	args := []string{"mcp", "remove", serverName}
	switch {
	case plan.Before.equal(plan.After):
		return nil
	case !plan.removing:
		args = append([]string{"mcp", "add", serverName, "--"}, plan.After.argv()...)
	case plan.origin != nil && plan.origin.intact:
		plan.planWrite(plan.origin.file.Before)
		return nil
	case plan.Before == nil:
		file, err := f.complete(plan, plan.file)
		plan.planWrite(file)
		return err
	}
	program, found := plan.host.LookPath("codex")
	if !found {
		return errors.New("the codex command is not on PATH, and it is what edits Codex's file")
	}
	plan.Commands = [][]string{append([]string{"codex"}, args...)}
	plan.apply = func(ctx context.Context) error {
		store, project := plan.store()
		return store.Delegate(project, plan.Path, plan.file, func() error { return f.run(ctx, plan, program, args) })
	}
	return nil
}

func (f codexFile) run(ctx context.Context, plan *Plan, program string, args []string) error {
	// In the home folder, no project's settings apply.
	command := proc.Command{Argv: append([]string{program}, args...), Env: plan.host.Environ(), Dir: plan.host.Home()}
	run := proc.Run(ctx, command, proc.Options{Timeout: time.Minute, Grace: time.Second})
	if !run.OK() {
		return cmp.Or(ctx.Err(), run.StartError, fmt.Errorf("codex mcp %s failed (%s): %s", args[1], run.Status, codexMessage(run.Stderr)))
	}
	file, err := safefile.Read(plan.Path, maxFileSize)
	if err == nil {
		file, err = f.complete(plan, file)
	}
	if err != nil {
		return err
	}
	return safefile.WriteAtomic(plan.Path, file, 0o600)
}

var quotedText = safetext.Pattern(`"[^"]*"|(?m)^\s*\d*\s*\|.*$|(?m)^WARNING.*$`)

// codexMessage is what Codex said, without the values and lines of its file that it quotes.
func codexMessage(stderr string) string {
	return strings.Join(strings.Fields(quotedText().ReplaceAllString(stderr, "")), " ")
}

// complete adds what Codex's command cannot: our extra keys, or the entry to
// restore. It also restores the line ends, which Codex changes.
func (f codexFile) complete(plan *Plan, file []byte) ([]byte, error) {
	candidates := withKeys(string(file), plan.Client.extraKeys)
	if plan.removing && plan.After != nil {
		candidates = f.withServer(string(file), plan.displacedFrom)
	}
	for _, text := range candidates {
		if bytes.Contains(plan.file, []byte("\r\n")) {
			text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(text)
		}
		if entry, err := f.entry(plan.Place, []byte(text)); err == nil && entry.equal(plan.After) {
			return []byte(text), nil
		}
	}
	return nil, fmt.Errorf("the change could not be made in %s, so the file is as it was", plan.Path)
}

var (
	codexArgs     = safetext.Pattern(`args = \["serve"\]`)
	inlineServers = safetext.Pattern(`mcp_servers["']?\s*=\s*\{`)
	// serverTables finds the text of the lcp table and its subtables, with the comments above each.
	serverTables = safetext.Pattern(`(?m)(^#.*\n)*^\[mcp_servers\.lcp[.\]].*(\n(\s*#.*\n)*\s*[^\[#\s].*)*\n?`)
)

// withKeys lists the text as it is, and with the keys wherever our entry may be, as a table or inline.
func withKeys(text string, keys any) []string {
	encoded, _ := toml.Marshal(keys)
	lines := strings.Split(strings.TrimSpace(string(encoded)), "\n")
	candidates := []string{text}
	for _, at := range codexArgs().FindAllStringIndex(text, -1) {
		for _, separator := range []string{"\n", ", "} {
			candidates = append(candidates, text[:at[1]]+separator+strings.Join(lines, separator)+text[at[1]:])
		}
	}
	return candidates
}

// withServer lists the ways to add the lcp entry of an earlier file to text, starting with its original wording.
func (f codexFile) withServer(text string, earlier []byte) []string {
	server, _ := f.server("", earlier)
	var encoded strings.Builder
	_ = toml.NewEncoder(&encoded).SetTablesInline(true).Encode(map[string]any{serverName: server})
	inline := strings.TrimSpace(encoded.String())
	tables, _ := toml.Marshal(map[string]any{"mcp_servers": map[string]any{serverName: server}})
	candidates := []string{
		text + "\n" + strings.Join(serverTables().FindAllString(string(earlier), -1), ""),
		text + "\n" + strings.TrimPrefix(string(tables), "[mcp_servers]\n"),
	}
	for _, at := range inlineServers().FindAllStringIndex(text, -1) {
		for _, separator := range []string{"", ","} {
			candidates = append(candidates, text[:at[1]]+" "+inline+separator+text[at[1]:])
		}
	}
	return candidates
}
