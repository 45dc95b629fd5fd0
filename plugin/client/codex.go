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
			{Scope: Project, Path: filepath.Join(dir, ".codex", "config.toml"), keeper: codexFile{}, readOnly: true},
			{Scope: User, Path: filepath.Join(codexHome(h), "config.toml"), keeper: codexFile{}},
		}
	},
	template: definition{codexKeys: codexKeys{
		StartupTimeout: 30, // serve answers within 24 s
		EnvVars: []string{
			"VIRTUAL_ENV", "CONDA_PREFIX", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
			"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE",
		},
	}},
	environment: func(terminal host.Host, entry Entry) host.Host { return only(terminal, entry.texts("env_vars")...) },
}

// codexKeys make up for Codex's short start limit and the few variables that it passes on.
type codexKeys struct {
	StartupTimeout int      `json:"startup_timeout_sec,omitempty" toml:"startup_timeout_sec"`
	EnvVars        []string `json:"env_vars,omitempty"            toml:"env_vars"`
}

func codexHome(h host.Host) string { return h.DirFrom("CODEX_HOME", filepath.Join(h.Home(), ".codex")) }

// codexFile keeps entries in Codex's TOML, which "codex mcp" edits.
type codexFile struct{}

func (codexFile) entry(p Place, file []byte) (Entry, error) {
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(bytes.TrimPrefix(file, []byte("\ufeff")), &config); err != nil {
		malformed := &MalformedError{Path: p.Path, Line: 1, Column: 1, Cause: "this is not the TOML that Codex reads"} // the parser's words may quote a value
		if decode, is := errors.AsType[*toml.DecodeError](err); is {
			malformed.Line, malformed.Column = decode.Position()
		}
		return nil, malformed
	}
	if entry, found := config.Servers[serverName]; found {
		return json.Marshal(entry)
	}
	return nil, nil
}

func (f codexFile) prepare(plan *Plan) error {
	if plan.Before.equal(plan.After) {
		return nil
	}
	args := []string{"mcp", "remove", serverName}
	if !plan.removing {
		args = append([]string{"mcp", "add", serverName, "--"}, plan.After.argv()...)
	} else if from, _ := plan.origin(); from.intact {
		plan.restore(from)
		return nil
	}
	program, found := plan.host.LookPath("codex")
	if !found {
		return errors.New("the codex command is not on PATH, and it is what edits Codex's file")
	}
	plan.Commands = [][]string{append([]string{"codex"}, args...)}
	plan.apply = func(ctx context.Context) error {
		store, history := plan.history()
		return store.Delegate(history, plan.Path, plan.file, func() error {
			// At home, no project's settings have a say.
			command := proc.Command{Argv: append([]string{program}, args...), Env: plan.host.Environ(), Dir: plan.host.Home()}
			if run := proc.Run(ctx, command, proc.Options{Timeout: time.Minute, Grace: time.Second}); !run.OK() {
				return cmp.Or(ctx.Err(), run.StartError, fmt.Errorf("codex mcp %s failed (%s): %s", args[1], run.Status, codexComplaint(run.Stderr)))
			}
			return f.complete(plan)
		})
	}
	return nil
}

var quotedText = safetext.Pattern(`"[^"]*"|(?m)^\s*\d*\s*\|.*$|(?m)^WARNING.*$`)

// codexComplaint is what Codex said, without the values and lines of its file that it quotes.
func codexComplaint(stderr string) string {
	return strings.Join(strings.Fields(quotedText().ReplaceAllString(stderr, "")), " ")
}

// complete reads back what Codex has written, with the keys added for which it
// has no flag, and gives back the line ends that it changed.
func (f codexFile) complete(plan *Plan) error {
	file, err := safefile.Read(plan.Path, maxFileSize)
	if err != nil {
		return err
	}
	keys, err := toml.Marshal(plan.Client.template.codexKeys)
	if err != nil {
		return err
	}
	for _, text := range withKeys(string(file), strings.Split(strings.TrimSpace(string(keys)), "\n")) {
		if bytes.Contains(plan.file, []byte("\r\n")) {
			text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(text)
		}
		if entry, err := f.entry(plan.Place, []byte(text)); err == nil && entry.equal(plan.After) {
			return safefile.WriteAtomic(plan.Path, []byte(text), 0o600)
		}
	}
	return fmt.Errorf("codex reported success, but %s did not hold the change, and was put back", plan.Path)
}

var codexArgs = safetext.Pattern(`args = \["serve"\]`)

// withKeys lists the text as it is, and with the keys in each spot where our entry may be, as a table or inline.
func withKeys(text string, keys []string) []string {
	texts := []string{text}
	for _, at := range codexArgs().FindAllStringIndex(text, -1) {
		for _, separator := range []string{"\n", ", "} {
			texts = append(texts, text[:at[1]]+separator+strings.Join(keys, separator)+text[at[1]:])
		}
	}
	return texts
}
